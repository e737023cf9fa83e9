/** Time arithmetic, errors and other small things that depend on nothing else here. */
@NullMarked
package io.nanowheel.internal.support;

import org.jspecify.annotations.NullMarked;
