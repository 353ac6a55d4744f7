package dev.loadline.app.internal.infer;

import dev.loadline.app.internal.infer.TableDraft.Column;
import dev.loadline.app.internal.protocol.HttpSettings;
import dev.loadline.store.internal.value.Names;
import java.util.List;

/** A proposal as a dataset file, for people to read and edit. */
final class ProposalYaml {

  private static final int COMMENT_COLUMN = 36;

  private final StringBuilder text = new StringBuilder();

  private ProposalYaml() {}

  static String of(Proposal proposal) {
    ProposalYaml file = new ProposalYaml();
    file.line("# Written by loadline init. Each type fits every value in the files that it read.");
    file.line("# Edit it freely; loadline check validates it. Paths start at this file's folder.");
    file.line("name: " + Yaml.value(proposal.name()));
    file.line(
        "postgres: {port: %s}".formatted(HttpSettings.USUAL_POSTGRES_PORT),
        "for psql and reporting tools");
    file.line("\ntables:");
    proposal.families().forEach(file::table);
    file.line("\ntopics:");
    for (FileFamily family : proposal.families()) {
      family.pathsByTopic().forEach((topic, path) -> file.topic(topic, path, family));
    }
    file.aliases(
        proposal.families().stream().filter(family -> family.topics().size() > 1).toList());
    return file.text.toString();
  }

  private void table(FileFamily family) {
    TableDraft table = family.table();
    line("  " + Yaml.key(family.name()) + ":");
    line("    columns:");
    for (Column column : table.columns()) {
      line(
          "      " + Yaml.key(column.name()) + ": " + column.verdict().type(),
          column.verdict().comment());
    }
    if (!table.leftOut().isEmpty()) {
      line("      " + Yaml.comment("Left out, as no type fits: " + Names.list(table.leftOut())));
    }
    line(
        "    key: " + Yaml.list(table.key()),
        table.origin().isPresent()
            ? "no columns of the files tell their rows apart"
            : "make sure that it is always unique");
    if (table.partitionBy() != null) {
      line(
          "    partitionBy: " + Yaml.value(table.partitionBy()),
          "each date is replaced on its own");
    }
  }

  private void topic(String name, String path, FileFamily family) {
    List<Column> columns = family.table().columns();
    line("  " + Yaml.key(name) + ":");
    line("    " + family.kind().key() + ":");
    family.options().yaml(path).forEach(option -> line("      " + option));
    List<Column> renamed = columns.stream().filter(Column::isRenamed).toList();
    if (renamed.isEmpty()) {
      line("    table: " + Yaml.value(family.name()));
    } else {
      line("    channels:");
      line("      - table: " + Yaml.value(family.name()));
      line("        rename:", "source name: column");
      renamed.forEach(c -> line("          " + Yaml.key(c.field()) + ": " + Yaml.value(c.name())));
    }
    List<String> optional = columns.stream().filter(Column::optional).map(Column::name).toList();
    if (!optional.isEmpty()) {
      line("    optionalColumns: " + Yaml.list(optional), "some files lack them");
    }
    family
        .table()
        .origin()
        .ifPresent(
            origin -> {
              line("    fileColumn: " + Yaml.value(origin.file()));
              line("    rowColumn: " + Yaml.value(origin.row()));
            });
  }

  private void aliases(List<FileFamily> families) {
    if (!families.isEmpty()) {
      line("\naliases:");
      families.forEach(
          family -> line("  " + Yaml.key(family.name()) + ": " + Yaml.list(family.topics())));
    }
  }

  private void line(String content, String comment) {
    String gap = " ".repeat(Math.max(2, COMMENT_COLUMN - content.length()));
    line(comment.isEmpty() ? content : content + gap + Yaml.comment(comment));
  }

  private void line(String content) {
    text.append(content).append('\n');
  }
}
