package dev.loadline.sql.internal.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One form of a function of {@code pg_catalog}.
 *
 * @param signature such as {@code FORMAT_TYPE(int, int) string}
 */
public record CatalogFunction(String signature, Body body) {
  /** It is not called if the first argument is null. Any other may be. */
  public interface Body {
    /** Throws a {@link java.util.NoSuchElementException} for a name that means nothing. */
    @Nullable Object apply(List<@Nullable Object> arguments);
  }
}
