/** What the Actuator shows: health, and the locks that this instance holds or waits for. Not API. */
@NullMarked
package dev.ticketlock.spring.internal.actuator;

import org.jspecify.annotations.NullMarked;
