package dev.howdah.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.howdah.proto.Access;
import dev.howdah.proto.AgentCommand;
import dev.howdah.proto.Change;
import dev.howdah.proto.Contents;
import dev.howdah.proto.Copy;
import dev.howdah.proto.Fill;
import dev.howdah.proto.Loss;
import dev.howdah.proto.Orders;
import dev.howdah.proto.Report;
import dev.howdah.proto.SchedulerCommand;
import dev.howdah.proto.Steered;
import dev.howdah.proto.Tier;
import dev.howdah.proto.TierStatus;
import dev.howdah.shaded.com.google.protobuf.ByteString;
import dev.howdah.shaded.com.google.protobuf.Message;
import dev.howdah.shaded.com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** How the neighbouring releases speak. The earlier was published; the later is made up. */
final class Releases {
  /** The number of a field, and the value of each enum, that only the later release knows. */
  static final int NEW = 999;

  /** No file has it. */
  static final long BLOCK_IN_NEW_TIER = 7;

  private static final UnknownFieldSet NEW_FIELDS =
      UnknownFieldSet.newBuilder()
          .addField(NEW, UnknownFieldSet.Field.newBuilder().addVarint(1).build())
          .addField(
              NEW + 1,
              UnknownFieldSet.Field.newBuilder()
                  .addLengthDelimited(ByteString.copyFromUtf8("a nested message"))
                  .build())
          .build();

  private Releases() {}

  /** The lines of {@link Schema} that any release has published. */
  static List<String> publishedSchema() throws IOException {
    return sections().stream().flatMap(List::stream).toList();
  }

  /** What each release added, the oldest first. */
  private static List<List<String>> sections() throws IOException {
    try (InputStream in = Releases.class.getResourceAsStream("published-schema.txt")) {
      return Pattern.compile("(?m)^#.*\n")
          .splitAsStream(new String(in.readAllBytes(), UTF_8))
          .map(section -> section.lines().toList())
          .toList();
    }
  }

  /** The release before the last, which leaves out every field that has been added since. */
  static Interpreter.Dialect earlier() throws IOException {
    List<List<String>> sections = sections();
    List<String> known =
        sections.stream().limit(sections.size() - 1).flatMap(List::stream).toList();
    return original ->
        List.of(
            everywhere(
                original,
                part ->
                    part.getDescriptorForType().getFields().stream()
                        .filter(field -> !known.contains(Schema.line(field)))
                        .forEach(part::clearField)));
  }

  /** Has new fields in every message, a new kind of message after each, and a new tier. */
  static Interpreter.Dialect later() {
    return original ->
        List.of(
            everywhere(original, Releases::addNovelties),
            everywhere(withNoKnownBody(original), Releases::addNovelties));
  }

  private static Message withNoKnownBody(Message original) {
    if (original instanceof AgentCommand command) {
      return command.toBuilder().clearBody().build();
    }
    if (original instanceof SchedulerCommand command) {
      Steered ofNewKind = Steered.newBuilder().setValidMillis(60_000).build();
      return command.toBuilder().clearSettings().clearSteered().addSteered(ofNewKind).build();
    }
    return original.getDefaultInstanceForType();
  }

  private static void addNovelties(Message.Builder part) {
    part.setUnknownFields(NEW_FIELDS);
    var tier = TierStatus.newBuilder().setTierValue(NEW).setCapacityBytes(1 << 30);
    var copy =
        Copy.newBuilder().setTierValue(NEW).setBlockId(BLOCK_IN_NEW_TIER).setChargeBytes(4096);
    var loss = Loss.newBuilder().setReasonValue(NEW).setBlockId(BLOCK_IN_NEW_TIER);
    if (part instanceof Contents.Builder contents) {
      contents.addTiers(tier).addCopies(copy);
    } else if (part instanceof Report.Builder report) {
      report
          .addTiers(tier)
          .addChanges(Change.newBuilder().setUnknownFields(NEW_FIELDS))
          .addChanges(Change.newBuilder().setFillFailed(loss))
          .addChanges(Change.newBuilder().setRemoved(loss))
          .addChanges(Change.newBuilder().setFilled(copy));
    } else if (part instanceof Access.Builder access && access.getTier() != Tier.TIER_NONE) {
      access.setTierValue(NEW);
    } else if (part instanceof Orders.Builder orders) {
      orders.addFill(Fill.newBuilder().setTierValue(NEW).setBlockId(BLOCK_IN_NEW_TIER + 1));
    }
  }

  /** Edits a message and all that are in it. */
  private static Message everywhere(Message message, Consumer<Message.Builder> edit) {
    Message.Builder builder = message.toBuilder();
    message
        .getAllFields()
        .forEach(
            (field, value) -> {
              if (value instanceof Message inner) {
                builder.setField(field, everywhere(inner, edit));
              } else if (value instanceof List<?> items) {
                builder.setField(
                    field,
                    items.stream()
                        .map(item -> item instanceof Message each ? everywhere(each, edit) : item)
                        .toList());
              }
            });
    edit.accept(builder);
    return builder.build();
  }
}
