/** The lock scope that the annotation and the template share. Not API: it may change in any release. */
@NullMarked
package dev.ticketlock.spring.internal;

import org.jspecify.annotations.NullMarked;
