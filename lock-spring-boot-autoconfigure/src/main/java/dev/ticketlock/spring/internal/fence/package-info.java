/** The database fence, which lets the database itself turn away a holder whose lease has passed on. Not API. */
@NullMarked
package dev.ticketlock.spring.internal.fence;

import org.jspecify.annotations.NullMarked;
