/** Timers, the scopes and pages that hold them, and the index that puts them in order. Nothing here has a thread. */
@NullMarked
package io.nanowheel.internal.timer;

import org.jspecify.annotations.NullMarked;
