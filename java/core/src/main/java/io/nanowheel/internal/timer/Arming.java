package io.nanowheel.internal.timer;

import static io.nanowheel.internal.timer.Entry.ARMED;
import static io.nanowheel.internal.timer.Entry.CHANGING;
import static io.nanowheel.internal.timer.Entry.FILED;
import static io.nanowheel.internal.timer.Entry.LEAVING;
import static io.nanowheel.internal.timer.Entry.STOPPED;
import static io.nanowheel.internal.timer.Entry.cell;
import static io.nanowheel.internal.timer.Entry.order;
import static io.nanowheel.internal.timer.Entry.state;
import static io.nanowheel.internal.timer.Entry.withState;
import static io.nanowheel.internal.timer.Entry.word;

import io.nanowheel.internal.support.Errors;
import io.nanowheel.internal.support.Nanos;
import org.jspecify.annotations.Nullable;

/**
 * Arms an {@link Entry}, whether it is new, stopped or pending.
 *
 * <p>A pending timer has a cell, a count in that cell's table, and a count in its engine. A stack can overflow at any call or
 * monitor, and what has been half done must then be put right with plain stores. So there are two orders of taking the three:
 *
 * <ul>
 *   <li>A thread that owns its table can give counts back in that way. For a new timer it takes them first ({@link #place}).
 *   <li>Any other arming takes the cell first and the engine's count last ({@link #tryEnter}). A timer that is cut short between them
 *       is LEAVING, and can be found in its cell.
 * </ul>
 *
 * <p>Whoever ends a scope or retires the threads sets a flag and then reads the counts. Both orders have a compare-and-set after
 * the counts, and then read those flags ({@link #confirm}). So one of the two sees the other.
 */
final class Arming {
    private Arming() {}

    /** Arms a timer for a delay, and says whether it was pending. No other thread can see a new timer yet. */
    static boolean after(Entry timer, long delay, long period, boolean isNew) {
        Home home = timer.home;
        Epochs epochs = home.epochs();
        int current = epochs == null ? 0 : epochs.join(delay);
        Table table;
        long due;
        long order = 0;
        if (epochs != null && current != 0) {
            due = epochs.plannedEnd() + delay;
            table = isNew ? home.pages.tableOf(Stripe.number()) : null;
        } else {
            table = isNew ? home.pages.tableOf(Stripe.number()) : null; // loads that follow the clock wait for it
            Time time = home.owner.time;
            long now = time.now();
            if (epochs != null) {
                epochs.countClockRead(now);
            }
            due = Nanos.after(home.ownTime(now), delay);
            order = time.order(now);
        }
        if (isNew) {
            return !tryPlace(timer, home, table, due, current, order)
                    && arm(timer, home.pages, due, current, order, period);
        }
        // The commonest reset takes so few instructions that the processor overlaps one's cache misses with the next's.
        // Any other arming changes the word, so if the swap succeeds, the deadline was read from this one.
        long was = timer.word;
        boolean pushedBack = state(was) == ARMED
                && timer.isPushedBackTo(due)
                && !home.isRefusing()
                && tryRetime(timer, was, due, current, order, period);
        return pushedBack || arm(timer, home.pages, due, current, order, period);
    }

    /** As {@link #after}, for a deadline. */
    static boolean at(Entry timer, Pages pages, long due, long period, boolean isNew) {
        Home home = timer.home;
        Time time = home.owner.time;
        long order = time.order(time.now());
        boolean placed = isNew && tryPlace(timer, home, pages.tableOf(Stripe.number()), due, 0, order);
        return !placed && arm(timer, pages, due, 0, order, period);
    }

    // ---- A new timer, in a table that the calling thread owns ----

    /** Returns false if anything is in the way. The timer is then still stopped, and {@link #arm} deals with that. */
    private static boolean tryPlace(Entry timer, Home home, @Nullable Table table, long due, int dueEpoch, long order) {
        if (table == null || !table.stripe.isOwned(home.owner)) {
            return false;
        }
        Stripe stripe = table.stripe;
        stripe.gate.pass(stripe, home.owner);
        if (home.isRefusing()) {
            return false;
        }
        for (Page page = table.filling(); page != null; page = table.vacantPage(stripe)) {
            int cell = table.nextCell(page);
            if (cell >= 0) {
                timer.deadline = due;
                timer.epoch = dueEpoch;
                timer.page = page;
                return place(timer, home, table, stripe, page, cell, word(stripe.nextOrder(order), cell, ARMED), due);
            }
        }
        return false;
    }

    private static boolean place(
            Entry timer, Home home, Table table, Stripe stripe, Page page, int cell, long armed, long due) {
        boolean counts = home.counted;
        if (counts && !stripe.tryCountArmed(home.owner, true)) {
            return false;
        }
        table.pending++;
        boolean filled = false;
        try {
            timer.setUnseen(armed);
            filled = page.fill(cell, timer);
            if (filled) {
                page.announce(cell, due);
                confirm(timer, home);
                return true;
            }
        } catch (StackOverflowError e) {
            home.owner.damage = Owner.OVERFLOWED;
            throw e;
        } finally {
            if (!filled) {
                table.pending--;
                stripe.armed -= counts ? 1 : 0;
                timer.word = STOPPED; // last, since it is the fence between the counts and the flags
            }
        }
        home.lostOne(); // it was counted for a moment, which may have kept a closed scope from ending
        table.pages.spread();
        return false;
    }

