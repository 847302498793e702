/** Wires the health indicator. Its types moved between Spring Boot 3.5 and 4, so each line has an adapter. */
@NullMarked
package dev.ticketlock.autoconfigure.health;

import org.jspecify.annotations.NullMarked;
