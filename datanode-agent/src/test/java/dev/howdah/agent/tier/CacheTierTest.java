package dev.howdah.agent.tier;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.agent.tier.device.CacheDirectory;
import dev.howdah.agent.tier.device.DeviceFaults;
import dev.howdah.agent.tier.device.WriteBudget;
import dev.howdah.base.install.PrivateDirectories;
import dev.howdah.base.runtime.Clock;
import dev.howdah.base.runtime.Faults;
import dev.howdah.proto.Tier;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CacheTierTest {
  private static final long MIB = 1 << 20;
  private static final String POOL = "BP-1";
  private static final ReplicaVersion REPLICA = new ReplicaVersion(POOL, 1, 1, 1);

  private final AtomicLong freeBytes = new AtomicLong(1000 * MIB);
  private PrivateDirectories privacy = PrivateDirectories.ofThisProcess();
  private Tier kind = Tier.TIER_DRAM;
  private Medium medium = FileMedium.USABLE;

  @TempDir Path base;

  @Test
  void makesPrivateFoldersAndLeavesTheOperatorsAsTheyAre() throws IOException {
    Path operators = chmod(Files.createDirectory(base.resolve("operators")), "rwxr-xr-x");
    chmod(Files.createDirectory(operators.resolve("uuid")), "rwxrwxrwx");
    Path missing = base.resolve("not/yet");

    assertThat(tier(MIB, operators, missing).status(POOL).getProblem()).isEmpty();
    assertThat(mode(operators)).isEqualTo("rwxr-xr-x");
    for (Path ours : List.of(operators.resolve("uuid"), missing, missing.resolve("uuid"))) {
      assertThat(mode(ours)).isEqualTo("rwx------");
    }
  }

  @Test
  void tinyCopiesFillTheTierBeforeTheyFillTheHeap() throws IOException {
    CacheTier tier = tier(500 * MIB, base.resolve("tiny"));
    Allocation first = tier.reserve(REPLICA, 8);
    while (tier.reserve(REPLICA, 8) != null) {
      assertThat(tier.usedBytes()).isLessThanOrEqualTo(8 * CacheTier.MAX_COPIES);
    }
    assertThat(tier.status(POOL).getCapacityBytes()).isEqualTo(8 * CacheTier.MAX_COPIES);
    assertThat(tier.admits()).isTrue();

    first.release();
    assertThat(tier.reserve(REPLICA, 8)).isNotNull();
  }

  @Test
  void refusesSymbolicLinksAndWritesNothingThroughThem() throws IOException {
    Path target = Files.createDirectory(base.resolve("target"));
    Path shared = chmod(Files.createDirectory(base.resolve("shm")), "rwxrwxrwx");
    Path link = Files.createSymbolicLink(shared.resolve("howdah"), target);
    Path plain = Files.createDirectory(base.resolve("plain"));
    Files.createSymbolicLink(plain.resolve("uuid"), target);

    for (Path root : List.of(link, link.resolve("dram"), plain)) {
      assertRefuses(tier(MIB, root), "symbolic link");
    }
    assertThat(target).isEmptyDirectory();
    assertRefuses(tier(MIB, shared), "chmod 700");
  }

  @Test
  void refusesAnotherUsersFolder() {
    privacy = new PrivateDirectories(new UnixSystem().getUid() + 1);
    assertRefuses(tier(MIB, base), "belongs to another user");
    assertThat(base).isEmptyDirectory();
  }

  @ParameterizedTest
  @EnumSource(names = {"TIER_DRAM", "TIER_PMEM", "TIER_SSD"})
  void saysWhyItAdmitsNothingAndMendsUnaided(Tier ofKind) throws IOException {
    kind = ofKind;
    Path root = Files.createFile(base.resolve("dram"));
    CacheTier tier = tier(MIB, root);
    assertRefuses(tier, "is not a folder");

    Files.delete(root);
    chmod(Files.createDirectories(root.resolve("uuid")), "r-x------");
    tier.probe(false);
    assertRefuses(tier, "read-only");

    chmod(root.resolve("uuid"), "rwx------");
    freeBytes.set(0);
    tier.probe(false);
    assertRefuses(tier, "is full");

    freeBytes.set(100 * MIB);
    tier.probe(false);
    assertThat(tier.status(POOL).getProblem()).isEmpty();
    assertThat(tier.reserve(REPLICA, MIB)).isNotNull();
  }

  @Test
  void smallFileSystemLowersTheCapacityAndIsCountedOnce() {
    freeBytes.set(64 * MIB);
    CacheTier tier = tier(1000 * MIB, base.resolve("a"), base.resolve("b"));
    assertThat(tier.capacityBytes()).isEqualTo(56 * MIB);

    assertThat(tier.reserve(REPLICA, 56 * MIB)).isNotNull();
    tier.probe(true);
    assertThat(tier.capacityBytes()).isEqualTo(56 * MIB);
    freeBytes.set(8 * MIB);
    tier.probe(false);
    assertThat(tier.capacityBytes()).isEqualTo(56 * MIB);
    assertThat(tier.status(POOL).getProblem()).as("full of its own copies").isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void loanThatIsNotWrittenYetLeavesLessOfASmallFileSystemToLend(boolean locks) {
    medium = locks ? new LockedMedium(null, false, Clock.SYSTEM) : FileMedium.USABLE;
    freeBytes.set(64 * MIB);
    CacheTier tier = tier(1000 * MIB, base);
    LendableSpace idle = new LendableSpace(tier);
    assertThat(idle.reserve(40 * MIB)).isNotNull();
    tier.probe(false);
    assertThat(idle.spareBytes()).isEqualTo(16 * MIB);
    assertThat(idle.reserve(40 * MIB)).isNull();

    idle.countWritten(40 * MIB);
    freeBytes.set(24 * MIB);
    tier.probe(false);
    assertThat(idle.spareBytes()).isEqualTo(16 * MIB);
  }

  @Test
  void spreadsCopiesOverTheFoldersThatWork() throws IOException {
    CacheTier tier =
        tier(4 * MIB, base.resolve("a"), Files.createFile(base.resolve("bad")), base.resolve("b"));
    assertThat(tier.status(POOL).getProblem()).isEmpty();
    assertThat(tier.status(POOL).getWarning()).contains("bad is not a folder");
    assertThat(
            IntStream.range(0, 4)
                .mapToObj(
                    i -> base.relativize(tier.reserve(REPLICA, MIB).file()).getName(0).toString()))
        .containsExactlyInAnyOrder("a", "a", "b", "b");
  }

  @Test
  void roomReturnsOnlyWhenUnlinkedAndClosed() throws IOException {
    CacheTier tier = tier(MIB, base);
    Allocation allocation = tier.reserve(REPLICA, MIB);
    assertThat(allocation.hold()).isTrue();
    allocation.unlink();
    assertThat(tier.reserve(REPLICA, 4096)).isNull();
    allocation.release();
    assertThat(allocation.hold()).isFalse();
    assertThat(tier.reserve(REPLICA, MIB)).isNotNull();
  }

  @Test
  void recoveryRemovesUnfinishedCopiesAndNothingElse() throws IOException {
    Path own = Files.createDirectory(base.resolve("uuid"));
    Path unfinished = Files.write(own.resolve("blk_-5_0123456789abcdef.copy"), new byte[5000]);
    Path outside = Files.createFile(base.resolve("blk_1_0123456789abcdef.copy"));
    List<Path> foreign =
        List.of(
            outside,
            Files.createFile(own.resolve("blk_1073741825")),
            Files.createFile(own.resolve("notes.copy")),
            Files.createDirectory(own.resolve("blk_2_0123456789abcdef.copy")),
            Files.createSymbolicLink(own.resolve("blk_3_0123456789abcdef.copy"), outside));

    assertThat(tier(MIB, base).usedBytes()).isZero();
    assertThat(unfinished).doesNotExist();
    assertThat(foreign).allMatch(Files::exists);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 3 * MIB})
  void dramIsCutToWhatTheCgroupLeavesAndSaysSo(long maxBytes) {
    Configuration site = new Configuration(false);
    site.set("howdah.tier.dram.capacity", "8m");
    site.set("howdah.tier.dram.kind", "copied");
    site.set("howdah.tier.dram.dirs", base.toString());
    CacheTier dram =
        new TierFactory(site, "uuid", DeviceFaults.DEVICES, new Faults(new SimpleMeterRegistry()))
            .local(null, maxBytes)
            .get(0);
    dram.probe(false);

    assertThat(dram.reserve(REPLICA, maxBytes + 4096)).isNull();
    assertThat(dram.entitlementBytes()).isBetween(maxBytes, maxBytes + 1);
    assertThat(dram.status(POOL).getWarning()).contains("cgroup", "only " + maxBytes + " of");
  }

  @Test
  void noCapacityMakesNoFolder() {
    tier(0, base.resolve("dram")).probe(false);
    assertThat(base).isEmptyDirectory();
  }

  private CacheTier tier(long capacityBytes, Path... roots) {
    List<CacheDirectory> folders =
        Stream.of(roots)
            .map(
                root ->
                    new CacheDirectory(
                        root.resolve("uuid"),
                        DeviceFaults.DEVICES.open(root, kind != Tier.TIER_SSD),
                        privacy,
                        at -> freeBytes.get()))
            .toList();
    CacheTier tier =
        new CacheTier(
            kind,
            capacityBytes,
            folders,
            medium,
            WriteBudget.unlimited(),
            Clock.SYSTEM,
            new Faults(new SimpleMeterRegistry()));
    assertThat(tier.probe(false)).isEmpty();
    return tier;
  }

  private static void assertRefuses(CacheTier tier, String why) {
    assertThat(tier.status(POOL).getProblem()).contains(why);
    assertThat(tier.reserve(REPLICA, 4096)).isNull();
  }

  private static Path chmod(Path path, String mode) throws IOException {
    return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
  }

  private static String mode(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }
}
