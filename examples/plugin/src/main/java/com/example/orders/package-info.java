/** A plug-in that loads products and orders. */
@NullMarked
package com.example.orders;

import org.jspecify.annotations.NullMarked;
