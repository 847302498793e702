package dev.ticketlock.spring;

import dev.ticketlock.spring.internal.advice.LockedMethodHints;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.aot.hint.annotation.Reflective;
import org.springframework.core.annotation.AliasFor;

/**
 * Runs a bean's method under a distributed lock. The lock is taken before the method's transaction begins, its lease
 * is checked before each commit, and it is released after the commit or rollback, also that of a caller's transaction
 * which the method joins. If the lock cannot be had, the body does not run and the caller gets a {@link
 * dev.ticketlock.client.LockException}.
 *
 * <p>It works on a method, a class or an interface, and as a meta-annotation. As with {@code @Transactional}, only
 * calls through the bean's proxy are locked. A method that returns a {@code CompletionStage}, {@code Mono} or {@code
 * Flux} is locked until that ends.
 *
 * <p>Durations have a unit ({@code 500ms}, {@code 2s}, {@code PT2S}) and may hold {@code ${placeholders}}.
 */
@Target({ElementType.METHOD, ElementType.TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Inherited
@Documented
@Reflective(LockedMethodHints.class)
public @interface DistributedLock {
    /** The same as {@link #name}. */
    @AliasFor("name")
    String value() default "";

    /** Literal text: the first part of the key, and the lock's tag in metrics. */
    @AliasFor("value")
    String name() default "";

    /**
     * SpEL over the method's arguments, as in {@code @Cacheable}. The key is {@code name:key}, or whichever of the two
     * is given. A collection or an array means several keys, which are granted together.
     */
    String key() default "";

    /** How long to wait for the lock, up to 255 s and rounded up to seconds. Default: {@code ticketlock.max-wait}. */
    String maxWait() default "";

    /**
     * When the server frees the key if it was not released: 1 to 250 s, never renewed. Default: {@code
     * ticketlock.lease}, raised to cover the budget and {@link #holdAtLeast}.
     */
    String lease() default "";

    /**
     * The least time that must remain of the lease when the body starts. Default: the transaction's timeout plus
     * {@code ticketlock.commit-margin}, or without a timeout {@code ticketlock.min-work-budget}.
     */
    String minWorkBudget() default "";

    /** SpEL. When it is false, the method runs without a lock. */
    String condition() default "";

    /**
     * Skips a {@code void} or {@code Optional} method when another holder has the key, without waiting unless {@link
     * #maxWait} is set. An outage still throws.
     */
    boolean skipIfLocked() default false;

    /** Keeps the key this long after the grant, without holding the thread, even after an exception or a shutdown. */
    String holdAtLeast() default "";

    /** Also checks the ticket's token in the database, which stops a holder that froze just before its commit. */
    boolean fenced() default false;

    /**
     * Makes the body read what the previous holder wrote: entities loaded before the lock are reloaded, and a joined
     * transaction whose snapshot may be older than the lock is refused.
     */
    boolean freshReads() default true;
}
