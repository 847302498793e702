/** Both ends of the admin port, and the commands that read from it. */
@NullMarked
package dev.ticketlock.standalone.admin;

import org.jspecify.annotations.NullMarked;
