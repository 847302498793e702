/** Partitions between processes on one Linux machine, without privileges. */
@NullMarked
package dev.ticketlock.verification.faults.network;

import org.jspecify.annotations.NullMarked;
