/** Support for an application's tests, on a real embedded lock server. */
@NullMarked
package dev.ticketlock.spring.test;

import org.jspecify.annotations.NullMarked;
