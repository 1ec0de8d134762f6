package dev.howdah.agent;

import dev.howdah.agent.format.Chunks;
import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.tier.Room;
import java.io.IOException;

/** Holds a replica's own pages in memory: its checksums too, so that a hit never needs the disk. */
final class Locking {
  private Locking() {}

  static void lock(Replicas replicas, Room room, CopyHeader header, Chunks chunks, boolean withMeta)
      throws IOException {
    Replicas.Files files = replicas.filesOf(header.replica());
    room.locks().lock(files.data(), chunks);
    if (withMeta) {
      long metaBytes = CopyHeader.META_HEADER_BYTES + header.layout().checksumBytes();
      room.locks().lock(files.meta(), Chunks.all(metaBytes));
    }
  }
}
