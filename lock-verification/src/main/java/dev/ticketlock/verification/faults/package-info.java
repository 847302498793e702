/** The fault suite: injects faults into a real cluster under load, and checks the history. */
@NullMarked
package dev.ticketlock.verification.faults;

import org.jspecify.annotations.NullMarked;
