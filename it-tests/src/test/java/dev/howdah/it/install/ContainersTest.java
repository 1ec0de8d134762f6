package dev.howdah.it.install;

import static dev.howdah.it.install.ContainerCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.howdah.it.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The life of an install, by the steps of docs/install.md, with each host in a container. {@code
 * -Dhowdah.hadoop=3.4.2/11,3.5.0/17} picks the pairings. The logs are left in target/containers.
 */
class ContainersTest {
  static final int FILES = 6;
  private static final int LINES = 20_000;
  private static final int FILE_BYTES = LINES * "file0 line 000000\n".length();
  private static final String TIER_FOLDER = "/dev/shm/howdah-dram";

  /** It waits for the cache for longer than the default does, since the machine may be slow. */
  static final String POLICY =
      """
      mode: active
      scheduling: {cacheSkips: 500, dataSkips: 1000, maxWait: 30s}
      """;

  @TempDir Path folder;
  @TempDir Path scratch;
  private ContainerCluster cluster;
  private Machine operator;

  static Stream<Pairing> pairings() {
    return Pairing.chosenOrJava8(ContainersTest.class);
  }

  @ParameterizedTest
  @MethodSource("pairings")
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void installCachesSurvivesKillsAndLeavesNothing(Pairing pairing) throws Exception {
    Path logs = Project.ROOT.resolve("it-tests/target/containers/" + pairing);
    try (var started = new ContainerCluster(pairing, folder, scratch, logs)) {
      cluster = started;
      operator = cluster.resourceManager;
      startAsStock();
      assertThat(
              cluster
                  .askNameNode("GET", "/jmx?qry=java.lang:type=Runtime")
                  .findValuesAsText("SpecVersion"))
          .containsExactly(pairing.specification());
      install();
      cacheEachFileOnOneWorker();
      eachMapHitsOnItsOwnDataNode();
      Machine dead = jobSurvivesThreeKills();
      remove(dead);
      nothingIsLeft();
      awaitRightOutput("stock", submit("stock", "/input/file0", 1), 1, 1);
    }
  }

  static void handOut(Path handouts) throws IOException {
    Files.copy(Archive.FILE, handouts.resolve("archive.tar.gz"));
    Files.writeString(handouts.resolve("policy.yaml"), POLICY);
    Path input = Files.createDirectory(handouts.resolve("input"));
    for (int file = 0; file < FILES; file++) {
      Files.writeString(input.resolve("file" + file), content(file));
    }
  }

  private void startAsStock() throws IOException {
    handOut(cluster.handouts());
    Java8Jar.write(DigestJob.class, cluster.handouts().resolve("job.jar"), scratch);
    cluster.startMachines();
    cluster.configure(Map.of());
    cluster.formatAndStartDaemons();
    operator.run("hdfs dfs -put /mnt/input /input; cp -r /etc/hadoop /etc/old-settings");
  }

  private void install() throws Exception {
    for (Machine host : cluster.hosts()) {
      host.run(
          """
          tar -xzf /mnt/archive.tar.gz -C /opt
          ln -s /opt/howdah-* /opt/howdah
          mkdir -p /etc/hadoop/shellprofile.d
          ln -s /opt/howdah/shellprofile.d/howdah.sh /etc/hadoop/shellprofile.d
          """);
    }
    cluster.configure(sampleKeys(Archive.unpackInto(scratch)));

    passPreflight(cluster.standby(), "namenode");
    cluster.standby().run("hdfs --daemon stop namenode");
    cluster.startStandby(3);
    cluster.restartActive(3);
    passPreflight(cluster.workers.get(0), "datanode");
    cluster.workers.forEach(worker -> worker.restart("hdfs", "datanode"));
    passPreflight(cluster.resourceManager, "resourcemanager");
    cluster.resourceManager.restart("yarn", "resourcemanager");
    cluster.awaitNodeManagers(3);

    eventually(
        "every agent and the scheduler",
        () -> {
          JsonNode status = status();
          assertThat(status.get("nodes")).hasSize(3);
          assertThat(status.get("schedulers").asInt()).isOne();
          assertThat(status.get("mode").asText()).isEqualTo("observe");
        });
    assertThat(operator.run("hdfs cacheadmin -doctor")).contains("3, for 3 live DataNodes");
    jobFromAClientWithOldSettingsRuns();
    operator.run("hdfs cacheadmin -setPolicy /mnt/policy.yaml");
    eventually("the new mode", () -> assertThat(status().get("mode").asText()).isEqualTo("active"));
  }

