/** What one node and a cluster member have in common. */
@NullMarked
package dev.ticketlock.standalone.node;

import org.jspecify.annotations.NullMarked;
