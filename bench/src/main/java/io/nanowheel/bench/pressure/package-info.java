/** Overload and upsets, each put on Nanowheel and on the JDK's nearest equivalent. */
@NullMarked
package io.nanowheel.bench.pressure;

import org.jspecify.annotations.NullMarked;
