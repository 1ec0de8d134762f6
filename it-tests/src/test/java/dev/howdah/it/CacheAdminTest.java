package dev.howdah.it;

import dev.howdah.sandbox.EmbeddedCluster;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/** Every verb of {@code hdfs cacheadmin}, against one real cluster with room for 8 blocks. */
class CacheAdminTest {
  @AutoClose private static EmbeddedCluster shared;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    shared =
        EmbeddedCluster.start(
            folder,
            Clusters.STEADY.withWorkers(2).withYarn(false).withDramBytes(NumberedFile.roomFor(4)));
  }

  @Nested
  class Seeing extends AdminSeeingCases {
    Seeing() {
      super(shared);
    }
  }

  @Nested
  class Paths extends AdminPathCases {
    Paths() {
      super(shared);
    }
  }

  @Nested
  class Policy extends AdminPolicyCases {
    Policy() {
      super(shared);
    }
  }

  @Nested
  class Measuring extends AdminMeasuringCases {
    Measuring() {
      super(shared);
    }
  }

  @Nested
  class Install extends AdminInstallCases {
    Install() {
      super(shared);
    }
  }
}
