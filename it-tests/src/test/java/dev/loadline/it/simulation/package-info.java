/** Real nodes on one thread, under seeded faults, against a model. */
package dev.loadline.it.simulation;
