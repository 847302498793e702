/** One node, made safe across restarts by a state file. */
@NullMarked
package dev.ticketlock.standalone.single;

import org.jspecify.annotations.NullMarked;
