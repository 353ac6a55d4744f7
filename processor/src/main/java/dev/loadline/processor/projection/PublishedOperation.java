package dev.loadline.processor.projection;

import dev.loadline.processor.command.Outcome;
import dev.loadline.store.Table;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the events of one operation share. It is a command's, or else it restates tables: when a
 * projection starts from the current rows or is reset to the start, and when a table that exists
 * begins to publish its changes.
 *
 * @param token stands just after the operation. A handler that keeps it with its data is
 *     exactly-once if it passes over each operation whose token the kept one covers.
 * @param outcome the command's, with its id, type, topics and scope; null for a restatement
 * @param restated the tables of which this segment has exactly the rows that follow
 */
public record PublishedOperation(
    int segment,
    ChangeToken token,
    Instant time,
    @Nullable Outcome outcome,
    List<Table> restated) {}
