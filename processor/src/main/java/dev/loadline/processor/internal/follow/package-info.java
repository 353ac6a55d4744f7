/**
 * Topics whose rows come from a log, such as a Kafka topic. A LOAD takes the records after the
 * stored offsets, and commits the new offsets with its rows. So it may be sent by anybody, and any
 * number of times.
 */
@NullMarked
package dev.loadline.processor.internal.follow;

import org.jspecify.annotations.NullMarked;
