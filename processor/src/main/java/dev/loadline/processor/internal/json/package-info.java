/** Commands and outcomes as JSON. Commands are read strictly, and outcomes leniently. */
@NullMarked
package dev.loadline.processor.internal.json;

import org.jspecify.annotations.NullMarked;
