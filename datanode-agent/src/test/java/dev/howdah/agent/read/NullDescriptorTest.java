package dev.howdah.agent.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.FileDescriptor;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class NullDescriptorTest {
  @Test
  void descriptorsAreReusedAndThenClosedButNeverUnderAReader() throws IOException {
    NullDescriptor stalled = NullDescriptor.borrow();
    Set<FileDescriptor> seen = new HashSet<>();
    for (int read = 0; read < 3200; read++) {
      NullDescriptor borrowed = NullDescriptor.borrow();
      assertThat(borrowed.descriptor().valid()).isTrue();
      seen.add(borrowed.descriptor());
      borrowed.giveBack();
    }

    assertThat(seen).hasSizeBetween(200, 264).doesNotContain(stalled.descriptor());
    assertThat(seen).filteredOn(FileDescriptor::valid).hasSizeLessThanOrEqualTo(64);
    assertThat(stalled.descriptor().valid()).isTrue();
    stalled.giveBack();
  }
}
