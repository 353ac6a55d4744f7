/**
 * Reads across nodes: finding a copy of each segment that is new enough, here or on another node,
 * and holding snapshots for the reads of others.
 */
@NullMarked
package dev.loadline.app.internal.reads;

import org.jspecify.annotations.NullMarked;
