/** The engine, which joins timers to a driver and reports on them. */
@NullMarked
package io.nanowheel.internal.engine;

import org.jspecify.annotations.NullMarked;
