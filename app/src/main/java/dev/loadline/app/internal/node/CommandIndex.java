package dev.loadline.app.internal.node;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.connectors.internal.kafka.CommandScan;
import dev.loadline.connectors.internal.kafka.KafkaFaultException;
import dev.loadline.processor.internal.command.routing.Router;
import dev.loadline.processor.internal.json.JsonText;
import dev.loadline.processor.internal.port.CommandRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds commands on the stream, ahead of the segments. It reads only when it is asked, and keeps
 * what it has read of a backlog, so that those who poll do not read it again. Thread-safe.
 */
public final class CommandIndex {

  /** A longer backlog's rest is read for each search. */
  private static final int MOST_KEPT = 50_000;

  private static final int LONGEST_ID_CHARS = 1024;

  /** One command. Its id is its position, if it brings none. */
  public record Queued(String id, StreamPosition position, Set<Integer> segments) {}

  private final CommandScan stream;
  private final Router router;

  /** Every command between the two tokens. */
  private final List<Queued> kept = new ArrayList<>();

  private StreamToken keptFrom = StreamToken.START;
  private StreamToken keptTo = StreamToken.START;

  CommandIndex(CommandScan stream, Router router) {
    this.stream = stream;
    this.router = router;
  }

  /** The commands with this id after the token, in each partition's order. */
  public synchronized List<Queued> find(String id, StreamToken from) {
    if (!from.covers(keptFrom)) {
      kept.clear();
      keptTo = from;
    }
    kept.removeIf(command -> from.isPast(command.position()));
    keptFrom = from;
    keptTo = keptTo.upperBound(from);
    List<Queued> found = new ArrayList<>(kept.stream().filter(one -> one.id().equals(id)).toList());
    return asking(
        () -> {
          stream.readFrom(
              keptTo,
              record -> {
                Queued command = describe(record);
                keep(command);
                if (command.id().equals(id)) {
                  found.add(command);
                }
              });
          return found;
        });
  }

  public Optional<Queued> at(StreamPosition position) {
    return asking(() -> stream.at(position).map(this::describe));
  }

  /** A command as it was sent. */
  public Optional<byte[]> textAt(StreamPosition position) {
    return asking(() -> stream.at(position).flatMap(record -> Optional.ofNullable(record.value())));
  }

  private void keep(Queued command) {
    if (kept.size() < MOST_KEPT) {
      kept.add(command);
      keptTo = keptTo.advancedTo(command.position().partition(), command.position().offset() + 1);
    }
  }

  private Queued describe(CommandRecord record) {
    String id = ownId(record.value());
    return new Queued(
        id == null || id.length() > LONGEST_ID_CHARS || StreamPosition.isPosition(id)
            ? record.position().toString()
            : id,
        record.position(),
        router.route(record.value()).segments());
  }

  /** It builds no rows, so it is safe for a command that takes more memory than the node has. */
  private static @Nullable String ownId(byte @Nullable [] command) {
    if (command == null) {
      return null;
    }
    try (JsonParser json = JsonText.parser(command)) {
      String id = null;
      json.nextToken();
      for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
        if (json.nextToken() == JsonToken.VALUE_STRING && field.equals("id")) {
          id = json.getText();
        }
        json.skipChildren();
      }
      return id;
    } catch (IOException malformed) {
      return null;
    }
  }

  private static <T> T asking(Supplier<T> kafka) {
    try {
      return kafka.get();
    } catch (KafkaFaultException e) {
      throw new NodeUnavailableException(String.valueOf(e.getMessage()));
    }
  }
}
