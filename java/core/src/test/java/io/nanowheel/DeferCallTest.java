package io.nanowheel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class DeferCallTest {
    @Test
    void incrementingAReturnedLocalLeavesFive() {
        int[] local = {5};
        int result = Defer.call(0, scope -> {
            scope.defer(() -> local[0]++);
            return local[0];
        });
        assertThat(result).isEqualTo(5);
        assertThat(local).containsExactly(6);
    }

    @Test
    void incrementingTheNamedResultGivesSix() {
        int result = Defer.call(0, scope -> {
            scope.defer(() -> scope.setResult(scope.result() + 1));
            return 5;
        });
        assertThat(result).isEqualTo(6);
    }

    @Test
    void incrementingTheLocalThatSetTheNamedResultLeavesFive() {
        int[] local = {5};
        int result = Defer.call(0, scope -> {
            scope.defer(() -> local[0]++);
            scope.setResult(local[0]);
            return scope.result();
        });
        assertThat(result).isEqualTo(5);
    }

    @Test
    void incrementingACopyLeavesFive() {
        int[] copy = {-1};
        int result = Defer.call(0, scope -> {
            scope.deferInt(value -> copy[0] = value + 1, scope.result());
            return 5;
        });
        assertThat(result).isEqualTo(5);
        assertThat(copy).containsExactly(1);
    }

    @Test
    void aFailureIsRecoveredOnceAndTheResultSoFarReturned() {
        var failure = new StackOverflowError();
        List<Throwable> seen = new ArrayList<>();
        String result = Defer.call("initial", scope -> {
            scope.defer(() -> seen.add(scope.recover()));
            scope.defer(() -> seen.add(scope.recover()));
            seen.add(scope.recover());
            scope.setResult(scope.result() + ", partial");
            throw failure;
        });
        assertThat(result).isEqualTo("initial, partial");
        assertThat(seen).containsExactly(null, failure, null);
    }

    @Test
    void anActionRecoversFromAnotherActionsFailure() {
        String result = Defer.call("", scope -> {
            scope.defer(() -> scope.setResult(scope.recover().getMessage()));
            scope.defer(DeferTest::raise, new IOException("close failed"));
            return "done";
        });
        assertThat(result).isEqualTo("close failed");
    }

    @Test
    void theBodysCheckedExceptionComesOutUnwrapped() {
        var fromBody = new IOException("body");
        var fromAction = new IOException("action");
        assertThatThrownBy(() -> Defer.call(0, scope -> {
                    scope.defer(DeferTest::raise, fromAction);
                    throw fromBody;
                }))
                .isSameAs(fromBody)
                .hasSuppressedException(fromAction);
    }

    @Test
    void aFailureAfterRecoveryTakesThePlaceOfTheFirst() {
        var later = new IOException("later");
        assertThatThrownBy(() -> Defer.call(0, scope -> {
                    scope.defer(DeferTest::raise, later);
                    scope.defer(scope::recover);
                    throw new IllegalArgumentException("first");
                }))
                .isInstanceOf(UncheckedIOException.class)
                .cause()
                .isSameAs(later);
    }

    @Test
    void theScopeCannotBeClosedEarlyOrUsedLate() {
        var escaped = new AtomicReference<Defer.Call<Integer>>();
        Defer.call(0, scope -> {
            escaped.set(scope);
            assertThatIllegalStateException().isThrownBy(scope::close);
            return 1;
        });
        Defer.Call<Integer> stale = escaped.get();
        assertThatIllegalStateException().isThrownBy(stale::result);
        assertThatIllegalStateException().isThrownBy(stale::recover);
        assertThatIllegalStateException().isThrownBy(() -> stale.setResult(2));
        assertThatIllegalStateException().isThrownBy(() -> stale.defer(() -> {}));
    }

    @Test
    void recoveringAnInterruptSetsItAgainOnceEveryActionHasRun() throws InterruptedException {
        boolean seenByLaterAction = Defer.call(true, scope -> {
            scope.defer(() -> scope.setResult(Thread.currentThread().isInterrupted()));
            scope.defer(scope::recover);
            throw new InterruptedException();
        });
        assertThat(Thread.interrupted()).isTrue();
        assertThat(seenByLaterAction).isFalse();
    }

    @Test
    void anInterruptThatComesOutAsAnExceptionIsNotAlsoSet() {
        assertThatThrownBy(() -> Defer.call(0, scope -> {
                    throw new InterruptedException();
                }))
                .isInstanceOf(InterruptedException.class);
        assertThat(Thread.interrupted()).isFalse();
    }
}
