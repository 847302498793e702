/** The executable: its entry point, and the command that puts a server together. */
@NullMarked
package dev.ticketlock.standalone;

import org.jspecify.annotations.NullMarked;
