package dev.howdah.bench.mix;

import dev.howdah.bench.hadoop.TaskClient;
import dev.howdah.bench.mix.DiskLedger.Source;
import dev.howdah.bench.mix.Workload.Reader;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.hdfs.DFSInputStream;
import org.apache.hadoop.io.IOUtils;

/** One task, which really reads its block, and waits in place of computing. */
record BlockRead(Source source, boolean remote) {
  private static final int PACKET_BYTES = Scale.BLOCK_BYTES / 2;
  private static final ThreadLocal<byte[]> PACKET =
      ThreadLocal.withInitial(() -> new byte[PACKET_BYTES]);

  static byte[] contents(int block) {
    byte[] bytes = new byte[Scale.BLOCK_BYTES];
    Arrays.fill(bytes, (byte) block);
    return bytes;
  }

  /**
   * The task runs on {@code host}, and is sent to {@code firstHost} unless a tier has the block.
   */
  static BlockRead run(
      TaskClient client,
      Reader reader,
      int block,
      String host,
      String firstHost,
      Timeline timeline,
      DiskLedger ledger)
      throws IOException {
    String file = reader.input().file();
    try (DFSInputStream in = client.openOn(firstHost, file, (long) block * Scale.BLOCK_BYTES)) {
      readPacket(in, block);
      Source source = ledger.take(client.getClientName(), in.getCurrentBlock().getBlockId());
      boolean remote = !in.getCurrentDatanode().getHostName().equals(host);
      // Between the packets, so that a DataNode with small buffers sees a read that is as long as
      // the task.
      timeline.sleepUntil(
          timeline.nowNanos() + reader.program().waitNanos + (remote ? Scale.NETWORK_NANOS : 0));
      readPacket(in, block);
      return new BlockRead(source, remote);
    }
  }

  private static void readPacket(DFSInputStream in, int block) throws IOException {
    byte[] packet = PACKET.get();
    IOUtils.readFully(in, packet, 0, PACKET_BYTES);
    if (packet[0] != (byte) block || packet[PACKET_BYTES - 1] != (byte) block) {
      throw new IOException("block " + block + " came with another block's bytes");
    }
  }
}
