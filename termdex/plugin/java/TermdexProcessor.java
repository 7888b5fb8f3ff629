package org.termdex;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.opensearch.ingest.AbstractProcessor;
import org.opensearch.ingest.ConfigurationUtils;
import org.opensearch.ingest.IngestDocument;
import org.opensearch.threadpool.ThreadPool;

/** Hands a document's text fields to the service, and stores the object that comes back. */
final class TermdexProcessor extends AbstractProcessor {
    private final List<String> textPaths = new ArrayList<>();
    private final List<String> allPaths = new ArrayList<>();
    private final String target;
    private final boolean ignoreMissing;
    private final boolean failWhenUntagged;
    private final Batches batches;

    TermdexProcessor(String tag, String description, Map<String, Object> config, Service service, ThreadPool threads) {
        super(tag, description);
        Map<String, List<String>> fields = new HashMap<>();
        for (String part : List.of("title", "abstract", "language")) {
            fields.put(part, paths(config, part + "_field", part));
            allPaths.addAll(fields.get(part));
        }
        textPaths.addAll(fields.get("title"));
        textPaths.addAll(fields.get("abstract"));
        target = ConfigurationUtils.readStringProperty(getType(), tag, config, "target_field", TermdexPlugin.NAME);
        ignoreMissing = ConfigurationUtils.readBooleanProperty(getType(), tag, config, "ignore_missing", true);
        String mode = ConfigurationUtils.readStringProperty(getType(), tag, config, "on_unavailable", "mark");
        failWhenUntagged = mode.equals("fail");
        require(failWhenUntagged || mode.equals("mark"), "on_unavailable", "must be mark or fail");
        require(!textPaths.isEmpty(), "abstract_field", "or title_field must name a field");
        boolean overlaps = allPaths.stream().anyMatch(path -> within(path, target) || within(target, path));
        require(!target.isEmpty() && !overlaps, "target_field", "must name a field apart from those that are read");
        batches = new Batches(service, fields, threads);
    }

    @Override
    public String getType() {
        return TermdexPlugin.NAME;
    }

    @Override
    public IngestDocument execute(IngestDocument document) {
        throw new UnsupportedOperationException("the termdex processor only runs asynchronously");
    }

    @Override
    public void execute(IngestDocument document, BiConsumer<IngestDocument, Exception> handler) {
        if (pruned(document.getSourceAndMetadata(), textPaths) != null) {
            Object source = pruned(document.getSourceAndMetadata(), allPaths);
            batches.add(source, (tags, error) -> handler.accept(document, store(document, tags, error)));
        } else if (ignoreMissing) {
            // Terms copied along with the document belong to text that it no longer has.
            if (document.hasField(target)) {
                document.removeField(target);
            }
            handler.accept(document, null);
        } else {
            handler.accept(null, new IllegalArgumentException("none of the fields " + textPaths + " is present"));
        }
    }

    /** Returns the failure, if the document has one. */
    private Exception store(IngestDocument document, Object tags, Exception error) {
        if (error != null && failWhenUntagged) {
            return error;
        }
        try {
            document.setFieldValue(target, error == null ? tags : new HashMap<>(Map.of("tagged_with", "untagged")));
            return null;
        } catch (IllegalArgumentException e) {
            return e;
        }
    }

    /** The part of a value that lies on the paths, in its own shape; null if nothing does. */
    private static Object pruned(Object value, List<String> paths) {
        if (value instanceof List) {
            List<Object> kept = new ArrayList<>();
            ((List<?>) value).forEach(element -> kept.add(pruned(element, paths)));
            kept.removeIf(element -> element == null);
            return kept.isEmpty() ? null : kept;
        }
        if (value instanceof Map) {
            Map<String, Object> kept = new LinkedHashMap<>();
            ((Map<?, ?>) value).forEach((key, child) -> {
                String name = String.valueOf(key);
                List<String> rest = paths.stream()
                    .filter(path -> within(path, name))
                    .map(path -> path.substring(Math.min(name.length() + 1, path.length())))
                    .collect(Collectors.toList());
                Object part = rest.isEmpty() ? null : pruned(child, rest);
                if (part != null) {
                    kept.put(name, part);
                }
            });
            return kept.isEmpty() ? null : kept;
        }
        return paths.contains("") && (value instanceof String || value instanceof Number) ? value : null;
    }

    private static boolean within(String path, String parent) {
        return path.startsWith(parent) && (path.length() == parent.length() || path.charAt(parent.length()) == '.');
    }

    private List<String> paths(Map<String, Object> config, String option, String fallback) {
        Object given = config.containsKey(option) ? config.remove(option) : fallback;
        List<String> paths = new ArrayList<>();
        for (Object path : given instanceof List ? (List<?>) given : Collections.singleton(given)) {
            require(path instanceof String && !path.equals(""), option, "must be a field's path, or a list of them");
            paths.add((String) path);
        }
        return paths;
    }

    private void require(boolean holds, String option, String reason) {
        if (!holds) {
            throw ConfigurationUtils.newConfigurationException(getType(), getTag(), option, reason);
        }
    }
}
