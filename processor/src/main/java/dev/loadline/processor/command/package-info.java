/** What producers ask for, and what they get back. */
@NullMarked
package dev.loadline.processor.command;

import org.jspecify.annotations.NullMarked;
