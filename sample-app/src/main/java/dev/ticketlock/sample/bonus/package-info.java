/** A job that may take longer than any lease: it locks per chunk and keeps a checkpoint. */
@NullMarked
package dev.ticketlock.sample.bonus;

import org.jspecify.annotations.NullMarked;
