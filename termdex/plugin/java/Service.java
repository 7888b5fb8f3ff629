package org.termdex;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpRetryException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.security.AccessController;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.opensearch.common.unit.TimeValue;
import org.opensearch.common.xcontent.XContentHelper;
import org.opensearch.common.xcontent.json.JsonXContent;
import org.opensearch.core.common.bytes.BytesReference;
import org.opensearch.threadpool.ThreadPool;

/** The termdex service's `POST /tag`, with a time-out and retries. Calls block. */
@SuppressWarnings("removal")
final class Service {
    /** The service will not take these documents, though it may take others. */
    static final class Refused extends IOException {
        Refused(String message) {
            super(message);
        }
    }

    private static final class Reply {
        final int status;
        final byte[] body;

        Reply(int status, byte[] body) {
            this.status = status;
            this.body = body;
        }
    }

    private static final int MAX_BYTES = 16 << 20;
    private static final int PROBE_MILLIS = 1000;
    private static final long FIRST_PAUSE_MILLIS = 200;
    private static final Set<Integer> REFUSED = Set.of(400, 413, 422);
    private static final Set<Integer> BUSY = Set.of(429, 500, 502, 503, 504);

    private final URI base;
    private final int timeoutMillis;
    private final int retries;
    private volatile String token;
    private volatile boolean down;

    Service(String url, int timeoutMillis, int retries) {
        if (!url.matches("https?://[^@?#\\s]+")) {
            throw new IllegalArgumentException("termdex.service.url must be an http(s) URL with no password or query");
        }
        this.base = URI.create(url.endsWith("/") ? url : url + "/");
        this.timeoutMillis = timeoutMillis;
        this.retries = retries;
    }

    void setToken(String token) {
        if (!token.strip().matches("[ -~]*")) {
            throw new IllegalArgumentException("termdex.service.token must be printable ASCII");
        }
        this.token = token.strip();
    }

    /** Whether a request has been given up with no answer, and none has been answered since. */
    boolean isDown() {
        return down;
    }

    /** One object for each document, in order. */
    List<?> tag(Map<String, List<String>> fields, List<Object> documents, ThreadPool threads) throws IOException {
        Map<String, Object> asked = Map.of("fields", fields, "documents", documents);
        byte[] body = BytesReference.toBytes(BytesReference.bytes(JsonXContent.contentBuilder().map(asked)));
        if (body.length > MAX_BYTES) {
            throw new Refused("the text is over the termdex service's limit of " + (MAX_BYTES >> 20) + " MiB");
        }
        if (down) {
            // During an outage a write waits for one quick probe, not for a time-out and retries.
            exchange("health", null, PROBE_MILLIS, threads);
        }
        Reply reply = withRetries(body, threads);
        if (reply.status != 200) {
            String detail = new String(reply.body, 0, Math.min(reply.body.length, 300), StandardCharsets.UTF_8);
            String message = "the termdex service answered " + reply.status + " "
                + (reply.status == 401 ? "(check termdex.service.token in the keystore)" : detail);
            throw REFUSED.contains(reply.status) ? new Refused(message) : new IOException(message);
        }
        ByteArrayInputStream json = new ByteArrayInputStream(reply.body);
        Object tags = XContentHelper.convertToMap(JsonXContent.jsonXContent, json, true).get("documents");
        if (!(tags instanceof List) || ((List<?>) tags).size() != documents.size()) {
            throw new IOException("termdex.service.url leads to something other than a termdex service");
        }
        return (List<?>) tags;
    }

    private Reply withRetries(byte[] body, ThreadPool threads) throws IOException {
        for (int attempt = 0; ; attempt++) {
            try {
                Reply reply = exchange("tag", body, timeoutMillis, threads);
                if (attempt == retries || !BUSY.contains(reply.status)) {
                    return reply;
                }
            } catch (IOException e) {
                // A service that is too slow is not helped by getting the same work again.
                if (attempt == retries || e instanceof SocketTimeoutException) {
                    down = true;
                    throw e;
                }
            }
            try {
                Thread.sleep(FIRST_PAUSE_MILLIS << attempt);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IOException("the node is stopping", e);
            }
        }
    }

    /** Not with java.net.http, whose threads do not survive OpenSearch 2's security manager. */
    private Reply exchange(String path, byte[] body, int millis, ThreadPool threads) throws IOException {
        HttpURLConnection http = (HttpURLConnection) base.resolve(path).toURL().openConnection(Proxy.NO_PROXY);
        http.setInstanceFollowRedirects(false);
        http.setConnectTimeout(millis);
        http.setReadTimeout(millis);
        // Sending has no time-out of its own.
        var deadline = threads.schedule(http::disconnect, TimeValue.timeValueMillis(millis), ThreadPool.Names.GENERIC);
        long started = System.nanoTime();
        try {
            Reply reply = AccessController.doPrivileged((PrivilegedExceptionAction<Reply>) () -> talk(http, body));
            down = false;
            return reply;
        } catch (PrivilegedActionException | RuntimeException e) {
            if (System.nanoTime() - started >= millis * 990_000L) {
                throw new SocketTimeoutException("the termdex service did not answer within " + millis + " ms");
            }
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new IOException("the termdex service cannot be reached: " + cause);
        } finally {
            deadline.cancel();
        }
    }

    private Reply talk(HttpURLConnection http, byte[] body) throws IOException {
        if (body != null) {
            http.setDoOutput(true);
            http.setFixedLengthStreamingMode(body.length);
            http.setRequestProperty("Content-Type", "application/json");
            if (!token.isEmpty()) {
                http.setRequestProperty("Authorization", "Bearer " + token);
            }
            try (OutputStream out = http.getOutputStream()) {
                out.write(body);
            }
        }
        try (InputStream in = http.getResponseCode() < 400 ? http.getInputStream() : http.getErrorStream()) {
            return new Reply(http.getResponseCode(), in == null ? new byte[0] : in.readAllBytes());
        } catch (HttpRetryException e) {
            return new Reply(e.responseCode(), new byte[0]);
        }
    }
}
