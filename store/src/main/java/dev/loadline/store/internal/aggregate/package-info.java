/**
 * Groups and their aggregates, for SQL, triggers and Java's queries alike. A group is a dense
 * number, and an accumulator keeps one aggregate of all groups in arrays. Sums are exact, so no
 * result depends on how the rows were shared out among threads or nodes.
 */
@NullMarked
package dev.loadline.store.internal.aggregate;

import org.jspecify.annotations.NullMarked;
