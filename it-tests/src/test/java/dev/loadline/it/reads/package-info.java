/** Reads on a node that does not run the segments that they need. */
package dev.loadline.it.reads;
