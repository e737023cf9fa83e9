package io.nanowheel.bench.soak;

import io.nanowheel.MissedTicks;
import io.nanowheel.TimerScope;
import io.nanowheel.bench.child.Park;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Scopes whose tickers ask for more than can be done, and so are always behind. Each ticker must still have its turns. */
final class Overload {
    private static final long PERIOD = 1_000_000;
    private static final int TURNS = 3;

    private final Tally tally;
    private final boolean exact;
    private final List<TimerScope> scopes = new ArrayList<>();
    private final List<Account> accounts = new ArrayList<>();
    private final List<AtomicInteger> turns = new ArrayList<>();

    Overload(Tally tally, boolean exact) {
        this.tally = tally;
        this.exact = exact;
    }

    /** Adds a scope whose handlers block for longer than their period. */
    void addBlocking(TimerScope scope) {
        add(scope, 2, () -> Park.during(PERIOD));
    }

    /** Adds a scope with so many quick handlers that together they need three cores. */
    void addCrowded(TimerScope scope) {
        add(scope, 300, () -> Park.spin(PERIOD / 100));
    }

    private void add(TimerScope scope, int tickers, Runnable work) {
        scopes.add(scope);
        Venue venue = new Venue(tally, scope::nanoTime, true, exact);
        long first = scope.nanoTime() + 10 * PERIOD;
        for (int i = 0; i < tickers; i++) {
            AtomicInteger taken = new AtomicInteger();
            Account account = new TickerAccount(
                    venue,
                    handler -> scope.ticker(MissedTicks.catchUp(Integer.MAX_VALUE), (due, missed) -> {
                        handler.onTick(due, missed);
                        taken.incrementAndGet();
                        work.run();
                    }),
                    PERIOD);
            account.arm(new Arming(first + PERIOD * i / tickers, false, Antic.NONE));
            accounts.add(account);
            turns.add(taken);
        }
    }

    /**
     * Waits for every ticker to have a few more turns. In a single deadline order, a ticker rightly waits for as long as
     * the others take to reach its deadline, so there it is enough in the end that the one furthest behind has had them.
     */
    void audit(long patienceNanos, boolean singleOrder) {
        turns.forEach(taken -> taken.set(0));
        boolean allServed = Room.await(
                () -> turns.stream().allMatch(taken -> taken.get() >= TURNS), System.nanoTime() + patienceNanos);
        if (!allServed && !(singleOrder && turns.get(furthestBehind()).get() >= TURNS)) {
            tally.fault(
                    Count.STARVED,
                    "a lagging ticker did not get " + TURNS + " turns in " + patienceNanos / 1_000_000 + " ms");
        }
    }

    private int furthestBehind() {
        return IntStream.range(0, accounts.size())
                .boxed()
                .min(Comparator.comparingLong(i -> accounts.get(i).owedSince()))
                .orElseThrow();
    }

    void close() {
        scopes.forEach(TimerScope::close);
    }

    void settle() {
        accounts.forEach(Account::settle);
    }
}
