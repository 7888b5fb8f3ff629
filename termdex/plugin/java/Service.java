package org.termdex;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.charset.StandardCharsets;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.opensearch.common.xcontent.XContentHelper;
import org.opensearch.common.xcontent.json.JsonXContent;
import org.opensearch.core.common.bytes.BytesReference;

/** The termdex service's `POST /tag`, with a time-out and retries. Calls block. */
@SuppressWarnings("removal")
final class Service {
    /** The service will not take these documents, though it may take others. */
    static final class Refused extends IOException {
        Refused(String message) {
            super(message);
        }
    }

    private static final int MAX_BYTES = 16 << 20;
    private static final long PROBE_MILLIS = 1000;
    private static final long FIRST_PAUSE_MILLIS = 200;
    private static final Set<Integer> REFUSED = Set.of(400, 413, 422);
    private static final Set<Integer> BUSY = Set.of(429, 500, 502, 503, 504);

    private final HttpClient client = AccessController.doPrivileged((PrivilegedAction<HttpClient>) () ->
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).proxy(HttpClient.Builder.NO_PROXY).build());
    private final URI base;
    private final long timeoutMillis;
    private final int retries;
    private volatile String token;
    private volatile boolean down;

    Service(String url, long timeoutMillis, int retries) {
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

    /** Whether the last request got no answer at all. */
    boolean isDown() {
        return down;
    }

    /** One object for each document, in order. */
    List<?> tag(Map<String, List<String>> fields, List<Object> documents) throws IOException {
        Map<String, Object> asked = Map.of("fields", fields, "documents", documents);
        byte[] body = BytesReference.toBytes(BytesReference.bytes(JsonXContent.contentBuilder().map(asked)));
        if (body.length > MAX_BYTES) {
            throw new Refused("the text is over the termdex service's limit of " + (MAX_BYTES >> 20) + " MiB");
        }
        HttpRequest.Builder request = HttpRequest.newBuilder(base.resolve("tag"))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(body));
        if (!token.isEmpty()) {
            request.header("Authorization", "Bearer " + token);
        }
        if (down) {
            // During an outage a write waits for one quick probe, not for a time-out and retries.
            exchange(HttpRequest.newBuilder(base.resolve("health")), PROBE_MILLIS);
        }
        HttpResponse<byte[]> reply = withRetries(request);
        if (reply.statusCode() != 200) {
            String detail = new String(reply.body(), 0, Math.min(reply.body().length, 300), StandardCharsets.UTF_8);
            String message = "the termdex service answered " + reply.statusCode() + ": " + detail;
            throw REFUSED.contains(reply.statusCode()) ? new Refused(message) : new IOException(message);
        }
        ByteArrayInputStream json = new ByteArrayInputStream(reply.body());
        Object tags = XContentHelper.convertToMap(JsonXContent.jsonXContent, json, true).get("documents");
        if (!(tags instanceof List) || ((List<?>) tags).size() != documents.size()) {
            throw new IOException("termdex.service.url leads to something other than a termdex service");
        }
        return (List<?>) tags;
    }

    private HttpResponse<byte[]> withRetries(HttpRequest.Builder request) throws IOException {
        for (int attempt = 0; ; attempt++) {
            try {
                HttpResponse<byte[]> reply = exchange(request, timeoutMillis);
                if (attempt == retries || !BUSY.contains(reply.statusCode())) {
                    return reply;
                }
            } catch (IOException e) {
                // A service that is too slow is not helped by getting the same work again.
                if (attempt == retries || e instanceof HttpTimeoutException) {
                    throw e;
                }
            }
            try {
                Thread.sleep(FIRST_PAUSE_MILLIS << attempt);
            } catch (InterruptedException e) {
                throw stopping(e);
            }
        }
    }

    private HttpResponse<byte[]> exchange(HttpRequest.Builder request, long millis) throws IOException {
        // The request's own time-out frees its connection; the wait below also covers a body that stalls.
        HttpRequest timed = request.timeout(Duration.ofMillis(2 * millis)).build();
        CompletableFuture<HttpResponse<byte[]>> reply = AccessController.doPrivileged(
            (PrivilegedAction<CompletableFuture<HttpResponse<byte[]>>>) () ->
                client.sendAsync(timed, HttpResponse.BodyHandlers.ofByteArray()));
        try {
            HttpResponse<byte[]> answer = reply.get(millis, TimeUnit.MILLISECONDS);
            down = false;
            return answer;
        } catch (TimeoutException e) {
            down = true;
            reply.cancel(true);
            throw new HttpTimeoutException("the termdex service did not answer within " + millis + " ms");
        } catch (ExecutionException e) {
            down = true;
            throw new IOException("the termdex service cannot be reached: " + e.getCause());
        } catch (InterruptedException e) {
            throw stopping(e);
        }
    }

    private static IOException stopping(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new IOException("the node is stopping", cause);
    }
}