  /** Its master reads the hook's key on a worker, and has no jar of Howdah's. */
  private void jobFromAClientWithOldSettingsRuns() throws IOException {
    String id =
        operator.run("HADOOP_CONF_DIR=/etc/old-settings " + jobCommand("old", "/input/file0", 1));
    awaitRightOutput("old", id, 1, 1);
  }

  /** The preflight must tell by itself which daemon the host runs. */
  private static void passPreflight(Machine host, String daemon) throws IOException {
    JsonNode result =
        new ObjectMapper().readTree(host.run("hdfs cacheadmin -doctor -preflight -json"));
    assertThat(result.get("daemons")).extracting(JsonNode::asText).containsExactly(daemon);
  }

  /** The archive's own samples, with the changes that their comments ask for. */
  static Map<String, Map<String, String>> sampleKeys(Path archive) {
    Map<String, Map<String, String>> keys = new HashMap<>();
    for (String name : ContainerCluster.SITE_FILES) {
      Configuration sample = new Configuration(false);
      sample.addResource(
          new org.apache.hadoop.fs.Path(archive.resolve("site-files/" + name + ".xml").toUri()));
      Map<String, String> unexpanded = new HashMap<>();
      sample.forEach(key -> unexpanded.put(key.getKey(), key.getValue()));
      keys.put(name, unexpanded);
    }
    keys.get("core-site").remove("howdah.zookeeper.quorum");
    keys.get("hdfs-site").put("howdah.tier.dram.capacity", "16m");
    // A host may page out resident copies while their DataNode restarts.
    keys.get("hdfs-site").put("howdah.tier.dram.kind", "copied");
    keys.get("hdfs-site").put("howdah.tier.dram.dirs", TIER_FOLDER);
    return keys;
  }

  /** Every worker has a replica of every file, so only the cache tells them apart. */
  private void cacheEachFileOnOneWorker() {
    eventually(
        "three replicas of each file",
        () -> {
          String target = "/webhdfs/v1/input/file%d?op=GET_BLOCK_LOCATIONS";
          for (int file = 0; file < FILES; file++) {
            assertThat(cluster.askNameNode("GET", target.formatted(file)).findValue("locations"))
                .hasSize(3);
          }
        });
    for (int file = 0; file < FILES; file++) {
      assertThat(cluster.read(cacheOf(file), "/input/file" + file)).isEqualTo(content(file));
    }
    awaitAllCached();
  }

  private void eachMapHitsOnItsOwnDataNode() throws IOException {
    Map<String, Long> before = hitBytes();

    awaitRightOutput("warm", submit("warm", "/input", 1), FILES, 1);

    assertThat(passes("warm", 0))
        .containsExactlyElementsOf(
            IntStream.range(0, FILES)
                .mapToObj(file -> "file" + file + "," + cacheOf(file).name() + "," + FILE_BYTES)
                .toList());
    awaitHitsOfOnePassSince(before);
  }

  /** Every map reads its file again after each kill. Returns the worker that is dead. */
  private Machine jobSurvivesThreeKills() throws IOException {
    String id = submit("killed", "/input", 4);
    awaitPass(0);

    cluster.active().kill("namenode");
    cluster.activate(cluster.standby());
    awaitAllCached();
    Map<String, Long> before = hitBytes();
    openGate(1);
    awaitPass(1);
    awaitHitsOfOnePassSince(before);

    cluster.zooKeeper.kill("ZooKeeperServerMain");
    before = hitBytes();
    openGate(2);
    awaitPass(2);
    awaitHitsOfOnePassSince(before);

    String master = cluster.askYarn("apps/" + id).at("/app/amHostHttpAddress").asText();
    Machine victim = cluster.workers.get(master.startsWith("worker1") ? 1 : 0);
    assertThat(passes("killed", 2)).anyMatch(map -> map.contains(victim.name()));
    victim.kill("nodemanager");
    victim.kill("datanode");
    victim.run(
        "for id in $(find /data -name '*.pid' -exec cat {} +); do kill -KILL -- -$id || true; done");
    openGate(3);

    awaitRightOutput("killed", id, FILES, 4);
    assertThat(passes("killed", 3)).noneMatch(map -> map.contains(victim.name()));
    return victim;
  }

