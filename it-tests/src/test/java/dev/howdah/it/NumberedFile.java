package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A file whose bytes follow from its name and version, so that any reader can check them. */
record NumberedFile(String name, int version, int blocks) {
  static final int BLOCK_BYTES = 256 << 10;

  /** A tier of this size has room for that many blocks, with their checksums, and no more. */
  static long roomFor(int blocks) {
    return (long) blocks * BLOCK_BYTES + BLOCK_BYTES * 3 / 4;
  }

  Path path() {
    return new Path(name);
  }

  long bytes() {
    return (long) blocks * BLOCK_BYTES;
  }

  NumberedFile writeTo(FileSystem files) throws IOException {
    try (var out =
        files.create(path(), true, 4096, files.getDefaultReplication(path()), BLOCK_BYTES)) {
      out.write(content());
    }
    return this;
  }

  void readAndCheck(FileSystem files) throws IOException {
    try (var in = files.open(path())) {
      assertThat(Arrays.mismatch(in.readAllBytes(), content()))
          .as("first wrong byte")
          .isEqualTo(-1);
    }
  }

  /** For each block that is cached, its cached host. */
  List<String> cachedHosts(FileSystem files) throws IOException {
    List<String> hosts = new ArrayList<>();
    for (BlockLocation block : files.getFileBlockLocations(path(), 0, bytes())) {
      hosts.addAll(List.of(block.getCachedHosts()));
    }
    return hosts;
  }

  private byte[] content() {
    byte[] content = new byte[blocks * BLOCK_BYTES];
    new Random(31L * name.hashCode() + version).nextBytes(content);
    return content;
  }
}
