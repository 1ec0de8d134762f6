package dev.howdah.replay.listing;

import dev.howdah.replay.input.BadLineException;
import dev.howdah.replay.input.TextFile;
import dev.howdah.replay.input.TraceNumbers;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The output of {@code hdfs fsck -files -blocks}: each file, and then its blocks. */
final class FsckLines implements TextFile.LineReading {
  private static final Pattern AFTER_PATH =
      Pattern.compile(
          " (\\d{1,18}) bytes, (?:(?:replicated|erasure-coded): \\S{1,99}, )?\\d{1,9} block\\(s\\)");
  private static final Pattern BLOCK =
      Pattern.compile("\\d{1,9}\\. (\\S{1,200}):blk_(-?\\d{1,19})_\\d{1,19} len=");

  private final TextFile source;
  private final FileListing listing;
  private @Nullable String path;

  FsckLines(TextFile source, FileListing listing) {
    this.source = source;
    this.listing = listing;
  }

  static boolean recognises(String line) {
    return line.startsWith("/") && AFTER_PATH.matcher(line).find();
  }

  /** Any other line is of a folder, a complaint or the summary. */
  @Override
  public void read(String text) throws BadLineException {
    String line = text.strip();
    Matcher file = AFTER_PATH.matcher(line);
    Matcher block = BLOCK.matcher(line);
    if (line.startsWith("/") && file.find()) {
      path = line.substring(0, file.start());
      listing.addFile(path, Long.parseLong(file.group(1)));
      source.countUsable();
    } else if (path != null && block.lookingAt()) {
      long blockId = TraceNumbers.id("the block's id", block.group(2));
      listing.addBlock(FileListing.keyOf(block.group(1), blockId), path);
    }
  }
}
