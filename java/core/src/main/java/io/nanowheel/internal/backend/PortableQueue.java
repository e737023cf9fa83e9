package io.nanowheel.internal.backend;

import io.nanowheel.internal.support.Nanos;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The queue for platforms with no native library: one binary heap, and a table from ids to its nodes. */
final class PortableQueue implements TimerQueue {
    private static final int FREE = -1;
    private static final int FIRED = -2;
    private static final int HELD = -3;
    private static final long GENERATION = 1L << Batch.ID_SHIFT;
    private static final Node[] CLOSED = {};

    /** Nodes are reused. An id is a generation above the node's index in {@link #nodes}. */
    private static final class Node {
        long id;
        long deadline;
        long order;
        long token;
        int position = FREE;

        @Nullable
        Node nextFree;

        boolean before(Node other) {
            return deadline != other.deadline ? deadline < other.deadline : order < other.order;
        }

        void describe(long[] event) {
            event[ID] = id;
            event[TOKEN] = token;
            event[DEADLINE] = deadline;
        }
    }

    private final List<Node> nodes = new ArrayList<>();
    private final List<Node> held = new ArrayList<>();
    private Node[] heap = new Node[16];

    /** The free nodes are linked, since a list that had to grow would make one poll long. */
    private @Nullable Node firstFree;

    private int size;
    private long armings;
    private boolean holding;
    private long clock;
    private long earliestHeld = Nanos.NEVER;

    PortableQueue(long now) {
        clock = now;
    }

    @Override
    public void reserve(long capacity) {}

    @Override
    public long schedule(long deadline, long token) {
        Node node = firstFree != null ? firstFree : addNode(0);
        firstFree = node.nextFree;
        node.id += GENERATION;
        node.token = token;
        arm(node, deadline);
        return node.id;
    }

    private Node addNode(int generation) {
        if (nodes.size() == MAX_TIMERS) {
            throw NativeErrors.tooManyTimers();
        }
        if (nodes.size() == heap.length) {
            heap = Arrays.copyOf(heap, heap.length * 2);
        }
        Node fresh = new Node();
        fresh.id = generation * GENERATION + nodes.size();
        nodes.add(fresh);
        return fresh;
    }

    /** A node that has issued its last generation is never used again. */
    private void recycle(Node node) {
        if (node.id + GENERATION > 0) {
            node.nextFree = firstFree;
            firstFree = node;
        }
    }

    @Override
    public boolean reschedule(long id, long deadline) {
        Node node = find(id);
        if (node != null) {
            unfile(node);
            arm(node, deadline);
        }
        return node != null;
    }

    @Override
    public boolean cancel(long id) {
        Node node = find(id);
        if (node != null) {
            unfile(node);
            node.position = FREE;
            recycle(node);
        }
        return node != null;
    }

    @Override
    public boolean describe(long id, long[] event) {
        Node node = find(id);
        if (node != null) {
            node.describe(event);
        }
        return node != null;
    }

    @Override
    public long nextDeadline() {
        return Math.min(earliestHeld, size == 0 ? Nanos.NEVER : heap[0].deadline);
    }

    @Override
    public boolean nextInRound(long now, long doneId, long[] event) {
        boolean found = offerInRound(now, doneId, event);
        if (found) {
            unfile(heap[0]);
        }
        return found;
    }

    @Override
    public boolean offerInRound(long now, long doneId, long[] event) {
        cancel(doneId);
        clock = now;
        if (size == 0 || heap[0].deadline > Math.min(now, Nanos.NEVER - 1)) {
            return false;
        }
        holding = true;
        heap[0].describe(event);
        return true;
    }

    @Override
    public void endRound(long doneId) {
        cancel(doneId);
        holding = false;
        earliestHeld = Nanos.NEVER;
        while (!held.isEmpty()) {
            Node node = held.remove(held.size() - 1);
            if (node.position == HELD) {
                sift(size++, node);
            }
        }
    }

    @Override
    public int scan(int from, long[] event) {
        for (int index = from; index < nodes.size(); index++) {
            Node node = nodes.get(index);
            if (node.position != FREE) {
                node.describe(event);
                return index + 1;
            }
        }
        return 0;
    }

    @Override
    public void list(long[] ids) {
        Node[] pending = nodes.stream()
                .filter(node -> node.position != FREE && node.position != FIRED)
                .sorted(Comparator.<Node>comparingLong(node -> node.deadline).thenComparingLong(node -> node.order))
                .toArray(Node[]::new);
        Arrays.setAll(ids, i -> pending[i].id);
    }

    @Override
    public long clock() {
        return clock;
    }

    @Override
    public int slots() {
        return nodes.size();
    }

    @Override
    public void generations(int firstSlot, int[] generations, int count) {
        for (int i = 0; i < count; i++) {
            generations[i] = (int) (nodes.get(firstSlot + i).id / GENERATION);
        }
    }

    @Override
    public void restoreSlots(int[] generations, int count) {
        for (int i = 0; i < count; i++) {
            addNode(generations[i]);
        }
    }

    @Override
    public boolean restoreTimers(long[] events, int count) {
        for (int at = 0; at < count * EVENT_LONGS; at += EVENT_LONGS) {
            Node node = nodes.get((int) events[at + ID]);
            if (node.id < GENERATION || node.position != FREE) {
                return false;
            }
            node.token = events[at + TOKEN];
            arm(node, events[at + DEADLINE]);
        }
        return true;
    }

    @Override
    public void finishRestoring() {
        for (int slot = nodes.size() - 1; slot >= 0; slot--) {
            if (nodes.get(slot).position == FREE) {
                recycle(nodes.get(slot));
            }
        }
    }

    @Override
    public long nativeBytes() {
        return 0;
    }

    @Override
    public void close() {
        nodes.clear();
        firstFree = null;
        heap = CLOSED;
        size = 0;
    }

    private @Nullable Node find(long id) {
        int index = (int) id;
        Node node = index >= 0 && index < nodes.size() ? nodes.get(index) : null;
        return node != null && node.id == id && node.position != FREE ? node : null;
    }

    private void arm(Node node, long deadline) {
        node.deadline = deadline;
        node.order = armings++;
        if (holding && deadline <= clock) {
            node.position = HELD;
            held.add(node);
            earliestHeld = Math.min(earliestHeld, deadline);
        } else {
            sift(size++, node);
        }
    }

    private void unfile(Node node) {
        if (node.position >= 0 && node.position < --size) {
            sift(node.position, heap[size]);
        }
        node.position = FIRED;
    }

    /** Fills the hole at a position with a node, moving it up or down to its place. */
    private void sift(int hole, Node node) {
        int at = hole;
        while (at > 0 && node.before(heap[(at - 1) / 2])) {
            at = fill(at, heap[(at - 1) / 2]);
        }
        for (int child = 2 * at + 1; child < size; child = 2 * at + 1) {
            Node least = child + 1 < size && heap[child + 1].before(heap[child]) ? heap[child + 1] : heap[child];
            if (!least.before(node)) {
                break;
            }
            at = fill(at, least);
        }
        fill(at, node);
    }

    /** Moves a node into a hole, and returns the hole that it leaves. */
    private int fill(int hole, Node node) {
        int left = node.position;
        heap[hole] = node;
        node.position = hole;
        return left;
    }
}
