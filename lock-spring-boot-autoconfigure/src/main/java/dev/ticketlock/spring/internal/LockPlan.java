package dev.ticketlock.spring.internal;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.interceptor.TransactionAttribute;

/**
 * Everything about a locked call but its keys, with the defaults filled in and the ranges checked.
 *
 * @param name the tag in metrics; empty if the lock has none
 * @param origin the annotated method, or the template, for messages
 * @param explicitBudget whether the caller set the budget, which re-entry must then honour
 * @param transaction what the method's own {@code @Transactional} says
 * @param transactionManager the manager that it uses
 */
public record LockPlan(
        String name,
        String origin,
        Duration maxWait,
        Duration lease,
        Duration minWorkBudget,
        boolean explicitBudget,
        Duration holdAtLeast,
        boolean skipIfLocked,
        boolean fenced,
        boolean freshReads,
        @Nullable TransactionAttribute transaction,
        @Nullable TransactionManager transactionManager) {}
