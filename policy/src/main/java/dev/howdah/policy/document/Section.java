package dev.howdah.policy.document;

import dev.howdah.policy.Spelling;
import dev.howdah.policy.document.InvalidPolicyException.Fault;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * One mapping of a document, read field by field. A fault is noted and reading goes on with the
 * default, so that a user learns of all faults at once. A key that nothing asked for is a fault.
 */
final class Section {
  static final int MAX_LIST_LENGTH = 1000;

  private static final int MAX_FAULTS = 20;
  private static final int MAX_QUOTED_LENGTH = 200;
  private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

  private final String path;
  private final @Nullable Node node;
  private final List<Fault> faults;
  private final boolean strict;
  private final Map<String, NodeTuple> entries = new LinkedHashMap<>();
  private final Set<String> asked = new LinkedHashSet<>();

  private Section(String path, @Nullable Node node, List<Fault> faults, boolean strict) {
    this.strict = strict;
    this.path = path;
    this.node = node;
    this.faults = faults;
    if (node instanceof MappingNode mapping) {
      mapping.getValue().forEach(this::enter);
    } else if (node != null && !isNull(node)) {
      fault(path, node, "must be a mapping of keys to values, such as \"key: value\"");
    }
  }

  static <T> T read(Node root, boolean unknownKeysAreFaults, Function<Section, T> reader)
      throws InvalidPolicyException {
    List<Fault> faults = new ArrayList<>();
    T value = new Section("", root, faults, unknownKeysAreFaults).readWith(reader);
    if (!faults.isEmpty()) {
      throw new InvalidPolicyException(faults);
    }
    return value;
  }

  /** A single value. The parser throws {@link IllegalArgumentException} to say what it wants. */
  <T> Optional<T> value(String key, Function<String, T> parser) {
    return parse(field(key), ask(key), parser);
  }

  private <T> Optional<T> parse(String field, @Nullable Node value, Function<String, T> parser) {
    if (value instanceof ScalarNode scalar) {
      try {
        return Optional.of(parser.apply(scalar.getValue()));
      } catch (IllegalArgumentException e) {
        fault(field, value, String.valueOf(e.getMessage()));
      }
    } else if (value != null) {
      fault(field, value, "must be a single value, not a list or a mapping");
    }
    return Optional.empty();
  }

  <T> T section(String key, Function<Section, T> reader) {
    return new Section(field(key), ask(key), faults, strict).readWith(reader);
  }

  /** A list of mappings; empty if the key is left out. */
  <T> Optional<List<T>> list(String key, Function<Section, T> reader) {
    Node value = ask(key);
    if (value instanceof SequenceNode list && list.getValue().size() <= MAX_LIST_LENGTH) {
      List<T> items = new ArrayList<>();
      for (Node item : list.getValue()) {
        String itemPath = field(key) + "[" + items.size() + "]";
        items.add(new Section(itemPath, item, faults, strict).readWith(reader));
      }
      return Optional.of(items);
    }
    if (value != null) {
      String wanted = "must be a list of at most " + MAX_LIST_LENGTH + " items";
      fault(field(key), value, wanted + ", each starting with \"- \"");
    }
    return Optional.empty();
  }

  /** A list of single values. */
  <T> List<T> values(String key, Function<String, T> parser) {
    Node value = ask(key);
    List<T> items = new ArrayList<>();
    if (value instanceof SequenceNode list && list.getValue().size() <= MAX_LIST_LENGTH) {
      for (int i = 0; i < list.getValue().size(); i++) {
        parse(field(key) + "[" + i + "]", list.getValue().get(i), parser).ifPresent(items::add);
      }
    } else if (value != null) {
      fault(
          field(key),
          value,
          "must be a list of at most " + MAX_LIST_LENGTH + " values, as in [one, two]");
    }
    return items;
  }

  /** Notes a fault of a key that is there, unless it has one already. */
  void refuse(String key, String message) {
    NodeTuple entry = entries.get(key);
    if (entry != null && faults.stream().noneMatch(fault -> fault.field().equals(field(key)))) {
      fault(field(key), entry.getKeyNode(), message);
    }
  }

  boolean has(String key) {
    return entries.containsKey(key);
  }

  /** Notes a fault unless one of these keys has a value. */
  void requireAny(String... keys) {
    if (List.of(keys).stream().map(entries::get).allMatch(this::isBlank)) {
      String field = keys.length == 1 ? field(keys[0]) : path;
      fault(field, node, "needs a value for " + String.join(" or ", keys));
    }
  }

  private boolean isBlank(@Nullable NodeTuple entry) {
    return entry == null || isNull(entry.getValueNode());
  }

  private <T> T readWith(Function<Section, T> reader) {
    T value = reader.apply(this);
    entries.forEach(
        (key, entry) -> {
          if (strict && !asked.contains(key)) {
            String remedy =
                Spelling.nearest(key, asked)
                    .map(meant -> "did you mean " + meant + "?")
                    .orElse("the keys here are " + String.join(", ", asked));
            fault(field(key), entry.getKeyNode(), "is not a known key; " + remedy);
          }
        });
    return value;
  }

  private void enter(NodeTuple entry) {
    if (entry.getKeyNode() instanceof ScalarNode key) {
      NodeTuple earlier = entries.putIfAbsent(key.getValue(), entry);
      if (earlier != null) {
        int line = Syntax.line(earlier.getKeyNode().getStartMark());
        fault(field(key.getValue()), key, "is also given on line " + line + "; keep one");
      }
    } else {
      fault(path, entry.getKeyNode(), "has a key that is not a word");
    }
  }

  private @Nullable Node ask(String key) {
    asked.add(key);
    NodeTuple entry = entries.get(key);
    return entry == null || isNull(entry.getValueNode()) ? null : entry.getValueNode();
  }

  private String field(String key) {
    return path.isEmpty() ? key : path + "." + key;
  }

  private void fault(String field, @Nullable Node at, String message) {
    if (faults.size() < MAX_FAULTS) {
      int line = at == null ? 0 : Syntax.line(at.getStartMark());
      faults.add(new Fault(shorten(field), line, shorten(message)));
    }
  }

  private static String shorten(String text) {
    int half = MAX_QUOTED_LENGTH / 2;
    return text.length() <= MAX_QUOTED_LENGTH
        ? text
        : text.substring(0, half) + "..." + text.substring(text.length() - half);
  }

  private static boolean isNull(Node node) {
    return node instanceof ScalarNode scalar
        && scalar.isPlain()
        && NULLS.contains(scalar.getValue());
  }
}
