/** Nanowheel as the timer service of an Aeron Cluster. */
@NullMarked
package io.nanowheel.aeron;

import org.jspecify.annotations.NullMarked;
