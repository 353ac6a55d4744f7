/** What a log is to the core: its source, its extent, and the offsets that are stored for it. */
@NullMarked
package dev.loadline.processor.internal.follow.log;

import org.jspecify.annotations.NullMarked;
