/** The annotation and the template: distributed locks that are correct around Spring transactions. */
@NullMarked
package dev.ticketlock.spring;

import org.jspecify.annotations.NullMarked;
