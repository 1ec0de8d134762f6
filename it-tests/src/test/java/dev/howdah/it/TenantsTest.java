package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.howdah.api.CacheStatus;
import dev.howdah.sandbox.EmbeddedCluster;
import java.io.IOException;
import java.security.PrivilegedAction;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Roll-ups, and what owners and operators may do. One node has room for sixteen blocks. */
class TenantsTest {
  @AutoClose private static EmbeddedCluster cluster;
  private static FileSystem files;
  private static Readers readers;
  private static Caller admin;
  private static AdminShell shell;

  @BeforeAll
  static void start(@TempDir java.nio.file.Path folder) throws IOException {
    cluster =
        EmbeddedCluster.start(
            folder,
            Clusters.STEADY
                .withWorkers(1)
                .withYarn(false)
                .withDramBytes(NumberedFile.roomFor(16))
                .withSiteKey("howdah.operator.groups", "sre, cache-operators"));
    UserGroupInformation.createUserForTesting("olga", new String[] {"cache-operators"});
    files = cluster.fileSystem();
    readers = new Readers(cluster);
    admin = Caller.administrator(cluster);
    shell = new AdminShell(cluster.configuration());
  }

  @BeforeEach
  void empty() throws IOException {
    cluster.rest().putPolicy("mode: active");
    admin.send("POST", "v1/evict?path=/", "");
    await().atMost(Readers.TIMEOUT).until(() -> cluster.rest().status().usedBytes() == 0);
  }

  @Test
  void readsRollUpByTableQueueAndUserAndAgreeWithTheStatus() throws IOException {
    NumberedFile monday = new NumberedFile("/w/sales/day=1/f", 1, 1).writeTo(files);
    NumberedFile tuesday = new NumberedFile("/w/sales/day=2/f", 1, 2).writeTo(files);
    NumberedFile secret = new NumberedFile("/w/salaries/f", 1, 4).writeTo(files);
    files.setPermission(secret.path().getParent(), new FsPermission("700"));
    readers.run("report", "root.bi", monday);
    readers.run("report", "root.bi", monday);
    readers.run("report", "root.bi", tuesday);
    readers.run("payroll", "root.hr", secret);

    var tables = admin.get("v1/top?by=table&period=1h&name=/w");
    assertThat(tables.column("rows", "name")).containsExactly("/w/sales", "/w/salaries");
    assertThat(tables.number("rows.0.hitBytes")).isEqualTo((double) monday.bytes());
    assertThat(tables.number("rows.0.missBytes"))
        .isEqualTo((double) monday.bytes() + tuesday.bytes());
    assertThat(tables.number("rows.0.taskSecondsSaved")).isPositive();
    assertThat(admin.get("v1/report?by=table&name=/w").column("rows", "name"))
        .containsExactly("/w/salaries", "/w/sales");
    CacheStatus status = cluster.rest().status();
    for (String by : List.of("table", "queue", "user")) {
      var all = admin.get("v1/top?by=" + by);
      assertThat(all.number("all.hitBytes")).as(by).isEqualTo((double) status.hitBytes());
      assertThat(all.number("all.missBytes")).as(by).isEqualTo((double) status.missBytes());
    }
    assertThat(shell.succeed("-top", "-by", "queue"))
        .containsPattern("root.bi +1.0 MiB +25.0% +256.0 KiB +\\d+ ms");
    assertThat(shell.succeed("-report", "-name", cluster.hdfsUri() + "/w/sales/day=2/"))
        .containsPattern("/w/sales +1.0 MiB +25.0% +256.0 KiB .*/s +.*/s")
        .doesNotContain("salaries");
    assertThat(shell.run("-top", "-period", "8d").err()).contains("7d");
    assertThat(admin.get("v1/runs?filter=PAYR").column("runs", "queue")).containsExactly("root.hr");

    Caller guest = new Caller(cluster, "guest");
    assertThat(guest.get("v1/top?by=table&name=/w").column("rows", "name"))
        .containsExactly("/w/sales");
    for (String route :
        List.of("v1/top?by=user", "v1/report?by=queue", "v1/top?by=file", "v1/runs")) {
      assertThat(guest.get(route).text())
          .as(route)
          .doesNotContain("alice", "root.", "salaries", "\"all\"");
    }
    assertThat(new Caller(cluster, "alice").get("v1/top?by=user").column("rows", "name"))
        .containsExactly("alice");
  }

