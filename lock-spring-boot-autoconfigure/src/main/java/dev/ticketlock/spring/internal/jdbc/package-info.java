/** Finds the JDBC connections behind a transaction manager. Not API. */
@NullMarked
package dev.ticketlock.spring.internal.jdbc;

import org.jspecify.annotations.NullMarked;
