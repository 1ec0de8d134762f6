package dev.howdah.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.proto.Access;
import dev.howdah.proto.Mode;
import dev.howdah.proto.Tier;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.client.CreateEncryptionZoneFlag;
import org.apache.hadoop.hdfs.client.HdfsAdmin;
import org.apache.hadoop.hdfs.protocol.LocatedStripedBlock;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Erasure coding and encryption zones, on one DataNode with the agent and two stock ones. */
class CodedFilesTest {
  private static final String POLICY = "XOR-2-1-1024k";

  @TempDir static Path base;

  private static ScriptedCoordinator coordinator;
  private static MiniDFSCluster mini;
  private static DistributedFileSystem hdfs;

  @BeforeAll
  static void start() throws Exception {
    coordinator = new ScriptedCoordinator();
    Configuration site = Cluster.site(coordinator.port(), List.of(base.resolve("dram")));
    site.set("hadoop.security.key.provider.path", "jceks://file" + base.resolve("keys.jks"));
    site.setBoolean("dfs.namenode.redundancy.considerLoad", false);
    mini = new MiniDFSCluster.Builder(site, base.resolve("dfs").toFile()).build();
    hdfs = mini.getFileSystem();
    coordinator.pool = mini.getNamesystem().getBlockPoolId();
    coordinator.lead(Mode.MODE_ACTIVE);

    KeyProvider keys = mini.getNamesystem().getProvider();
    hdfs.getClient().setKeyProvider(keys);
    keys.createKey("key", KeyProvider.options(site).setBitLength(128));
    Configuration stock = new Configuration(site);
    stock.unset("dfs.datanode.fsdataset.factory");
    mini.startDataNodes(stock, 2, true, null, null);
    mini.waitActive();
  }

  @AfterAll
  static void stop() {
    assertThat(mini.getNamesystem().getCorruptReplicaBlocks()).isZero();
    mini.shutdown();
    coordinator.close();
  }

  @Test
  void encryptedFileIsCachedAsItsCiphertext() throws Exception {
    org.apache.hadoop.fs.Path zone = new org.apache.hadoop.fs.Path("/zone");
    hdfs.mkdirs(zone);
    new HdfsAdmin(hdfs.getUri(), hdfs.getConf())
        .createEncryptionZone(zone, "key", EnumSet.of(CreateEncryptionZoneFlag.NO_TRASH));
    TestFile file = null;
    for (int i = 0;
        file == null || !isOurs(file.blocks().get(0).getLocations()[0].getXferPort());
        i++) {
      file = new TestFile(hdfs, "zone/secret-" + i).overwrite(200_001);
    }
    coordinator.fill(file.blockIds());
    coordinator.forgetHistory();

    file.verify();
    file.verifyRange(70_001, 999);
    assertThat(coordinator.awaitAccesses(2)).allMatch(each -> each.getTier() == Tier.TIER_DRAM);
    String name = "blk_" + file.blockId();
    try (Stream<Path> files = Files.walk(base.resolve("dram"))) {
      Path copy = files.filter(each -> each.toString().contains(name)).findAny().orElseThrow();
      assertThat(Files.readString(copy, StandardCharsets.ISO_8859_1))
          .doesNotContain(new String(file.expected(1000, 16), StandardCharsets.ISO_8859_1));
    }
  }

  @Test
  void cellsOfAnErasureCodedFileAreCachedUnderTheirInternalBlock() throws Exception {
    org.apache.hadoop.fs.Path folder = new org.apache.hadoop.fs.Path("/striped");
    hdfs.mkdirs(folder);
    hdfs.enableErasureCodingPolicy(POLICY);
    hdfs.setErasureCodingPolicy(folder, POLICY);
    TestFile file = null;
    for (int i = 0; file == null || ourIndex(file) > 1; i++) { // The third is parity.
      file = new TestFile(hdfs, "striped/file-" + i).overwrite(3 * Cluster.MIB + 12_345);
    }
    long internalId = file.blockId() + ourIndex(file);
    coordinator.forgetHistory();
    file.verify();
    Access miss = coordinator.awaitAccesses(1).get(0);
    assertThat(miss.getBlockId()).isEqualTo(internalId).isNegative();

    coordinator.fill(List.of(internalId));
    coordinator.forgetHistory();
    file.verify();
    file.verifyRange(Cluster.MIB - 1000, 2000);
    assertThat(coordinator.awaitAccesses(2)).allMatch(each -> each.getTier() == Tier.TIER_DRAM);
  }

  private static int ourIndex(TestFile file) throws IOException {
    LocatedStripedBlock group = (LocatedStripedBlock) file.blocks().get(0);
    for (int i = 0; i < group.getLocations().length; i++) {
      if (isOurs(group.getLocations()[i].getXferPort())) {
        return group.getBlockIndices()[i];
      }
    }
    return Integer.MAX_VALUE;
  }

  private static boolean isOurs(int port) {
    return port == mini.getDataNodes().get(0).getXferPort();
  }
}
