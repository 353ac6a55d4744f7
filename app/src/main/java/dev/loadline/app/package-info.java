/** Runs Loadline inside an application. Start at {@link dev.loadline.app.Loadline}. */
@NullMarked
package dev.loadline.app;

import org.jspecify.annotations.NullMarked;
