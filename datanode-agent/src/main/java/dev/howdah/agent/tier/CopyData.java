package dev.howdah.agent.tier;

import dev.howdah.agent.format.Chunks;
import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.format.Rank;
import dev.howdah.agent.format.Region;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/**
 * The bytes of one copy, as its {@link Medium} keeps them. The defaults are those of a copy that
 * lies wholly in its file. Any thread may call.
 */
public interface CopyData {
  /** Takes the verified bytes of one fill. For the fill's thread. */
  interface Writer extends Closeable {
    /**
     * Takes the next batch.
     *
     * @param checksums the replica's next checksums; empty when a copy grows, since it has them all
     * @param count the bytes of data at the offset; 0 in a chunk that is not being added
     */
    void write(byte[] checksums, long offset, byte[] data, int count) throws IOException;

    /**
     * Makes the copy complete, so that it can be served and recovered.
     *
     * @param progress to be run now and then if that takes long, or the fill is taken to hang
     */
    void finish(Rank rank, Runnable progress) throws IOException;
  }

  /**
   * Begins to add chunks. Nothing that an earlier header covers is written, so its readers go on.
   *
   * @param header what the copy will be
   * @param added fewer than the header's chunks if the copy exists, and grows
   */
  default Writer write(Allocation allocation, CopyHeader header, Chunks added) throws IOException {
    return new CopyFileWriter(allocation, header, added, UnaryOperator.identity());
  }

  /**
   * Whether the bytes are the replica's own pages. The stock dataset then serves them, also by
   * short circuit; the copy's file is only a header; and the copy ends if the replica changes its
   * volume.
   */
  default boolean isReadFromReplica() {
    return false;
  }

  /** Opens the copy for a reader, laid out as its header says. */
  default FileInputStream open(Path file, Region data) throws IOException {
    return new FileInputStream(file.toFile());
  }

  /** Whether reads should come here now, and not go to the disk. */
  default boolean serves() {
    return true;
  }

  /** Whether the copy's file may have this length. */
  default boolean isRightLength(CopyHeader header, long fileBytes) {
    return fileBytes == header.fileBytes();
  }

  /** Brings back what a restart has let go of, once the copy is known to be current. */
  default void restore(CopyHeader header) throws IOException {}

  /**
   * Keeps a reclaimable copy in memory for a while longer, without reading the disk.
   *
   * @return false if it has been lost
   */
  default boolean refresh(CopyHeader header) throws IOException {
    return true;
  }

  /** A quick look, which is cheap at any size: whether a reclaimable copy seems to be gone. */
  default boolean seemsLost(CopyHeader header) throws IOException {
    return false;
  }

  /** The copy's charge has grown, or shrunk, by so much. */
  default void resize(long moreBytes) {}

  /** Lets go of what no reader needs: the copy is gone, or the agent stops. It may be repeated. */
  default void letGo() {}

  /** Called once, when the copy is gone and its last reader has closed it. */
  default void release() {}
}
