package org.termdex;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.opensearch.common.util.concurrent.ThreadContext.StoredContext;
import org.opensearch.threadpool.ThreadPool;

/**
 * Gathers waiting documents into requests, off the write threads. OpenSearch's own batches would not do: it hands
 * documents over one by one under an `if`, and when clients index them one by one.
 */
final class Batches {
    private static final int SIZE = 64;
    private static final long WARNING_GAP_MILLIS = 10_000;
    private static final Logger LOG = LogManager.getLogger(Batches.class);

    private final BlockingQueue<Waiting> queue = new LinkedBlockingQueue<>();
    private final Service service;
    private final Map<String, List<String>> fields;
    private final ThreadPool threads;
    private volatile long lastWarning;

    Batches(Service service, Map<String, List<String>> fields, ThreadPool threads) {
        this.service = service;
        this.fields = fields;
        this.threads = threads;
    }

    /** `done` gets the document's tags or else an error, once. */
    void add(Object source, BiConsumer<Object, Exception> done) {
        queue.add(new Waiting(source, done, threads.getThreadContext().newRestorableContext(false)));
        threads.executor(TermdexPlugin.NAME).execute(() -> send(take(SIZE)));
    }

    private List<Waiting> take(int most) {
        List<Waiting> batch = new ArrayList<>();
        queue.drainTo(batch, most);
        return batch;
    }

    private void send(List<Waiting> batch) {
        if (batch.isEmpty()) {
            return;
        }
        List<?> tags;
        try {
            List<Object> sources = batch.stream().map(waiting -> waiting.source).collect(Collectors.toList());
            tags = service.tag(fields, sources, threads);
        } catch (Service.Refused e) {
            if (batch.size() == 1) {
                fail(batch, e);
            } else {
                // Halving finds the one document that is too large or malformed, and spares the others.
                send(batch.subList(0, batch.size() / 2));
                send(batch.subList(batch.size() / 2, batch.size()));
            }
            return;
        } catch (IOException | RuntimeException e) {
            fail(batch, e);
            if (service.isDown()) {
                // These would only wait for the same outcome, one time-out after another.
                fail(take(Integer.MAX_VALUE), e);
            }
            return;
        }
        for (int i = 0; i < batch.size(); i++) {
            batch.get(i).finish(tags.get(i), null);
        }
    }

    private void fail(List<Waiting> batch, Exception error) {
        if (System.currentTimeMillis() - lastWarning > WARNING_GAP_MILLIS) {
            lastWarning = System.currentTimeMillis();
            LOG.warn("documents are not being tagged: {}", error.getMessage());
        }
        batch.forEach(waiting -> waiting.finish(null, error));
    }

    private static final class Waiting {
        final Object source;
        final BiConsumer<Object, Exception> done;
        final Supplier<StoredContext> context;

        Waiting(Object source, BiConsumer<Object, Exception> done, Supplier<StoredContext> context) {
            this.source = source;
            this.done = done;
            this.context = context;
        }

        /** A batch mixes clients, and each write must go on as the user who made it. */
        void finish(Object tags, Exception error) {
            try (StoredContext restored = context.get()) {
                done.accept(tags, error);
            } catch (RuntimeException e) {
                LOG.error("the rest of a document's pipeline failed", e);
            }
        }
    }
}
