package io.nanowheel.internal.backend;

import io.nanowheel.internal.support.Nanos;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The queue for platforms with no native library: one binary heap, and a table from ids to its nodes. */
final class PortableQueue implements TimerQueue {
    private static final int FREE = -1;
    private static final int FIRED = -2;
    private static final int HELD = -3;
    private static final long GENERATION = 1L << 32;

    /** Nodes are reused. An id is a generation above the node's index in {@link #nodes}. */
    private static final class Node {
        long id;
        long deadline;
        long order;
        long token;
        int position = FREE;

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
    private final List<Node> free = new ArrayList<>();
    private final List<Node> held = new ArrayList<>();
    private Node[] heap = new Node[16];
    private int size;
    private long armings;
    private boolean holding;
    private long roundNow;
    private long earliestHeld = Nanos.NEVER;

    @Override
    public void reserve(long capacity) {}

    @Override
    public long schedule(long deadline, long token) {
        if (free.isEmpty()) {
            if (nodes.size() == heap.length) {
                heap = Arrays.copyOf(heap, heap.length * 2);
            }
            Node fresh = new Node();
            fresh.id = nodes.size();
            nodes.add(fresh);
            free.add(fresh);
        }
        Node node = free.remove(free.size() - 1);
        node.id += GENERATION;
        node.token = token;
        arm(node, deadline);
        return node.id;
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
            if (node.id + GENERATION > 0) {
                free.add(node);
            }
        }
        return node != null;
    }

    @Override
    public long deadline(long id, long missing) {
        Node node = find(id);
        return node == null ? missing : node.deadline;
    }

    @Override
    public long nextDeadline() {
        return Math.min(earliestHeld, size == 0 ? Nanos.NEVER : heap[0].deadline);
    }

    @Override
    public boolean nextInRound(long now, long doneId, long[] event) {
        cancel(doneId);
        if (size == 0 || heap[0].deadline > Math.min(now, Nanos.NEVER - 1)) {
            return false;
        }
        holding = true;
        roundNow = now;
        Node first = heap[0];
        first.describe(event);
        unfile(first);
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
            if (node.position != FREE && node.position != FIRED) {
                node.describe(event);
                return index + 1;
            }
        }
        return 0;
    }

    @Override
    public long nativeBytes() {
        return 0;
    }

    @Override
    public void close() {
        nodes.clear();
        free.clear();
        heap = new Node[16];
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
        if (holding && deadline <= roundNow) {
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
