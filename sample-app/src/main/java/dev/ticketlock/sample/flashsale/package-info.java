/** The crowd of buyers behind the page. */
@NullMarked
package dev.ticketlock.sample.flashsale;

import org.jspecify.annotations.NullMarked;
