/** The change feed and projections, in the built program. */
package dev.loadline.it.feed;
