package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.config.DatasetFile;
import dev.loadline.app.internal.output.Text;
import dev.loadline.app.internal.protocol.ScopeSyntax;
import dev.loadline.connectors.internal.files.FileSource;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.ingest.preview.Preview;
import dev.loadline.processor.source.Source;
import dev.loadline.store.Table;
import dev.loadline.store.internal.value.Names;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code preview}: a topic's rows as a load would read them. It touches no Kafka and no store. */
final class PreviewVerb implements Verb {

  @Parameters(paramLabel = "TOPIC", description = "The topic to read.")
  String name = "";

  @Option(
      names = "--file",
      paramLabel = "FILE",
      description =
          "Reads this file, from any local folder, in place of the topic's own. Repeatable.")
  List<Path> files = new ArrayList<>();

  @Option(names = "--limit", paramLabel = "N", description = "Stops after N rows. Default: all")
  long limit = Long.MAX_VALUE;

  @Option(
      names = "--scope",
      paramLabel = "K=V",
      description = "Chooses files, and fills the columns that they lack, as in a load.")
  List<String> scope = new ArrayList<>();

  @Option(names = "--table", paramLabel = "TABLE", description = "For a topic that feeds several.")
  @Nullable String tableName;

  @Mixin EncodingOption encoding = new EncodingOption();
  @Mixin FormatOptions print = new FormatOptions();
  @Mixin DatasetOptions options = new DatasetOptions();

  @Override
  public ExitStatus run(Console console) {
    if (limit < 0) {
      throw new UsageException("--limit is a number of rows, 0 or more, and not " + limit + ".");
    }
    DatasetFile file = options.read(console);
    Path dataDir = options.dataDirOr(file.dataDir());
    Path spare = Files.isDirectory(dataDir) ? dataDir : options.absoluteFile().resolveSibling("");
    return ScratchFolder.with(spare, () -> show(Definition.of(file.dataset()), console));
  }

  private ExitStatus show(Definition dataset, Console console) {
    Preview preview = preview(dataset);
    Topic topic = onlyTopic(preview.topics());
    Table table = dataset.table(tableOf(topic));
    Source source = source(topic);

    PreviewPrinter printer = new PreviewPrinter(table, print.format, limit, console);
    try {
      return printer.finish(preview.run(topic, source, printer));
    } catch (LoadException e) {
      printer.fail(e.errors());
      suggestScope(e.errors().getFirst(), topic, table, console);
      return ExitStatus.FAILED;
    }
  }

  private Preview preview(Definition dataset) {
    try {
      return new Preview(dataset, name, ScopeSyntax.parse(scope), Instant.now());
    } catch (IllegalArgumentException e) {
      throw new UsageException("--scope: " + e.getMessage());
    } catch (LoadException e) {
      throw new UsageException(e.errors().getFirst().message());
    }
  }

  private Topic onlyTopic(List<Topic> topics) {
    if (topics.size() != 1) {
      throw new UsageException(
          "%s stands for %s: %s. Preview one of them."
              .formatted(
                  name,
                  Text.count(topics.size(), "topic"),
                  Names.list(topics.stream().map(Topic::name).toList())));
    }
    return topics.getFirst();
  }

  private String tableOf(Topic topic) {
    List<String> fed = topic.tables();
    if (tableName == null && fed.size() > 1) {
      throw new UsageException(
          "Topic %s feeds the tables %s. Choose one with --table."
              .formatted(topic.name(), Names.list(fed)));
    }
    if (tableName != null && !fed.contains(tableName)) {
      throw new UsageException(
          "Topic %s feeds no table %s.%s"
              .formatted(topic.name(), Names.quote(tableName), Names.hint(tableName, fed)));
    }
    return tableName == null ? fed.getFirst() : tableName;
  }

  private Source source(Topic topic) {
    if (topic.source().equals(Source.inline())) {
      throw new UsageException(
          "Topic %s is inline, so it has no rows of its own. Send it a command with \"dryRun\": true."
              .formatted(topic.name()));
    }
    if (files.isEmpty() && encoding.charset == null) {
      return topic.source();
    }
    if (!(topic.source() instanceof FileSource own)) {
      throw new UsageException(
          "Topic "
              + topic.name()
              + " reads no files. Leave out "
              + (files.isEmpty() ? "--encoding." : "--file."));
    }
    for (Path file : files) {
      if (!Files.exists(file) || Files.isDirectory(file)) {
        throw new UsageException(
            "--file: there is no local file " + Names.quote(file.toString()) + ".");
      }
    }
    FileSource source = encoding.charset == null ? own : own.withEncoding(encoding.charset);
    return files.isEmpty() ? source : source.sampling(files);
  }

  private static void suggestScope(LoadError error, Topic topic, Table table, Console console) {
    String column = error.column();
    if (error.code() == ErrorCode.BAD_HEADER
        && column != null
        && (topic.source().placeholders().containsKey(column)
            || table.partitionBy().filter(column::equals).isPresent())) {
      console.say(
          "If a load takes %s from its scope or the file's path, pass --scope %1$s=VALUE."
              .formatted(column));
    }
  }
}
