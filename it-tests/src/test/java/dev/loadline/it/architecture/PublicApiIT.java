package dev.loadline.it.architecture;

import static dev.loadline.it.architecture.Product.CLASSES;
import static dev.loadline.it.architecture.Product.INTERNAL;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Pins what programs may use. A released line of the listing never changes or goes, and a new one
 * is a promise for good.
 */
class PublicApiIT {

  private static final Path LISTING = Path.of("src/test/resources/public-api.txt");
  private static final Path FOUND = Path.of("target/public-api.txt");
  private static final Set<String> EVERYBODYS = Set.of("equals", "hashCode", "toString");

  @Test
  void thePublicApiIsWhatItsListingSays() throws IOException {
    List<String> found = publicTypes().map(JavaClass::reflect).flatMap(PublicApiIT::lines).toList();
    Files.write(FOUND, found);
    List<String> listed = Files.readAllLines(LISTING);

    assertThat(without(listed, found)).as("taken from the public API").isEmpty();
    assertThat(without(found, listed))
        .as("added to the public API. If users need it, copy %s to %s", FOUND, LISTING)
        .isEmpty();
  }

  @Test
  void theManualNamesEachPublicPackageAndNoOther() throws IOException {
    List<String> named =
        Pattern.compile("\\| `(dev\\.loadline[a-z.]+)` \\|")
            .matcher(Files.readString(Path.of("../docs/java.md")))
            .results()
            .map(match -> match.group(1))
            .toList();

    assertThat(publicTypes().map(JavaClass::getPackageName).distinct())
        .containsExactlyInAnyOrderElementsOf(named);
  }

  private static Stream<JavaClass> publicTypes() {
    return CLASSES.stream()
        .filter(INTERNAL.negate().and(Product::isReachable))
        .sorted(Comparator.comparing(JavaClass::getName));
  }

  private static List<String> without(List<String> lines, List<String> others) {
    return lines.stream().filter(line -> !others.contains(line)).toList();
  }

  /** The type's own line, and then one for each member. */
  private static Stream<String> lines(Class<?> type) {
    Stream<String> members =
        Stream.<Member[]>of(
                type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods())
            .flatMap(Stream::of)
            .filter(PublicApiIT::isPromised)
            .map(member -> "  " + unqualified(type.getName() + "." + signature(member)))
            .sorted();
    return Stream.concat(Stream.of(declaration(type)), members);
  }

  private static boolean isPromised(Member member) {
    return (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0
        && !member.isSynthetic()
        && !EVERYBODYS.contains(member.getName())
        && !(member instanceof Method
            && member.getDeclaringClass().isEnum()
            && member.getName().startsWith("value"));
  }

  private static String declaration(Class<?> type) {
    Stream<Type> supertypes =
        Stream.concat(
                Stream.ofNullable(type.getGenericSuperclass()),
                Stream.of(type.getGenericInterfaces()))
            .filter(parent -> !parent.getTypeName().matches("java.lang.(Object|Record|Enum<.*)"));
    return (type.isSealed() ? "sealed " : "")
        + kindOf(type)
        + " "
        + type.getName()
        + unqualified(listed(" : ", supertypes));
  }

  private static String kindOf(Class<?> type) {
    if (type.isEnum() || type.isRecord()) {
      return type.isEnum() ? "enum" : "record";
    }
    int modifiers = type.getModifiers() & (Modifier.FINAL | Modifier.ABSTRACT);
    return type.isInterface() ? "interface" : (Modifier.toString(modifiers) + " class").strip();
  }

  private static String signature(Member member) {
    int shown = Modifier.PROTECTED | Modifier.STATIC | Modifier.ABSTRACT;
    String modifiers = " " + Modifier.toString(member.getModifiers() & shown);
    if (member instanceof Field field) {
      return field.getName()
          + ": "
          + field.getGenericType().getTypeName()
          + modifiers.stripTrailing();
    }
    Executable code = (Executable) member;
    return (code instanceof Method ? code.getName() : "new")
        + "("
        + listed("", Stream.of(code.getGenericParameterTypes()))
        + (code.isVarArgs() ? "...)" : ")")
        + (code instanceof Method method ? ": " + method.getGenericReturnType().getTypeName() : "")
        + listed(" throws ", Stream.of(code.getGenericExceptionTypes()))
        + modifiers.stripTrailing();
  }

  private static String listed(String prefix, Stream<Type> types) {
    return types
        .map(Type::getTypeName)
        .collect(
            Collectors.collectingAndThen(
                Collectors.joining(", "), all -> all.isEmpty() ? "" : prefix + all));
  }

  private static String unqualified(String text) {
    return text.replaceAll("\\b([a-z]+\\.)+(?=[A-Z])", "").replace("[]...", "...");
  }
}
