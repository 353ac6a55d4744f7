/** States of the tables: a base, and changes laid over it that nobody else can see yet. */
@NullMarked
package dev.loadline.store.internal.view;

import org.jspecify.annotations.NullMarked;
