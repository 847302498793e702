/** The lock table: commands and time in, replies out. It has no I/O, thread or clock of its own. */
@NullMarked
package dev.ticketlock.server.table;

import org.jspecify.annotations.NullMarked;
