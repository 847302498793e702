/** The length-prefixed wire, version 3, that the published Ticketing clients speak. */
@NullMarked
package dev.ticketlock.standalone.ticketing;

import org.jspecify.annotations.NullMarked;
