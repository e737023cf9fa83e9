package io.nanowheel.internal.backend;

/** The constants of the snapshot format, which docs/polled.md specifies. */
final class SnapshotFormat {
    /** The bytes of "NWTS". */
    static final int MAGIC = 0x5354574E;

    static final int VERSION = 1;

    /** The magic number, version, clock and two counts, without their checksum. */
    static final int HEADER_BYTES = 24;

    static final int TIMER_BYTES = 20;

    /** Flags above a timer's slot, which only C writes: it has {@code NW_KEEP}, and it has fired. */
    static final int KEPT = 1 << 28;

    static final int FIRED = 1 << 29;

    /** The most slots or timers that are handled at once, and so that one call into C takes. */
    static final int BLOCK = 256;

    static final int BLOCK_BYTES = BLOCK * TIMER_BYTES;

    private SnapshotFormat() {}
}
