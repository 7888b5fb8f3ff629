package org.termdex;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.opensearch.common.settings.SecureSetting;
import org.opensearch.common.settings.Setting;
import org.opensearch.common.settings.Setting.Property;
import org.opensearch.common.settings.Settings;
import org.opensearch.common.unit.TimeValue;
import org.opensearch.core.common.settings.SecureString;
import org.opensearch.ingest.Processor;
import org.opensearch.plugins.IngestPlugin;
import org.opensearch.plugins.Plugin;
import org.opensearch.plugins.ReloadablePlugin;
import org.opensearch.threadpool.ExecutorBuilder;
import org.opensearch.threadpool.FixedExecutorBuilder;

/** Registers the processor. Where text is sent is the node's business, so no pipeline option can change it. */
public final class TermdexPlugin extends Plugin implements IngestPlugin, ReloadablePlugin {
    static final String NAME = "termdex";

    private static final Setting<String> URL =
        Setting.simpleString("termdex.service.url", defaultUrl(), Property.NodeScope);
    private static final Setting<SecureString> TOKEN = SecureSetting.secureString("termdex.service.token", null);
    private static final Setting<TimeValue> TIMEOUT = Setting.timeSetting(
        "termdex.service.timeout", TimeValue.timeValueSeconds(20), TimeValue.timeValueMillis(1), Property.NodeScope);
    private static final Setting<Integer> RETRIES =
        Setting.intSetting("termdex.service.retries", 3, 0, 10, Property.NodeScope);
    private static final int REQUESTS_IN_FLIGHT = 8;

    private final Service service;

    public TermdexPlugin(Settings settings) {
        service = new Service(URL.get(settings), Math.toIntExact(TIMEOUT.get(settings).millis()), RETRIES.get(settings));
        reload(settings);
    }

    @Override
    public void reload(Settings settings) {
        try (SecureString token = TOKEN.get(settings)) {
            service.setToken(token.toString());
        }
    }

    @Override
    public List<Setting<?>> getSettings() {
        return List.of(URL, TOKEN, TIMEOUT, RETRIES);
    }

    /** One thread a request. The queue needs no bound of its own: the node's indexing pressure limits what waits. */
    @Override
    public List<ExecutorBuilder<?>> getExecutorBuilders(Settings settings) {
        return List.of(new FixedExecutorBuilder(settings, NAME, REQUESTS_IN_FLIGHT, -1, "thread_pool." + NAME));
    }

    @Override
    public Map<String, Processor.Factory> getProcessors(Processor.Parameters parameters) {
        return Map.of(NAME, (factories, tag, description, config) ->
            new TermdexProcessor(tag, description, config, service, parameters.client.threadPool()));
    }

    private static String defaultUrl() {
        try (InputStream file = TermdexPlugin.class.getResourceAsStream("service-url.txt")) {
            return new String(file.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
