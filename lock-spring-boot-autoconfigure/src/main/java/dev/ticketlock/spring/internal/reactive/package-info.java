/** Locks for Mono and Flux methods, and their R2DBC transactions. Not API. */
@NullMarked
package dev.ticketlock.spring.internal.reactive;

import org.jspecify.annotations.NullMarked;
