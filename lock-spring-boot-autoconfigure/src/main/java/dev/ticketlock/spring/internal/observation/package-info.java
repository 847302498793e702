/** Micrometer meters and observations of locked calls. Not API. */
@NullMarked
package dev.ticketlock.spring.internal.observation;

import org.jspecify.annotations.NullMarked;
