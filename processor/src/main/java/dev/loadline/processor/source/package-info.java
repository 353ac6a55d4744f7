/** Where a topic's rows come from. Implement {@link dev.loadline.processor.source.Source}. */
@NullMarked
package dev.loadline.processor.source;

import org.jspecify.annotations.NullMarked;
