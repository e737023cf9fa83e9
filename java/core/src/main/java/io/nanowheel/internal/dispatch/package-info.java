/** Gets due timers to threads: in real time through one run queue, and in virtual time on the thread that advances. */
@NullMarked
package io.nanowheel.internal.dispatch;

import org.jspecify.annotations.NullMarked;
