/** Products and orders, with the stock guarded by a lock. */
@NullMarked
package dev.ticketlock.sample.shop;

import org.jspecify.annotations.NullMarked;
