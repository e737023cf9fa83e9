package io.nanowheel.internal.support;

import org.jspecify.annotations.Nullable;

/**
 * A queue that stays as it was if it runs out of memory. {@code ArrayDeque} stores first and grows afterwards, and seems
 * empty if that fails. Not thread-safe.
 */
public final class Ring<T> {
    private @Nullable Object[] slots = new Object[4];
    private int head;
    private int size;

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public void addLast(T value) {
        makeRoom();
        slots[(head + size++) & (slots.length - 1)] = value;
    }

    public void addFirst(T value) {
        makeRoom();
        head = (head - 1) & (slots.length - 1);
        slots[head] = value;
        size++;
    }

    @SuppressWarnings("unchecked")
    public @Nullable T poll() {
        T value = (T) slots[head];
        if (value != null) {
            slots[head] = null;
            head = (head + 1) & (slots.length - 1);
            size--;
        }
        return value;
    }

    public void clear() {
        while (poll() != null) {}
    }

    private void makeRoom() {
        if (size == slots.length) {
            @Nullable Object[] more = new Object[(int) Math.min(2L * size, Integer.MAX_VALUE)];
            System.arraycopy(slots, head, more, 0, size - head);
            System.arraycopy(slots, 0, more, size - head, head);
            slots = more;
            head = 0;
        }
    }
}
