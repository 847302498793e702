/** The plain Java client. Start with {@link dev.ticketlock.client.LockClient#builder()}. */
@NullMarked
package dev.ticketlock.client;

import org.jspecify.annotations.NullMarked;
