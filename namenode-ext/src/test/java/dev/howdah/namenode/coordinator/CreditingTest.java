package dev.howdah.namenode.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.api.ApplicationFacts;
import dev.howdah.namenode.applications.Viewer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whose a read is, with the client names and caller contexts that Spark and Tez really have. */
class CreditingTest {
  private static final String EXECUTOR = "DFSClient_NONMAPREDUCE_-1204386_38";
  private static final String OTHER_EXECUTOR = "DFSClient_NONMAPREDUCE_99021_38";

  private final FakeCluster cluster = new FakeCluster(100, 100);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SPARK_TASK_application_1700000000000_0001_JId_0_SId_0_0_TId_3_0 | DFSClient_NONMAPREDUCE_7_38
          SPARK_TASK_application_1700000000000_0001_1_JId_0_SId_0_0_TId_3_0 | DFSClient_attempt_202612251741017764303466409271_0000_m_000000_0_-7_38
          clientIp:10.0.0.1,SPARK_CLIENT_application_1700000000000_0001,clientPort:4711 | DFSClient_NONMAPREDUCE_7_1
          tez_application_1700000000000_0001 | DFSClient_NONMAPREDUCE_7_1
          '' | DFSClient_attempt_1700000000000_0001_1_00_000003_0_7_30
          """)
  void readGoesToItsApplication(String context, String client) {
    cluster.submit("report");
    cluster.submit("bystander");
    open(1, context);
    read(1, client);
    assertThat(bytesOf("report")).isOne();
    assertThat(facts("bystander").notLearnedBecause()).isEqualTo("no-reads");
  }

  @ParameterizedTest
  @CsvSource({
    "alice, mallory, '', 0",
    "alice, alice, oozie, 1",
    "alice, hive, '', 1",
    "hive, alice, hive, 1",
    "hive, mallory, '', 0"
  })
  void callerContextCountsOnlyFromTheOwnerOrAService(
      String owner, String opener, String realUser, long credited) {
    cluster.submit("payroll", owner, "root.gold");
    cluster.open(1, opener, task(1), realUser);
    read(1, EXECUTOR);
    assertThat(bytesOf("payroll")).isEqualTo(credited);
  }

  @ParameterizedTest
  @CsvSource({"mallory, 0", "alice, 1", "hive, 1"})
  void clientNameCountsOnlyIfTheOwnerOrAServiceOpenedTheBlock(String opener, long credited) {
    String task = cluster.submit("payroll", "alice", "root.gold");
    cluster.open(1, opener, "", "");
    for (int other = 0; other < 5; other++) {
      cluster.open(1, "bystander" + other, "", "");
    }
    read(1, task);
    assertThat(bytesOf("payroll")).isEqualTo(credited);
  }

  @Test
  void twoApplicationsOnOneTableKeepTheirOwnReads() {
    cluster.submit("first");
    cluster.submit("second");
    open(1, task(1));
    read(1, EXECUTOR);

    open(2, task(1));
    open(2, task(2));
    read(2, EXECUTOR);
    read(2, OTHER_EXECUTOR);
    assertThat(bytesOf("first")).isEqualTo(2);
    assertThat(bytesOf("second")).isOne();
  }

  @Test
  void clientThatWasTiedToTheWrongApplicationIsSetRight() {
    cluster.submit("first");
    cluster.submit("second");
    open(1, task(1));
    read(1, EXECUTOR); // The sighting of its own open was dropped.
    open(2, task(2));
    read(2, EXECUTOR);

    open(3, task(2));
    open(3, task(1));
    read(3, EXECUTOR);
    assertThat(bytesOf("second")).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "nightly report,",
    "HIVE-6f1c2a9e-3b7d-4c55-9a10-0d2f6e8b7c41, session",
    "Thrift JDBC/ODBC Server, session"
  })
  void untimedReadsAreLearnedFromRunsUnlessTheyAreSessions(String name, String reason) {
    read(1, cluster.submit(name));
    cluster.finish(1000);
    assertThat(only().notLearnedBecause()).isEqualTo(reason == null ? "untimed-reads" : reason);
    read(1, cluster.submit(name));
    cluster.finish(600);
    for (int block = 2; block <= 3; block++) {
      read(block, cluster.submit(name));
      cluster.finish(1000);
      read(block, cluster.submit(name));
      cluster.finish(600);
    }
    assertThat(only().notLearnedBecause()).isEqualTo(reason);
    assertThat(only().learned()).isEqualTo(reason == null ? (Double) 0.4 : null);
  }

  private static String task(int application) {
    return "SPARK_TASK_application_1700000000000_000" + application + "_JId_0_SId_0_0_TId_3_0";
  }

  private void open(long block, String context) {
    cluster.open(block, "alice", context, "");
  }

  private void read(long block, String client) {
    cluster.agents.get(0).read(block, 1, 1, client);
    cluster.settle();
  }

  private long bytesOf(String name) {
    return facts(name).hitBytes() + facts(name).missBytes();
  }

  private ApplicationFacts only() {
    return cluster.coordinator.applications().facts(new Viewer("", true)).get(0);
  }

  private ApplicationFacts facts(String name) {
    return cluster.coordinator.applications().facts(new Viewer("", true)).stream()
        .filter(each -> each.name().equals(name))
        .findAny()
        .orElseThrow();
  }
}
