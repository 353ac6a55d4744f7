/** A short story on generated data. Every figure in it is what a real verb or node reported. */
@NullMarked
package dev.loadline.app.internal.demo;

import org.jspecify.annotations.NullMarked;
