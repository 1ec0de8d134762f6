package dev.howdah.bench.engines;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.jobs.SampleLog;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * One pass over a folder through WebHDFS, from outside the workers.
 *
 * @param networkBytes between workers, when the DataNode of a redirect reads from another
 */
record WebHdfsRun(HashCode result, long bytes, long networkBytes) {
  static final List<Engine.Input> INPUTS = List.of(new Engine.Input("WebHDFS", "webHdfs", "/web"));

  static void writeInputs(FileSystem files, Scale scale) throws IOException {
    for (int file = 0; file < scale.files(); file++) {
      SampleLog.write(files, pathOf(file), 1, file);
    }
  }

  static WebHdfsRun on(EmbeddedCluster cluster, Scale scale) throws IOException {
    long networkBefore = EngineRun.networkBytesSoFar(cluster);
    URI address = URI.create("webhdfs://" + cluster.httpUri().getAuthority());
    Hasher result = Hashing.sha256().newHasher();
    long bytes = 0;
    try (FileSystem web = FileSystem.newInstance(address, cluster.configuration())) {
      for (int file = 0; file < scale.files(); file++) {
        try (InputStream in = web.open(pathOf(file))) {
          byte[] all = in.readAllBytes();
          result.putBytes(all);
          bytes += all.length;
        }
      }
    }
    return new WebHdfsRun(
        result.hash(), bytes, EngineRun.networkBytesSoFar(cluster) - networkBefore);
  }

  private static Path pathOf(int file) {
    return new Path(INPUTS.get(0).folder(), "part-" + file);
  }
}