  @Test
  void deletedFilesLeaveTheTop() throws IOException {
    NumberedFile scratch = new NumberedFile("/scratch/f", 1, 3).writeTo(files);
    NumberedFile live = new NumberedFile("/scratch2/f", 1, 1).writeTo(files);
    for (NumberedFile file : List.of(scratch, scratch, live, live)) {
      readers.read(files, file);
    }
    assertThat(admin.get("v1/top").column("paths", "path")).contains(scratch.name(), live.name());
    double before = admin.get("v1/top?by=file").number("total");
    files.delete(scratch.path().getParent(), true);

    assertThat(admin.get("v1/top?by=file").number("total")).isEqualTo(before - 1);
    assertThat(shell.succeed("-top"))
        .contains("/scratch2/f")
        .doesNotContain("/scratch/", "/scratch ");
  }

  @Test
  void ownerWarmsAndEvictsTheirTableWithinTheirQuota() throws IOException {
    new NumberedFile("/owned/small/f", 1, 2).writeTo(files);
    new NumberedFile("/owned/large/f", 1, 6).writeTo(files);
    files.setOwner(new Path("/owned/small"), "etl", null);
    files.setOwner(new Path("/owned/large"), "etl", null);
    Caller owner = new Caller(cluster, "etl");

    assertThat(owner.send("POST", "v1/warm?path=/owned/small&hold=1h", "").status()).isEqualTo(200);
    await()
        .atMost(Readers.TIMEOUT)
        .until(() -> owner.explain("/owned/small").number("cachedBlocks") == 2);
    var tooMuch = owner.send("POST", "v1/warm?path=/owned/large", "");
    assertThat(tooMuch.status()).isEqualTo(409);
    assertThat(tooMuch.string("detail")).contains("owners with no quota may hold 1.0 MiB");
    cluster.rest().putPolicy("quotas: [{user: etl, share: 0.5}]");
    assertThat(owner.send("POST", "v1/warm?path=/owned/large", "").status()).isEqualTo(200);
    assertThat(owner.get("v1/rules").column("holds", "path"))
        .containsExactly("/owned/small", "/owned/large");

    Caller other = new Caller(cluster, "guest");
    assertThat(other.get("v1/rules").text()).doesNotContain("owned");
    assertThat(other.send("POST", "v1/evict?path=/owned/small", "").string("detail"))
        .contains("guest does not own /owned/small", "howdah.operator.groups")
        .doesNotContain("user.name");
    assertThat(owner.send("POST", "v1/evict?path=/owned", "").status()).isEqualTo(403);
    assertThat(owner.send("POST", "v1/mode?mode=disabled", "").status()).isEqualTo(403);
    assertThat(owner.send("POST", "v1/evict?path=/owned/small", "").number("cachedBlocks"))
        .isZero();

    admin.send("POST", "v1/warm?path=/owned/large/f", "");
    assertThat(owner.send("POST", "v1/evict?path=/owned/large", "").string("detail"))
        .contains("an operator holds");
  }

  @Test
  void ownerCannotUndoTheOrderOfWhoOwnsAPart() throws IOException {
    new NumberedFile("/team/private/f", 1, 1).writeTo(files);
    files.setOwner(new Path("/team"), "lead", null);
    files.setOwner(new Path("/team/private"), "member", null);
    files.setPermission(new Path("/team/private"), new FsPermission("700"));
    Caller lead = new Caller(cluster, "lead");
    Caller member = new Caller(cluster, "member");
    member.send("POST", "v1/warm?path=/team/private&hold=1h", "");

    assertThat(lead.send("POST", "v1/evict?path=/team", "").string("detail"))
        .contains("another user holds a part");
    assertThat(member.get("v1/rules").column("holds", "path")).containsExactly("/team/private");

    member.send("POST", "v1/evict?path=/team/private", "");
    assertThat(lead.send("POST", "v1/evict?path=/team", "").status()).isEqualTo(200);
  }

  @Test
  void memberOfTheNamedGroupOperatesHowdahButNotHdfs() throws IOException {
    NumberedFile closed = new NumberedFile("/closed/f", 1, 6).writeTo(files);
    files.setPermission(closed.path().getParent(), new FsPermission("700"));
    UserGroupInformation olga = UserGroupInformation.createRemoteUser("olga");

    olga.doAs(
        (PrivilegedAction<String>)
            () ->
                shell.succeed("-warm", "/closed", "-wait")
                    + shell.succeed("-addRule", "/closed")
                    + shell.succeed("-getPolicy"));
    assertThat(admin.get("v1/policy/history").string("versions.0.changedBy")).isEqualTo("olga");
    assertThat(new Caller(cluster, "olga").explain("/closed").number("cachedBlocks")).isEqualTo(6);
    assertThatThrownBy(
            () ->
                closed.readAndCheck(
                    FileSystem.get(cluster.hdfsUri(), cluster.configuration(), "olga")))
        .isInstanceOf(AccessControlException.class);

    cluster.rest().putPolicy("mode: active");
    await()
        .atMost(Readers.TIMEOUT)
        .until(() -> !admin.explain("/closed").text().contains("kept by a rule"));
  }
}
