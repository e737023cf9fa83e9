/** How an application's thread waits for a signal or a deadline. */
@NullMarked
package io.nanowheel.internal.waiting;

import org.jspecify.annotations.NullMarked;
