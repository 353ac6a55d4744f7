/** One configuration: tables, the topics that feed them through channels, and triggers. */
@NullMarked
package dev.loadline.processor.dataset;

import org.jspecify.annotations.NullMarked;
