/** What puts commands in order and gives them a time: the only part that differs in a cluster. */
@NullMarked
package dev.ticketlock.server.log;

import org.jspecify.annotations.NullMarked;