  /** The dead worker stays down, so its copies are there for the purge to find. */
  private void remove(Machine dead) throws IOException {
    cluster.startZooKeeper();
    eventually(
        "the store",
        () -> assertThat(status().has("policyProblem")).as("a problem with it").isFalse());
    operator.run("hdfs cacheadmin -setMode disabled");
    cluster.configure(Map.of("hdfs-site", Map.of("howdah.tier.dram.dirs", TIER_FOLDER)));
    cluster.resourceManager.restart("yarn", "resourcemanager");
    for (Machine worker : cluster.workers) {
      if (!worker.equals(dead)) {
        worker.restart("hdfs", "datanode");
      }
    }
    cluster.startStandby(2);
    assertThat(cluster.standby().attempt("hdfs cacheadmin -purge -force").getStderr())
        .contains("still runs", cluster.active().name());
    cluster.restartActive(2);
    cluster.awaitNodeManagers(2);

    assertThat(dead.run("find /dev/shm -name '*.copy'")).isNotEmpty();
    assertThat(znodes()).contains("howdah");
    for (Machine host : cluster.hosts()) {
      if (!host.equals(operator)) {
        host.run("echo yes | hdfs cacheadmin -purge");
      }
      host.run("rm -r /etc/hadoop/shellprofile.d/howdah.sh /opt/howdah /opt/howdah-*");
    }
    cluster.configure(Map.of());
  }

  private void nothingIsLeft() {
    for (Machine machine : cluster.machines) {
      assertThat(machine.run("find /data /dev/shm /etc/hadoop /opt /root /tmp -iname '*howdah*'"))
          .as(machine.name())
          .isEmpty();
    }
    assertThat(znodes()).isEqualTo("[zookeeper]");
  }

  private String znodes() {
    String output =
        cluster.zooKeeper.run("hadoop org.apache.zookeeper.ZooKeeperMain -server zookeeper ls /");
    return output.lines().filter(line -> line.startsWith("[")).findFirst().orElse(output);
  }

  private String submit(String name, String input, int passes) {
    return operator.run(jobCommand(name, input, passes));
  }

  private static String jobCommand(String name, String input, int passes) {
    return "yarn jar /mnt/job.jar %s %s %s %d"
        .formatted(DigestJob.class.getName(), name, input, passes);
  }

  private void awaitRightOutput(String name, String id, int files, int passes) throws IOException {
    eventually(
        "the end of job " + name,
        () ->
            assertThat(cluster.askYarn("apps/" + id).at("/app/finalStatus").asText())
                .isNotEqualTo("UNDEFINED"));
    JsonNode application = cluster.askYarn("apps/" + id).get("app");
    assertThat(application.get("finalStatus").asText())
        .as(application.toString())
        .isEqualTo("SUCCEEDED");
    List<String> expected = new ArrayList<>();
    for (int file = 0; file < files; file++) {
      String line = "file" + file + "\t" + DigestUtils.sha256Hex(content(file));
      expected.addAll(Collections.nCopies(passes, line));
    }
    // The last worker is never the one that is killed.
    assertThat(cluster.read(cluster.workers.get(2), "/" + name + "/output/part-r-00000").lines())
        .containsExactlyElementsOf(expected);
  }

  private void openGate(int pass) throws IOException {
    cluster.askNameNode("PUT", "/webhdfs/v1/killed/gates/" + pass + "?op=MKDIRS&user.name=root");
  }

  private void awaitPass(int pass) {
    eventually("pass " + pass, () -> assertThat(passes("killed", pass)).hasSize(FILES));
  }

  private List<String> passes(String name, int pass) throws IOException {
    return cluster
        .askNameNode("GET", "/webhdfs/v1/" + name + "/passes/" + pass + "?op=LISTSTATUS")
        .findValuesAsText("pathSuffix");
  }

  private void awaitAllCached() {
    eventually(
        "a copy of each file",
        () ->
            assertThat(
                    cluster
                        .askNameNode("GET", "/howdah/v1/explain?path=/input")
                        .get("cachedBlocks"))
                .hasToString(Integer.toString(FILES)));
  }

  private void awaitHitsOfOnePassSince(Map<String, Long> before) {
    eventually(
        "each worker's hits",
        () ->
            assertThat(hitBytes())
                .hasSize(3)
                .allSatisfy(
                    (host, bytes) ->
                        assertThat(bytes - before.get(host))
                            .isGreaterThanOrEqualTo(FILES / 3L * FILE_BYTES)));
  }

  private Map<String, Long> hitBytes() throws IOException {
    Map<String, Long> bytes = new TreeMap<>();
    status()
        .get("nodes")
        .forEach(node -> bytes.put(node.get("host").asText(), node.get("hitBytes").asLong()));
    return bytes;
  }

  private JsonNode status() throws IOException {
    return cluster.askNameNode("GET", "/howdah/v1/status");
  }

  private Machine cacheOf(int file) {
    return cluster.workers.get(file % 3);
  }

  private static String content(int file) {
    return IntStream.range(0, LINES)
        .mapToObj(line -> "file%d line %06d\n".formatted(file, line))
        .collect(Collectors.joining());
  }
}
