/**
 * The journal's format 1. A <em>commit</em> is a list of entries and a token. Its entries are
 * written as one stream of bytes, which is cut into data records and followed by a commit record.
 */
@NullMarked
package dev.loadline.processor.internal.journal;

import org.jspecify.annotations.NullMarked;
