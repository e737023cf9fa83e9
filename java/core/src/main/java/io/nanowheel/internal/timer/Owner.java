package io.nanowheel.internal.timer;

import io.nanowheel.internal.support.Errors;
import io.nanowheel.internal.waiting.Waiter;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What all the timers of one engine share: their time, limit and counts, and whether the engine is closed. */
public final class Owner {
    /** Arming threads are spread over this many stripes, a power of two. A home has a table for each that uses it. */
    public static final int STRIPES =
            Math.min(64, Integer.highestOneBit(8 * Runtime.getRuntime().availableProcessors() - 1));

    private static final int THREAD_HASHES = 256;

    public final Time time;
    public final Observer observer;
    public final BiConsumer<Entry, Throwable> failures;
    final @Nullable PendingLimit limit;
    final @Nullable Epochs epochs;
    final Awaiters awaiters = new Awaiters();
    final AtomicLong droppedTicks = new AtomicLong();
    volatile boolean closed;

    /** The counts of the engine's own tables, and for each stripe one that all scopes share. */
    private final List<Counts> counted = new CopyOnWriteArrayList<>();

    private final @Nullable Counts[] ofScopes = new Counts[STRIPES];
    private final Counts uncounted = new Counts();

    /** One more than the stripe, or zero until a thread with that hash first asks. */
    private final byte[] stripeOfThread = new byte[THREAD_HASHES];

    /** One for each core, so that about as many threads of a crowd stay runnable as can run. See {@link Table#mustQueue}. */
    private final Object[] gates =
            new Object[Math.min(STRIPES, Runtime.getRuntime().availableProcessors())];

    private int threadsSeen;

    public Owner(Time time, Observer observer, long maxPending, @Nullable Epochs epochs) {
        this.time = time;
        this.observer = observer;
        failures = observer::failed;
        this.limit = maxPending == Long.MAX_VALUE ? null : new PendingLimit(maxPending);
        this.epochs = epochs;
        Arrays.setAll(gates, gate -> new Object());
    }

    /** The calling thread's stripe. Threads get stripes in the order that they first ask. */
    int stripe() {
        int hash = Waiter.seatOf(Thread.currentThread()) & (THREAD_HASHES - 1);
        int known = stripeOfThread[hash];
        return (known != 0 ? known : assignStripe(hash)) - 1;
    }

    private synchronized int assignStripe(int hash) {
        if (stripeOfThread[hash] == 0) {
            stripeOfThread[hash] = (byte) (threadsSeen++ % STRIPES + 1);
        }
        return stripeOfThread[hash];
    }

    /** Makes a table whose timers are in this engine's counts. */
    synchronized Table newTable(Home home, int stripe) {
        Object gate = gates[stripe % gates.length];
        Counts shared = home.kind == Home.Kind.INTERNAL ? uncounted : ofScopes[stripe];
        if (home.kind == Home.Kind.ENGINE) {
            Table table = new Table(home, gate, null);
            counted.add(table);
            return table;
        }
        if (shared == null) {
            shared = new Counts();
            counted.add(shared);
            ofScopes[stripe] = shared;
        }
        return new Table(home, gate, shared);
    }

    /** Adds up one of the counts of the users' timers. */
    public long total(ToLongFunction<Counts> count) {
        long total = 0;
        for (Counts counts : counted) {
            total += count.applyAsLong(counts);
        }
        return total;
    }

    public long droppedTicks() {
        return droppedTicks.get();
    }

    /** Whether nothing at all is pending, not even what users do not count. It allocates nothing. */
    public boolean isEmpty() {
        for (int i = 0; i < counted.size(); i++) {
            if (counted.get(i).pending() > 0) {
                return false;
            }
        }
        return uncounted.pending() == 0;
    }

    long overrun(int epoch, boolean endIt) {
        return epochs == null ? 0 : epochs.overrun(epoch, endIt);
    }

    /** Visits the timers that stay pending throughout, and perhaps others. */
    public void forEach(Consumer<Entry> action) {
        Pages pages = time.pages();
        for (int number = 0; number < pages.end(); number++) {
            Page page = pages.get(number);
            if (page != null && page.table.home.owner == this) {
                page.forEach(action);
            }
        }
    }

    public boolean isClosed() {
        return closed;
    }

    public void requireOpen() {
        if (closed) {
            throw Errors.closed();
        }
    }

    /** Refuses further armings, and drops every timer. */
    public void close() {
        closed = true;
        forEach(Entry::drop);
    }
}
