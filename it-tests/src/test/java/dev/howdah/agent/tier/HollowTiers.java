package dev.howdah.agent.tier;

import dev.howdah.agent.format.Region;
import dev.howdah.base.Faults;
import dev.howdah.base.PrivateFolders;
import dev.howdah.proto.Tier;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;

/** The shipped tiers with no threads, for a simulation that takes their room and writes no file. */
public final class HollowTiers {
  private static final Annex ELSEWHERE =
      new Annex() {
        @Override
        public boolean serves() {
          return true;
        }

        @Override
        public FileChannel join(FileChannel file, Region data) {
          return file;
        }

        @Override
        public void charge(long moreBytes) {}

        @Override
        public void release() {}
      };

  private HollowTiers() {}

  /** The folder stays empty, so all tiers may share one. */
  public static FileTier make(Tier kind, long capacityBytes, Path path, Faults faults) {
    Folder folder =
        new Folder(
            path,
            new Device(Runnable::run, path, true),
            PrivateFolders.ofThisProcess(),
            any -> 1L << 50);
    folder.markRecovered();
    FileTier.Rules rules =
        kind == Tier.TIER_BORROWED
            ? new FileTier.Rules(false, WriteBudget.unlimited(), "", (room, replica) -> ELSEWHERE)
            : FileTier.Rules.plain();
    FileTier tier = new FileTier(kind, capacityBytes, List.of(folder), rules, faults);
    tier.probe(false);
    return tier;
  }

  public static void offerToLend(FileTier tier, long bytes) {
    tier.lendableBytes = bytes;
  }
}
