/** SQL for a dataset: triggers, assertions, expressions and queries. */
@NullMarked
package dev.loadline.sql;

import org.jspecify.annotations.NullMarked;
