/** What a node tells its operators as it works: metrics, and a log line for each outcome. */
@NullMarked
package dev.loadline.app.internal.monitor;

import org.jspecify.annotations.NullMarked;
