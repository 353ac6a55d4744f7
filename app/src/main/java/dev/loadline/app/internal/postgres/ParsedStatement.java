package dev.loadline.app.internal.postgres;

import dev.loadline.store.ColumnType;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What Parse leaves. The plan stays in the node's cache, and so is bounded with all others.
 *
 * @param text all that the client sent, in which errors have their positions
 * @param declared the types of the parameters that the plan is made for, which count from 0
 * @param parameterTypes the number of each one's type, in which its value comes
 * @param columns those of a query
 */
@SuppressWarnings("ArrayRecordComponent")
record ParsedStatement(
    String text,
    SessionStatement statement,
    Map<Integer, ColumnType> declared,
    int[] parameterTypes,
    @Nullable ResultColumns columns) {}
