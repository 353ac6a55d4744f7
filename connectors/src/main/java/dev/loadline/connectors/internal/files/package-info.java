/**
 * Finds a topic's files, checks that they are complete, and hands each to a {@link
 * dev.loadline.connectors.internal.files.FileFormat}.
 */
@NullMarked
package dev.loadline.connectors.internal.files;

import org.jspecify.annotations.NullMarked;
