/** Options, variables and the files that they name. */
@NullMarked
package dev.ticketlock.standalone.config;

import org.jspecify.annotations.NullMarked;
