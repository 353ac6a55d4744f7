/** Real clients of PostgreSQL's protocol, and a raw one. */
package dev.loadline.it.postgres;
