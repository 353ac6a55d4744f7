/** Several nodes of one dataset inside the test's process, on a real broker. */
package dev.loadline.it.nodes;
