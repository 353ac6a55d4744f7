package dev.loadline.app.internal.config;

import dev.loadline.app.internal.config.YamlValue.Placed;
import dev.loadline.store.internal.value.Names;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Parses a file into {@link YamlValue}s. It makes no object that the file names. */
final class YamlTree {

  private static final int DEEPEST = 40;
  private static final int MOST_VALUES = 500_000;

  /** The tags that YAML gives to values that were typed without one. */
  private static final Set<Tag> IMPLIED =
      Set.of(
          Tag.MAP,
          Tag.SEQ,
          Tag.STR,
          Tag.INT,
          Tag.FLOAT,
          Tag.BOOL,
          Tag.NULL,
          Tag.TIMESTAMP,
          Tag.MERGE);

  private final Problems problems;
  private int values;

  private YamlTree(Problems problems) {
    this.problems = problems;
  }

  /** The file's one document. Repeated keys are reported; anything worse is a {@link Mistake}. */
  static Placed read(String yaml, Problems problems) {
    Node root = compose(yaml);
    if (root == null) {
      throw new Mistake(1, "The file is empty. A dataset needs a name and tables.");
    }
    return new Placed(line(root), new YamlTree(problems).value(root, 0));
  }

  private static @Nullable Node compose(String text) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(YamlText.MOST_BYTES);
    // Aliases and tags are judged below, where there is a line to name.
    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
    options.setTagInspector(tag -> true);
    try {
      return new Yaml(options).compose(new StringReader(text));
    } catch (MarkedYAMLException e) {
      throw syntaxError(e);
    } catch (YAMLException e) {
      throw new Mistake(Problems.NO_LINE, "This is not valid YAML: " + e.getMessage() + ".");
    }
  }

  /** Leaves out the parser's excerpt of the file, which may hold a password. */
  private static Mistake syntaxError(MarkedYAMLException e) {
    Mark at = e.getProblemMark();
    String problem = YamlText.unmasked(String.valueOf(e.getProblem()));
    String context = String.valueOf(e.getContext());
    String message;
    if (problem.contains("(TAB)")) {
      message = "YAML allows no tab here. Use spaces.";
    } else if (context.contains("single document")) {
      message = "A second YAML document starts here. A dataset file has one.";
    } else {
      message = "This is not valid YAML at column %s: %s.".formatted(at.getColumn() + 1, problem);
      if (context.contains("flow")) {
        message += " Between braces or brackets, put quotes around text that has any of { } [ ] ,";
      } else if (context.contains("quoted scalar")) {
        message += " The quotes open on line " + (e.getContextMark().getLine() + 1) + ".";
      }
    }
    return new Mistake(at.getLine() + 1, message);
  }

  private YamlValue value(Node node, int depth) {
    if (depth > DEEPEST || ++values > MOST_VALUES) {
      throw new Mistake(
          line(node),
          "With its aliases written out, the file is nested more than %s deep or has more than %s values."
              .formatted(DEEPEST, MOST_VALUES));
    }
    if (!IMPLIED.contains(node.getTag())) {
      throw new Mistake(
          line(node),
          "The YAML tag %s has no meaning here. Put quotes around text that starts with \"!\"."
              .formatted(Names.quote(node.getTag().getValue())));
    }
    return switch (node) {
      case MappingNode mapping -> mapping(mapping, depth + 1);
      case SequenceNode sequence -> sequence(sequence, depth + 1);
      case ScalarNode scalar when !scalar.isPlain() || !scalar.getValue().isEmpty() ->
          new YamlValue.Scalar(YamlText.unmasked(scalar.getValue()));
      default -> new YamlValue.Nothing();
    };
  }

  private YamlValue sequence(SequenceNode sequence, int depth) {
    List<Placed> items = new ArrayList<>();
    sequence.getValue().forEach(item -> items.add(new Placed(line(item), value(item, depth))));
    return new YamlValue.Sequence(items);
  }

  private YamlValue mapping(MappingNode mapping, int depth) {
    Map<String, Placed> own = new LinkedHashMap<>();
    Map<String, Placed> entries = new LinkedHashMap<>();
    for (NodeTuple tuple : mapping.getValue()) {
      Node key = tuple.getKeyNode();
      if (!(value(key, depth) instanceof YamlValue.Scalar(String name))) {
        throw new Mistake(line(key), "A key must be text. Put quotes around it.");
      }
      Placed entry = new Placed(line(key), value(tuple.getValueNode(), depth));
      Placed earlier = own.putIfAbsent(name, entry);
      if (earlier != null) {
        problems.report(
            entry.line(),
            "The key %s is already given on line %s. Keep one."
                .formatted(Names.quote(name), earlier.line()));
      } else if (key.getTag().equals(Tag.MERGE)) {
        merge(entry, entries);
      } else {
        entries.put(name, entry);
      }
    }
    return new YamlValue.Mapping(entries);
  }

  private static void merge(Placed source, Map<String, Placed> entries) {
    switch (source.value()) {
      case YamlValue.Mapping(Map<String, Placed> merged) -> merged.forEach(entries::putIfAbsent);
      case YamlValue.Sequence(List<Placed> items) -> items.forEach(item -> merge(item, entries));
      default -> throw new Mistake(source.line(), "<< takes keys and values, or an alias of some.");
    }
  }

  private static int line(Node node) {
    return node.getStartMark().getLine() + 1;
  }
}
