package dev.howdah.replay.listing;

import dev.howdah.replay.input.TextFile;
import java.io.IOException;
import java.util.Optional;

/** Adds one listing of any form to what is known. */
public final class ListingReader {
  private enum Form {
    LS,
    OIV,
    FSCK
  }

  private ListingReader() {}

  /** Whether only a listing has such a line. */
  public static boolean recognises(String line) {
    return formOf(line).isPresent();
  }

  public static void read(TextFile source, FileListing listing) throws IOException {
    source.forEachLine(
        switch (source.preview(ListingReader::formOf).orElse(Form.LS)) {
          case LS -> new LsLines(source, listing);
          case OIV -> new OivLines(source, listing);
          case FSCK -> new FsckLines(source, listing);
        });
  }

  private static Optional<Form> formOf(String line) {
    if (LsLines.recognises(line)) {
      return Optional.of(Form.LS);
    }
    if (OivLines.recognises(line)) {
      return Optional.of(Form.OIV);
    }
    return FsckLines.recognises(line) ? Optional.of(Form.FSCK) : Optional.empty();
  }
}
