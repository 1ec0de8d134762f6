package dev.howdah.policy.document;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;

/** Turns a YAML or JSON document into a tree that knows its lines, within the stated limits. */
final class Syntax {
  private static final int MAX_DEPTH = 8;
  private static final LoadSettings SETTINGS = LoadSettings.builder().setLabel("policy").build();

  private Syntax() {}

  /** Empty if the document has only blanks and comments. */
  static Optional<Node> parse(byte[] document) throws InvalidPolicyException {
    if (document.length > PolicyDocument.MAX_BYTES) {
      throw new InvalidPolicyException(
          0, "the policy is larger than " + PolicyDocument.MAX_BYTES / 1024 + " KiB");
    }
    StringWriter decoded = new StringWriter();
    try {
      new YamlUnicodeReader(new ByteArrayInputStream(document)).transferTo(decoded);
    } catch (IOException e) {
      throw new InvalidPolicyException(0, "the policy is not Unicode text; save it as UTF-8");
    }
    String text = decoded.toString();
    if (text.stripLeading().startsWith("{")) {
      text = text.replace('\t', ' '); // JSON may be indented with tabs, though YAML may not.
    }
    try {
      refuseDepthAndAliases(text);
      return new Compose(SETTINGS).composeString(text);
    } catch (MarkedYamlEngineException e) {
      String context = e.getContext() == null ? "" : " (" + e.getContext() + ")";
      throw new InvalidPolicyException(
          line(e.getProblemMark()),
          "not valid YAML or JSON: " + e.getProblem() + context + likelyCause(text));
    } catch (YamlEngineException e) {
      throw new InvalidPolicyException(0, "not valid YAML or JSON: " + e.getMessage());
    }
  }

  static int line(Optional<Mark> mark) {
    return mark.map(at -> at.getLine() + 1).orElse(0);
  }

  /** The parser notices these only some way after them. */
  private static String likelyCause(String text) {
    List<String> lines = text.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).indexOf('\u00a0') >= 0) {
        return "; line " + (i + 1) + " has a non-breaking space, so type a plain one";
      } else if (lines.get(i).stripLeading().startsWith("//")) {
        return "; line " + (i + 1) + " starts with //, but a comment starts with #";
      }
    }
    return "";
  }

  /** The parser streams, so this stops at the first excess; building the tree would recurse. */
  private static void refuseDepthAndAliases(String text) throws InvalidPolicyException {
    int depth = 0;
    for (Event event : new Parse(SETTINGS).parseString(text)) {
      switch (event.getEventId()) {
        case MappingStart, SequenceStart -> depth++;
        case MappingEnd, SequenceEnd -> depth--;
        case Alias ->
            throw new InvalidPolicyException(
                line(event.getStartMark()),
                "aliases are not allowed; put quotes around a pattern that starts with *");
        default -> {}
      }
      if (depth > MAX_DEPTH) {
        throw new InvalidPolicyException(
            line(event.getStartMark()), "nested more than " + MAX_DEPTH + " deep");
      }
    }
  }
}
