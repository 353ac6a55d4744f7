/**
 * The port through which sources, watches, archives, snapshots and backups reach local folders and
 * object stores.
 */
@NullMarked
package dev.loadline.processor.internal.storage;

import org.jspecify.annotations.NullMarked;
