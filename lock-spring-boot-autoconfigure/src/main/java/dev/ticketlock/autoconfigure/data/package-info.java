/** Wiring of the database fence and of fresh reads. */
@NullMarked
package dev.ticketlock.autoconfigure.data;

import org.jspecify.annotations.NullMarked;
