package io.nanowheel.stress.limits;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;

/** Makes a test of an {@link InChildJvm} method for each back end that it names. */
final class OnEachBackend implements TestTemplateInvocationContextProvider {
    private record On(String backend) implements TestTemplateInvocationContext {
        @Override
        public String getDisplayName(int invocationIndex) {
            return backend;
        }

        @Override
        public List<Extension> getAdditionalExtensions() {
            return List.of(new Confined(backend));
        }
    }

    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return context.getRequiredTestMethod().isAnnotationPresent(InChildJvm.class);
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        InChildJvm limits = context.getRequiredTestMethod().getAnnotation(InChildJvm.class);
        return Arrays.stream(limits.backends()).map(On::new);
    }
}
