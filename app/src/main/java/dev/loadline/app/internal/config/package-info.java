/**
 * The dataset file. {@link dev.loadline.app.internal.config.DatasetFile} is the way in. Each
 * section has a small reader, which works on {@code Setting}s and leaves lines and error handling
 * to them.
 */
@NullMarked
package dev.loadline.app.internal.config;

import org.jspecify.annotations.NullMarked;
