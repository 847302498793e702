/** Turns a call of an annotated method into a locked call. Not API: it may change in any release. */
@NullMarked
package dev.ticketlock.spring.internal.advice;

import org.jspecify.annotations.NullMarked;
