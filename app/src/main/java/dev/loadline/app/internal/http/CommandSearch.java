package dev.loadline.app.internal.http;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.app.internal.node.CommandIndex.Queued;
import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.protocol.CommandState;
import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.store.internal.value.Names;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the segments' owners and the command stream say, at one moment, of an id or a position. The
 * owners are asked first, so a command that is not found here has its outcome by then.
 *
 * @param target the id or the position
 * @param commands those that it names, some of which may have ended
 * @param reports each segment's, from {@link SegmentReports}
 */
record CommandSearch(String target, List<Queued> commands, JsonNode reports) {

  /** A command that some segments have still to answer, with their reports. */
  record Unanswered(Queued command, List<JsonNode> segments) {

    CommandState state() {
      if (running().isPresent()) {
        return CommandState.RUNNING;
      }
      return isSureToFail() ? CommandState.CANCELLED : CommandState.WAITING;
    }

    /** Whether each of the owners has heard of its cancellation in time. */
    boolean isSureToFail() {
      return segments.stream()
          .allMatch(
              report ->
                  report
                      .path("cancelled")
                      .valueStream()
                      .map(JsonNode::asText)
                      .anyMatch(this::isAt));
    }

    String describe() {
      String subject =
          "The command %s at %s".formatted(Names.quote(command.id()), command.position());
      int answered = command.segments().size() - segments.size();
      return switch (state()) {
            case RUNNING -> subject + " is running.";
            case CANCELLED ->
                subject + " is cancelled, and will not run. It gets its outcome at its turn.";
            default -> subject + " is waiting" + obstacle() + ".";
          }
          + (answered == 0
              ? ""
              : " Of its %s segments, %s answered already, and any changes there stand."
                  .formatted(command.segments().size(), answered));
    }

    void writeFields(JsonGenerator json) throws IOException {
      json.writeStringField("id", command.id());
      json.writeStringField("state", state().name());
      json.writeStringField("position", command.position().toString());
      Optional<JsonNode> running = running();
      if (running.isPresent()) {
        json.writeFieldName("running");
        json.writeRawValue(running.get().toString());
      }
    }

    private String obstacle() {
      return segments.stream()
          .map(report -> report.path("running"))
          .filter(running -> running.has("id"))
          .map(running -> " behind " + Names.quote(running.path("id").asText()))
          .findFirst()
          .orElse("");
    }

    /** A commit's report has no position. */
    private Optional<JsonNode> running() {
      return segments.stream()
          .map(report -> report.path("running"))
          .filter(
              running ->
                  running.has("position")
                      ? isAt(running.path("position").asText())
                      : running.path("id").asText().equals(command.id()))
          .findFirst();
    }

    private boolean isAt(String position) {
      return position.equals(command.position().toString());
    }
  }

  static CommandSearch of(Node node, String target) throws IOException {
    JsonNode reports = new SegmentReports(node).all();
    List<Queued> commands =
        StreamPosition.isPosition(target)
            ? node.commands().at(StreamPosition.parse(target)).stream().toList()
            : reports
                .valueStream()
                .flatMap(CommandSearch::token)
                .reduce(StreamToken::lowerBound)
                .map(from -> node.commands().find(target, from))
                .orElse(List.of());
    return new CommandSearch(target, commands, reports);
  }

  /** The same commands, with what the owners say now. */
  CommandSearch again(Node node) throws IOException {
    return new CommandSearch(target, commands, new SegmentReports(node).all());
  }

  /** Oldest first. A segment whose token is unknown counts as not having answered. */
  List<Unanswered> unanswered() {
    return commands.stream()
        .map(
            command ->
                new Unanswered(
                    command,
                    command.segments().stream()
                        .sorted()
                        .map(reports::path)
                        .filter(
                            report -> token(report).noneMatch(at -> at.isPast(command.position())))
                        .toList()))
        .filter(command -> !command.segments().isEmpty())
        .toList();
  }

  /** A segment in which the command could be without this search having found it. */
  Optional<JsonNode> unsearched() {
    return StreamPosition.isPosition(target)
        ? Optional.empty()
        : reports.valueStream().filter(report -> !report.hasNonNull("token")).findFirst();
  }

  /** A position's outcome is kept under its command's id, until that is sent again. */
  Optional<Outcome> outcome(Reading reading) {
    return StreamPosition.isPosition(target) && !commands.isEmpty()
        ? reading.outcome(commands.getFirst().id(), target)
        : reading.outcome(target);
  }

  /** For when there is neither an unanswered command nor an outcome. */
  String describeUnknown() {
    String why =
        StreamPosition.isPosition(target) && !commands.isEmpty()
            ? "Its command has been answered, but the id %s keeps no outcome of that sending. See loadline history."
                .formatted(Names.quote(commands.getFirst().id()))
            : unsearched()
                .map(
                    report ->
                        "Segment "
                            + report.path("segment")
                            + " cannot say whether its command waits. See loadline status.")
                .orElse(
                    "No such command waits or runs: it was never sent, is in a producer's open transaction, or is older than ids are kept.");
    return "There is no outcome for the id %s. %s".formatted(Names.quote(target), why);
  }

  private static Stream<StreamToken> token(JsonNode report) {
    return Stream.ofNullable(report.path("token").textValue()).map(StreamToken::parse);
  }
}