    // ---- Any timer ----

    private static boolean arm(Entry timer, Pages pages, long due, int dueEpoch, long atLeast, long period) {
        Home home = timer.home;
        Stripe stripe = home.owner.stripe();
        long order = stripe.nextOrder(atLeast);
        stripe.gate.pass(stripe, home.owner);
        while (home.admits()) {
            long was = timer.settledWord();
            if (state(was) >= ARMED && timer.page.table.pages == pages) {
                if (tryRetime(timer, was, due, dueEpoch, order, period)) {
                    return true;
                }
                continue;
            }
            Page vacant = pages.tableFor(stripe).vacantPage(stripe);
            if (vacant != null && tryEnter(timer, was, vacant, stripe, due, dueEpoch, order, period)) {
                confirm(timer, home);
                return state(was) >= ARMED;
            }
        }
        return false;
    }

    /**
     * Gives a pending timer another deadline in the same cell, unless the word has changed.
     *
     * <p>A page is looked at by an ARMED timer's old deadline, which is soon enough for a later one. That relies on the
     * announcement of the arming before, so the timer may wait until the call that made that arming has returned. A FILED timer's
     * page is looked at by then too, if there is a store: its stale event should be gone.
     */
    private static boolean tryRetime(Entry timer, long was, long due, int dueEpoch, long order, long period) {
        Page held = timer.page;
        boolean announces = state(was) != ARMED || !timer.isPushedBackTo(due) || timer.home.owner.needsMending();
        long by = state(was) == FILED && held.table.pages.store != null ? Math.min(due, timer.deadline) : due;
        long changing = withState(was, CHANGING);
        long next = word(Math.max(order, order(was) + 1), cell(was), ARMED);
        if (!timer.swap(was, changing)) {
            return false;
        }
        try {
            boolean ended = false;
            try {
                timer.deadline = due;
                timer.epoch = dueEpoch;
                next += timer.armed(period) - ARMED;
                ended = timer.swap(changing, next);
            } finally {
                if (!ended) {
                    timer.word = next;
                }
            }
            if ((announces || !ended) && state(next) == ARMED) {
                held.announce(cell(next), by);
            }
            return true;
        } catch (StackOverflowError e) {
            timer.home.owner.damage = Owner.OVERFLOWED;
            throw e;
        }
    }

    /**
     * Arms a timer in the empty cell of a page. Returns false if the word has changed, or another thread has taken the cell.
     *
     * <p>{@code next} is always the word that says how far it has got. As one method it is also too long for the JIT to inline, so
     * it is compiled once, and not again for each of the callers above it.
     */
    static boolean tryEnter(
            Entry timer, long was, Page vacant, Stripe stripe, long due, int dueEpoch, long order, long period) {
        Owner owner = timer.home.owner;
        Table table = vacant.table;
        Entry successor = state(was) >= ARMED ? timer.successorInCell(was) : null;
        boolean counts = successor == null && timer.isUsers();
        boolean owned = table.stripe == stripe && stripe.isOwned(owner);
        int oldCell = cell(was);
        int cell = table.nextCell(vacant);
        long changing = withState(was, CHANGING);
        long leaving = word(Math.max(order, order(was) + 1), cell, LEAVING);
        long unmoved =
                state(was) == FILED ? withState(was, ARMED) : was; // its event may be dropped while it is CHANGING
        if (!timer.swap(was, changing)) {
            return false;
        }
        long next = unmoved;
        boolean filled = false;
        boolean ended = false;
        try {
            try {
                filled = cell >= 0 && vacant.fill(cell, timer);
                if (filled) {
                    table.count(owned, 1);
                    next = leaving;
                    if (successor != null) {
                        timer.page.cells[oldCell] = successor;
                    }
                    timer.page = vacant;
                    if (!counts || stripe.tryCountArmed(owner, owned)) {
                        next += ARMED - LEAVING;
                        timer.deadline = due;
                        timer.epoch = dueEpoch;
                        next += timer.armed(period) - ARMED;
                    }
                }
                ended = timer.swap(changing, next);
            } finally {
                if (!ended) {
                    if (filled && next == unmoved) {
                        vacant.cells[cell] = null;
                    }
                    timer.word = next;
                }
            }
            if (next == leaving) {
                timer.mend();
                throw Errors.maxPending(owner.maxPending);
            } else if (!filled) {
                timer.announce(); // the index may have passed it meanwhile
                table.pages.spread();
            } else if (state(next) == ARMED) {
                vacant.announce(cell, due);
            }
            return filled;
        } catch (StackOverflowError e) {
            owner.damage = Owner.OVERFLOWED;
            throw e;
        }
    }

    /** After taking a cell. A thread that closes may have passed the cell while it was empty, and the threads may have retired. */
    private static void confirm(Entry timer, Home own) {
        if (own.isRefusing()) {
            if (withdraw(timer)) {
                own.admits();
            }
            return;
        }
        try {
            own.owner.time.start();
        } catch (RuntimeException | Error refused) {
            if (withdraw(timer)) {
                throw refused;
            }
        }
    }

    /** Returns false if it is too late to refuse the arming, because that has been stopped or its callback has started. */
    private static boolean withdraw(Entry timer) {
        if (timer.hasTicked() || !timer.stop()) {
            return false;
        } else if (timer.hasTicked()) {
            timer.dropped();
            return false;
        }
        return true;
    }
}
