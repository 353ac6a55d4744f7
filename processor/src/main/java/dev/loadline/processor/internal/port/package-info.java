/** What the loader needs of the outside world: a command stream and a journal, as bytes. */
@NullMarked
package dev.loadline.processor.internal.port;

import org.jspecify.annotations.NullMarked;
