/** Past outcomes, newest first: each segment's kept answers, merged into one list in pages. */
@NullMarked
package dev.loadline.processor.internal.history;

import org.jspecify.annotations.NullMarked;
