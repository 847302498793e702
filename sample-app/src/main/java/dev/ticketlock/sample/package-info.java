/** A small shop that uses the starter as any application would. */
@NullMarked
package dev.ticketlock.sample;

import org.jspecify.annotations.NullMarked;
