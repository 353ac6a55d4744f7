package dev.loadline.it.manual;

import static dev.loadline.it.fixture.GeneratedPage.assertCurrent;
import static dev.loadline.it.fixture.GeneratedPage.table;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.loadline.app.internal.cli.CompletionVerb;
import dev.loadline.processor.command.ErrorCode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The reference pages that are made from the code. */
class ReferenceIT {

  @Test
  void thePageOfVerbsHasEachVerbAndOption() throws IOException {
    List<CommandSpec> verbs =
        CompletionVerb.allVerbs().getSubcommands().values().stream()
            .map(CommandLine::getCommandSpec)
            .toList();
    Map<String, List<String>> verbsByOption =
        verbs.stream()
            .flatMap(
                verb ->
                    verb.options().stream()
                        .filter(option -> !option.usageHelp() && !option.hidden())
                        .map(option -> Map.entry(describe(option), verb.name())))
            .collect(
                groupingBy(
                    Map.Entry::getKey, TreeMap::new, mapping(Map.Entry::getValue, toList())));

    assertCurrent(
        "verbs.md",
        table(
                List.of("Verb", "What it does"),
                verbs.stream()
                    .map(verb -> List.of(synopsis(verb), verb.usageMessage().description()[0])))
            + "\n## Options\n\n"
            + table(
                List.of("Option", "Meaning", "Verbs"),
                verbsByOption.entrySet().stream()
                    .map(
                        option ->
                            Stream.concat(
                                    option.getKey().lines(),
                                    Stream.of(listed(option.getValue(), verbs)))
                                .toList())));
  }

  @Test
  void thePageOfRoutesHasEachRoute() throws IOException {
    JsonNode paths =
        new YAMLMapper()
            .readTree(new File("../app/src/main/resources/console/openapi.yaml"))
            .get("paths");
    List<List<String>> routes = new ArrayList<>();
    paths.forEachEntry(
        (path, methods) ->
            methods.forEachEntry(
                (method, operation) ->
                    routes.add(
                        List.of(
                            "`" + method.toUpperCase(Locale.ROOT) + " " + path + "`",
                            operation.get("summary").asText()))));

    assertCurrent("routes.md", table(List.of("Route", "What it gives or does"), routes.stream()));
  }

  @Test
  void thePageOfErrorsHasEachCode() throws IOException {
    String source =
        Files.readString(
            Path.of("../processor/src/main/java/dev/loadline/processor/command/ErrorCode.java"));
    List<List<String>> codes =
        Pattern.compile("(?s)  /\\*\\*(.*?)\\*/\\s+([A-Z_]+)")
            .matcher(source)
            .results()
            .map(
                code ->
                    List.of(
                        "`" + code.group(2) + "`",
                        code.group(1)
                            .replaceAll("\\s*\\n\\s*\\*?\\s*", " ")
                            .replaceAll("\\{@code\\s+(.*?)}", "`$1`")
                            .strip()))
            .toList();

    assertThat(codes).hasSameSizeAs(ErrorCode.values());
    assertCurrent("errors.md", table(List.of("Code", "Cause"), codes.stream()));
  }

  private static String synopsis(CommandSpec verb) {
    return verb.positionalParameters().stream()
        .map(parameter -> " " + parameter.paramLabel())
        .collect(joining("", "`" + verb.name(), "`"));
  }

  /** Its name on one line, and its meaning on the next. */
  private static String describe(OptionSpec option) {
    String label = option.arity().max() == 0 ? "" : " " + option.paramLabel();
    return "`" + option.longestName() + label + "`\n" + String.join(" ", option.description());
  }

  private static String listed(List<String> some, List<CommandSpec> all) {
    return some.size() * 2 < all.size()
        ? String.join(", ", some)
        : all.stream()
            .map(CommandSpec::name)
            .filter(verb -> !some.contains(verb))
            .collect(joining(", ", "all but ", ""));
  }
}
