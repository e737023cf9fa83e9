/** Races between the transitions of a timer, for jcstress. An outcome that is not listed is forbidden. */
@NullMarked
package io.nanowheel.stress.races;

import org.jspecify.annotations.NullMarked;
