/** Which node runs each segment, and which nodes keep copies of it. It only decides. */
@NullMarked
package dev.loadline.processor.internal.sharing;

import org.jspecify.annotations.NullMarked;
