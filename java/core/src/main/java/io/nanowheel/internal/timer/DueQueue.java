package io.nanowheel.internal.timer;

import io.nanowheel.internal.backend.Store;
import io.nanowheel.internal.support.Nanos;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Events by time and then order. An event names an arming by its address and order, and refers to no timer.
 *
 * <p>Most events arrive in order and wait in a list of chunks, which grows without copying. The few that do not wait in a
 * heap. Only {@link #reserve} allocates, so running out of memory loses no event. Not thread-safe.
 */
final class DueQueue {
    /** While it holds no more than about this many events, it keeps its memory and so makes no garbage. */
    static final int KEPT = 1024;

    private static final int LONGS = Store.EVENT_LONGS;
    private static final int LARGEST_CHUNK = 2 * KEPT * LONGS;
    private static final int TRIMMED = 64 * LONGS;
    private static final long[] NONE = {};

    private static final class Chunk {
        final long[] events;

        @Nullable
        Chunk next;

        Chunk(long[] events) {
            this.events = events;
        }
    }

    /** The list runs from {@code head} in the first chunk to {@code tail} in the last. One empty chunk may follow that. */
    private Chunk first = new Chunk(NONE);

    private Chunk last = first;
    private int head;
    private int tail;
    private int listed;
    private long lastTime;
    private long lastOrder;

    private long[] heap = NONE;
    private int heapEnd;

    // Where the first event of all is.
    private long[] front = NONE;
    private int frontAt = -1;

    /** A tie has no branch of its own. Ties are rare, and at the first the JIT would throw away all the code that compares. */
    static boolean precedes(long time, long order, long otherTime, long otherOrder) {
        long winsTie = (order - otherOrder) >>> (Long.SIZE - 1);
        return time < otherTime + (otherTime == Nanos.NEVER ? 0 : winsTie);
    }

    private static boolean precedes(long[] events, int at, long[] others, int otherAt) {
        return precedes(
                events[at + Store.TIME],
                events[at + Store.ORDER],
                others[otherAt + Store.TIME],
                others[otherAt + Store.ORDER]);
    }

    private static void put(long[] events, int at, long time, long order, long address) {
        events[at + Store.TIME] = time;
        events[at + Store.ORDER] = order;
        events[at + Store.ADDRESS] = address;
    }

    private void moveInHeap(int from, int to) {
        put(heap, to, heap[from + Store.TIME], heap[from + Store.ORDER], heap[from + Store.ADDRESS]);
    }

    int size() {
        return listed + heapEnd / LONGS;
    }

    boolean isEmpty() {
        return frontAt < 0;
    }

    /** Never, if it is empty. */
    long firstTime() {
        return frontAt < 0 ? Nanos.NEVER : front[frontAt + Store.TIME];
    }

    long firstOrder() {
        return front[frontAt + Store.ORDER];
    }

    long firstAddress() {
        return front[frontAt + Store.ADDRESS];
    }

    /** Whether it has an event that comes no later than this one. */
    boolean startsBy(long time, long order) {
        return frontAt >= 0 && !precedes(time, order, firstTime(), firstOrder());
    }

    /** Makes sure that this many events can be added. */
    void reserve(int events) {
        int longs = events * LONGS;
        if (heapEnd + longs > heap.length) {
            heap = Arrays.copyOf(heap, Math.max(heapEnd + longs, 2 * heap.length));
            findFront();
        }
        Chunk spare = last.next;
        if (last.events.length - tail + (spare == null ? 0 : spare.events.length) < longs) {
            last.next = new Chunk(new long[Math.max(longs, Math.min(2 * last.events.length, LARGEST_CHUNK))]);
        }
    }

    void add(long time, long order, long address) {
        if (listed > 0 && precedes(time, order, lastTime, lastOrder)) {
            int hole = heapEnd;
            heapEnd += LONGS;
            for (int parent; hole > 0; hole = parent) {
                parent = (hole / LONGS - 1) / 2 * LONGS;
                if (!precedes(time, order, heap[parent + Store.TIME], heap[parent + Store.ORDER])) {
                    break;
                }
                moveInHeap(parent, hole);
            }
            put(heap, hole, time, order, address);
        } else {
            if (tail == last.events.length) {
                last = Objects.requireNonNull(last.next);
                tail = 0;
                first = listed == 0 ? last : first;
            }
            put(last.events, tail, time, order, address);
            tail += LONGS;
            listed++;
            lastTime = time;
            lastOrder = order;
        }
        findFront();
    }

    void removeFirst() {
        if (front == heap) {
            removeFromHeap();
        } else if (--listed == 0) {
            head = 0;
            tail = 0;
        } else if ((head += LONGS) == first.events.length) {
            Chunk used = first;
            first = Objects.requireNonNull(used.next);
            head = 0;
            if (last.next == null) {
                used.next = null;
                last.next = used;
            }
        }
        findFront();
    }

    private void removeFromHeap() {
        heapEnd -= LONGS;
        int hole = 0;
        for (int child = LONGS; child < heapEnd; child = 2 * hole + LONGS) {
            int least = child + LONGS < heapEnd && precedes(heap, child + LONGS, heap, child) ? child + LONGS : child;
            if (!precedes(heap, least, heap, heapEnd)) {
                break;
            }
            moveInHeap(least, hole);
            hole = least;
        }
        moveInHeap(heapEnd, hole);
        if (heapEnd == 0 && heap.length > LARGEST_CHUNK) {
            heap = NONE;
        }
    }

    private void findFront() {
        boolean inHeap = heapEnd > 0 && (listed == 0 || precedes(heap, 0, first.events, head));
        long[] events = inHeap ? heap : first.events;
        if (front != events) { // a store of a reference costs a barrier
            front = events;
        }
        frontAt = inHeap ? 0 : listed > 0 ? head : -1;
    }

    /** If it is empty, lets go of the memory that a backlog needed. */
    void trim() {
        if (isEmpty() && heap.length + last.events.length > TRIMMED) {
            heap = NONE;
            last = new Chunk(NONE);
            clear();
        }
    }

    void clear() {
        first = last;
        head = 0;
        tail = 0;
        listed = 0;
        heapEnd = 0;
        findFront();
    }
}
