package dev.loadline.it.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.node.runtime.Lifetime;
import dev.loadline.app.internal.node.runtime.NodeSettings;
import dev.loadline.it.fixture.SharedBroker;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.internal.history.replay.JournalPoint;
import dev.loadline.processor.internal.projection.StartPointSearch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles every Java example of the manual into {@code manual/Examples.template}, and runs that
 * class's public methods. A marker there names a page and the section's heading. With "left open",
 * the example's last brace is left to the template, which can so check its variables.
 */
@ExtendWith(SharedBroker.Resolver.class)
public class JavaExamplesIT {
  private static final Pattern HEADING_OR_JAVA =
      Pattern.compile("(?ms)^##? ([^\n]+)$|^```java\n(.*?)\n```$");
  private static final Pattern MARKER = Pattern.compile("«(.+?)(, left open)?»");

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> eachExampleDoesWhatItsPageSays(SharedBroker broker) throws Exception {
    var classes = new URLClassLoader(new URL[] {compile(source()).toUri().toURL()});
    Class<?> examples = classes.loadClass("Examples");
    return Stream.of(examples.getDeclaredMethods())
        .filter(method -> Modifier.isPublic(method.getModifiers()))
        .sorted(Comparator.comparing(Method::getName))
        .map(method -> dynamicTest(method.getName(), () -> run(method, broker)));
  }

  /** For the template, since the public API has no reset. It waits for the replay. */
  public static void resetToStart(
      Dataset dataset, String projection, Path dataDir, SharedBroker broker) {
    var kafka = new NodeSettings.External(broker.clientProperties(Map.of()));
    try (Node node =
        Node.start(new NodeSettings(dataset, dataDir, kafka, Set.of(), Lifetime.LASTING))) {
      node.recovered().join();
      JournalPoint start = JournalPoint.parse("start").orElseThrow();
      node.projections().reset(projection, Optional.of(new StartPointSearch.Wanted(start, null)));
      assertThat(node.projections().flush(Duration.ofMinutes(1))).isEmpty();
    }
  }

  private void run(Method example, SharedBroker broker) throws Throwable {
    Path own = Files.createDirectory(folder.resolve(example.getName()));
    try {
      example.invoke(example.getDeclaringClass().getConstructors()[0].newInstance(own, broker));
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private static String source() throws IOException {
    Map<String, String> examples = examples();
    String template = Files.readString(Path.of("src/test/resources/manual/Examples.template"));
    assertThat(MARKER.matcher(template).results().map(marker -> marker.group(1)))
        .as("the examples that the template runs")
        .containsExactlyInAnyOrderElementsOf(examples.keySet());
    return MARKER
        .matcher(template)
        .replaceAll(
            marker -> {
              String code = examples.get(marker.group(1));
              int end = marker.group(2) == null ? code.length() : code.lastIndexOf('}');
              return Matcher.quoteReplacement(code.substring(0, end));
            });
  }

  /** Each with the test's own folder in place of the working directory. */
  private static Map<String, String> examples() throws IOException {
    List<Path> pages;
    try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
      pages =
          Stream.concat(Stream.of(Path.of("../README.md")), docs)
              .filter(page -> page.toString().endsWith(".md"))
              .toList();
    }
    Map<String, String> examples = new HashMap<>();
    for (Path page : pages) {
      String heading = "";
      for (MatchResult part : HEADING_OR_JAVA.matcher(Files.readString(page)).results().toList()) {
        if (part.group(1) != null) {
          heading = part.group(1);
        } else {
          examples.merge(
              page.getFileName() + ": " + heading,
              part.group(2).replace("Path.of(", "folder.resolve("),
              (first, second) -> first + "\n" + second);
        }
      }
    }
    return examples;
  }

  private Path compile(String source) throws IOException {
    Path classes = Files.createDirectory(folder.resolve("classes"));
    Path file = Files.writeString(classes.resolve("Examples.java"), source);
    var errors = new ByteArrayOutputStream();
    String classPath = System.getProperty("java.class.path");
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, "-proc:none", "-cp", classPath, file.toString());
    assertThat(status).as(errors.toString(UTF_8)).isZero();
    return classes;
  }
}
