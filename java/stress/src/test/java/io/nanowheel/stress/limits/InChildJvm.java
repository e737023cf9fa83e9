package io.nanowheel.stress.limits;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;

/** A test whose body runs in a JVM of its own, once on each back end. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@EnabledOnOs(OS.LINUX)
@ExtendWith(OnEachBackend.class)
@interface InChildJvm {
    String[] backends() default {"native", "portable"};

    String heap() default "64m";

    String stack() default "512k";

    boolean oneCpu() default false;
}
