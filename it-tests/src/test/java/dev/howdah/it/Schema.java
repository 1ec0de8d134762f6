package dev.howdah.it;

import dev.howdah.shaded.com.google.protobuf.Descriptors.Descriptor;
import dev.howdah.shaded.com.google.protobuf.Descriptors.EnumDescriptor;
import dev.howdah.shaded.com.google.protobuf.Descriptors.FieldDescriptor;
import dev.howdah.shaded.com.google.protobuf.Descriptors.FileDescriptor;
import dev.howdah.shaded.com.google.protobuf.Descriptors.MethodDescriptor;
import java.util.List;
import java.util.stream.Stream;

/** What the wire depends on in some proto files: a line for each method, field and enum value. */
final class Schema {
  private Schema() {}

  static List<String> of(FileDescriptor... files) {
    return Stream.of(files)
        .flatMap(
            file ->
                Stream.concat(
                    file.getServices().stream()
                        .flatMap(service -> service.getMethods().stream())
                        .map(Schema::line),
                    lines(file.getMessageTypes(), file.getEnumTypes())))
        .map(line -> line.replace("howdah.v1.", ""))
        .toList();
  }

  static String line(FieldDescriptor field) {
    var declared = field.toProto();
    return "%s = %d %s%s"
        .formatted(
            field.getFullName(),
            field.getNumber(),
            field.isRepeated() ? "repeated " : "",
            declared.hasTypeName() ? declared.getTypeName().substring(1) : field.getType())
        .replace("howdah.v1.", "");
  }

  private static String line(MethodDescriptor method) {
    return "%s(%s) %s"
        .formatted(
            method.getFullName(),
            method.getInputType().getFullName(),
            method.getOutputType().getFullName());
  }

  private static Stream<String> lines(List<Descriptor> messages, List<EnumDescriptor> enums) {
    return Stream.concat(
        messages.stream()
            .flatMap(
                message ->
                    Stream.concat(
                        message.getFields().stream().map(Schema::line),
                        lines(message.getNestedTypes(), message.getEnumTypes()))),
        enums.stream()
            .flatMap(type -> type.getValues().stream())
            .map(value -> value.getFullName() + " = " + value.getNumber()));
  }
}
