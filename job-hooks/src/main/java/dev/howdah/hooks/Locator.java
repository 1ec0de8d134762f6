package dev.howdah.hooks;

import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.BlockLocation;

/** Asks a NameNode where blocks are. A file's blocks come in the order of their offsets. */
interface Locator {
  /** One call. */
  BlockLocation[] locate(String file, long start, long length) throws IOException;

  /** How many calls the folder's next {@link #list} makes, or 0 if it cannot be listed. */
  int callsToList(String folder) throws IOException;

  /** One page of a folder, by name, from this name on. The NameNode decides how long a page is. */
  Map<String, BlockLocation[]> list(String folder, String firstName) throws IOException;
}
