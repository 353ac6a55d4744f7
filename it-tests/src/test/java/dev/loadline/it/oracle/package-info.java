/** Loadline's SQL beside other engines' answers: a real PostgreSQL's, and sqllogictest's. */
@NullMarked
package dev.loadline.it.oracle;

import org.jspecify.annotations.NullMarked;
