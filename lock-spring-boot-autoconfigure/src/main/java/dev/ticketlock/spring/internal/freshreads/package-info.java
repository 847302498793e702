/** Keeps the code under a lock from reading what its caller saw before the lock. Not API. */
@NullMarked
package dev.ticketlock.spring.internal.freshreads;

import org.jspecify.annotations.NullMarked;
