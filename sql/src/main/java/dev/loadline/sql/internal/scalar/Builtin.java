package dev.loadline.sql.internal.scalar;

import org.jspecify.annotations.Nullable;

/**
 * A function that is null when any argument is. Its result is then converted to the call's type.
 */
interface Builtin {

  @Nullable Object apply(Arguments arguments);
}
