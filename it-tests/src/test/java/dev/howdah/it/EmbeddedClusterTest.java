package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.sandbox.ClusterOptions;
import dev.howdah.sandbox.EmbeddedCluster;
import java.io.IOException;
import java.net.URI;
import java.util.Random;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedClusterTest {
  private static final Path FILE = new Path("/file");

  @Test
  void keepsItsFilesAndAddressThroughEveryKindOfRestart(@TempDir java.nio.file.Path temporary)
      throws IOException {
    var folder = temporary.resolve("a folder, oddly named");
    var options = ClusterOptions.DEFAULT.withWorkers(2).withYarn(false).withHowdah(false);
    byte[] bytes = new byte[100_000];
    new Random(1).nextBytes(bytes);
    URI address;

    try (EmbeddedCluster cluster = EmbeddedCluster.start(folder, options)) {
      address = cluster.hdfsUri();
      try (var out = cluster.fileSystem().create(FILE)) {
        out.write(bytes);
      }
      cluster.restartNameNode();
      cluster.restartDataNode(1);

      assertThat(cluster.fileSystem().getFileBlockLocations(FILE, 0, 1)[0].getHosts())
          .containsExactlyInAnyOrder("worker1", "worker2");
    }

    try (EmbeddedCluster cluster = EmbeddedCluster.start(folder, options);
        var in = cluster.fileSystem().open(FILE)) {
      assertThat(cluster.hdfsUri()).isEqualTo(address);
      assertThat(in.readAllBytes()).isEqualTo(bytes);
    }
  }
}
