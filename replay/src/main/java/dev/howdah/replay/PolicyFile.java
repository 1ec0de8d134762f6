package dev.howdah.replay;

import dev.howdah.policy.Policy;
import dev.howdah.policy.document.InvalidPolicyException;
import dev.howdah.policy.document.PolicyDocument;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.stream.Collectors;

/** Reads a policy as a new install would take it. */
final class PolicyFile {
  private PolicyFile() {}

  static Policy read(Path file) throws IOException {
    try (InputStream in = new FileInputStream(file.toFile())) {
      return PolicyDocument.read(in.readNBytes(PolicyDocument.MAX_BYTES + 1), Policy.DEFAULT);
    } catch (InvalidPolicyException e) {
      String faults = e.faults().stream().map(Object::toString).collect(Collectors.joining("; "));
      throw new IOException(file + " is not a valid policy: " + faults, e);
    } catch (IOException e) {
      throw new IOException("cannot read the policy: " + e.getMessage(), e);
    }
  }
}
