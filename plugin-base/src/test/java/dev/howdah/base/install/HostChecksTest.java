package dev.howdah.base.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.base.config.SiteKeys;
import dev.howdah.base.host.LinuxHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The host is emulated: its kernel's tables are files that the test writes. */
class HostChecksTest {
  private static final long GIB = 1L << 30;
  private static final String MEMORY =
      """
      MemTotal:       12582912 kB
      MemAvailable:    6291456 kB
      Shmem:           2097152 kB
      ShmemHugePages:        0 kB
      """;

  @TempDir Path root;

  @BeforeEach
  void writeTheHost() throws IOException {
    write("proc/meminfo", MEMORY);
    write("proc/self/status", "Name:\tjava\nUid:\t1000\t1000\t1000\t1000\n");
    write(
        "proc/self/mountinfo",
        """
        1 0 8:1 / / rw - ext4 /dev/sda1 rw
        2 1 9:0 / /mnt/pmem0 rw - xfs /dev/pmem0 rw,dax=always,noquota
        3 1 9:1 / /mnt/pmem1 rw - xfs /dev/pmem1 rw,dax=never
        4 1 0:1 / /dev/shm rw - tmpfs tmpfs rw,size=65536k
        5 4 0:2 / /dev/shm rw shared:2 - tmpfs tmpfs rw,size=4194304k,mode=755
        6 1 0:3 / /mnt/more\\040memory rw - tmpfs tmpfs rw,size=4194304k,noswap
        7 1 0:4 / /mnt/default rw - tmpfs tmpfs rw
        8 1 0:5 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw
        """);
  }

  @Test
  void capacityBeyondFreeAndSharedMemoryIsReported() {
    assertThat(checks().warnings(dram("8g", "/dev/shmoo"))).isEmpty();
    assertThat(checks().warnings(dram("9g", "/dev/shmoo")))
        .singleElement()
        .asString()
        .contains("memory that was free");
  }

  @Test
  void capacityBeyondTheTmpfsIsReportedAndEachMountCountsOnce() {
    assertThat(checks().warnings(dram("4g", "/dev/shm/howdah"))).isEmpty();
    assertThat(checks().warnings(dram("8g", "/dev/shm/howdah,/mnt/more memory/howdah"))).isEmpty();
    assertThat(checks().warnings(dram("8g", "/dev/shm/a,/dev/shm/b")))
        .singleElement()
        .asString()
        .contains("tmpfs at /dev/shm,");
  }

  @Test
  void tmpfsThatShowsNoSizeHasHalfOfTheMemory() {
    assertThat(checks().warnings(dram("6g", "/mnt/default/howdah"))).isEmpty();
    assertThat(checks().warnings(dram("6.1g", "/mnt/default/howdah")))
        .singleElement()
        .asString()
        .contains("tmpfs at /mnt/default,");
  }

  @Test
  void fixedTierMustFitBesideTheHeapInTheCgroup() throws IOException {
    Configuration site = dram("2.6g", "/dev/shm/howdah");
    assertThat(checks().errors(site)).isEmpty();

    write("proc/self/cgroup", "0::/\n");
    write("sys/fs/cgroup/memory.max", 4 * GIB + "\n");
    write("sys/fs/cgroup/memory.current", "0\n");
    write("sys/fs/cgroup/memory.stat", "inactive_file 0\nactive_file 0\n");
    assertThat(checks().errors(site)).singleElement().asString().contains("cgroup limit");
    assertThat(checks().errors(dram("2.5g", "/dev/shm/howdah"))).isEmpty();

    site.setBoolean(SiteKeys.DRAM_ELASTIC.key(), true);
    assertThat(checks().errors(site)).isEmpty();
    site.unset(SiteKeys.DRAM_ELASTIC.key());
    site.unset(SiteKeys.DRAM_KIND.key());
    assertThat(checks().errors(site)).as("resident pages can be reclaimed").isEmpty();
  }

  @Test
  void tmpfsThatCanBeSwappedOutIsReported() throws IOException {
    assertThat(checks().advice(dram("1g", "/dev/shm/howdah"))).isEmpty();

    write("proc/meminfo", MEMORY + "SwapTotal: 1024 kB\nSwapFree: 1024 kB\n");
    assertThat(checks().advice(dram("1g", "/dev/shm/howdah,/mnt/more memory/howdah")))
        .singleElement()
        .asString()
        .contains("/dev/shm", "noswap");
  }

  @Test
  void sharedMemoryThatSystemdRemovesAtLogoutIsReported() throws IOException {
    Configuration site = dram("1g", "/dev/shm/howdah");
    Files.createDirectories(root.resolve("run/systemd/seats"));
    assertThat(checks().advice(site)).singleElement().asString().contains("RemoveIPC");
    assertThat(checks().advice(dram("1g", "/mnt/default/howdah"))).isEmpty();

    write("etc/systemd/logind.conf", "[Login]\n#RemoveIPC=no\n");
    assertThat(checks().advice(site)).as("with that default built in").isEmpty();

    write("etc/systemd/logind.conf.d/site.conf", "[Login]\nRemoveIPC = yes\n#RemoveIPC=no\n");
    assertThat(checks().advice(site)).hasSize(1);

    write("proc/self/status", "Uid:\t998\t998\t998\t998\n");
    assertThat(checks().advice(site)).as("for a system user").isEmpty();
  }

  @Test
  void persistentMemoryWithoutDaxIsReported() {
    Configuration site = new Configuration(false);
    site.set(SiteKeys.PMEM_CAPACITY.key(), "1t");
    site.set(SiteKeys.PMEM_DIRS.key(), "/mnt/pmem0/howdah,/mnt/pmem1/howdah");

    assertThat(checks().warnings(site)).singleElement().asString().contains("/mnt/pmem1", "DAX");
  }

  @Test
  void hostWithoutTheKernelsTablesIsNotJudged() {
    HostChecks checks = new HostChecks(new LinuxHost(root.resolve("empty")), GIB);
    Configuration site = dram("1t", "/dev/shm/howdah");
    assertThat(checks.errors(site)).isEmpty();
    assertThat(checks.warnings(site)).isEmpty();
    assertThat(checks.advice(site)).isEmpty();
  }

  private HostChecks checks() {
    return new HostChecks(new LinuxHost(root), GIB);
  }

  private static Configuration dram(String capacity, String directories) {
    Configuration site = new Configuration(false);
    site.set(SiteKeys.DRAM_KIND.key(), "copied");
    site.set(SiteKeys.DRAM_CAPACITY.key(), capacity);
    site.set(SiteKeys.DRAM_DIRS.key(), directories);
    return site;
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.writeString(root.resolve(name), text);
  }
}
