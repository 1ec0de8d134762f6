package dev.howdah.replay.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.howdah.policy.Text;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** One text, read once, with the count of its usable and its lost lines. */
public final class TextFile {
  public static final int MAX_LINE_LENGTH = 1 << 20;

  private static final int PREVIEW_CHARACTERS = 2 << 20;
  private static final int SHOWN_CHARACTERS = 160;
  private static final int LINES_PER_PROGRESS = 2_000_000;
  private static final int BUFFER_BYTES = 1 << 16;

  /** Reads the whole of a text. */
  public interface Reading {
    void read(TextFile source) throws IOException;
  }

  /** Reads one line that is not blank. */
  public interface LineReading {
    void read(String line) throws IOException, BadLineException;
  }

  private final String name;
  private final boolean inArchive;
  private final Tidied tidied;
  private final BufferedReader text;
  private Consumer<String> progress = step -> {};
  private long lineNumber;
  private long usable;
  private LostLines unreadable = LostLines.NONE;
  private LostLines dropped = LostLines.NONE;

  TextFile(String name, InputStream bytes, boolean inArchive) throws IOException {
    this.name = name;
    this.inArchive = inArchive;
    BOMInputStream marked =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    String charset = requireNonNullElse(marked.getBOMCharsetName(), UTF_8.name());
    tidied = new Tidied(new InputStreamReader(marked, charset));
    text = new BufferedReader(tidied, BUFFER_BYTES);
  }

  /** Users' text without the characters that a terminal would act on. */
  public static String printable(String text) {
    return text.replace('\t', ' ').replaceAll("[\\p{Cc}\\p{Cf}]", "?");
  }

  public static String shortened(String text) {
    return Text.abbreviate(text, SHOWN_CHARACTERS);
  }

  /** Its path, followed by its name in any archive. */
  public String name() {
    return name;
  }

  public boolean isInArchive() {
    return inArchive;
  }

  /** The first answer that any of its early lines gives. They are still there to be read. */
  public <T> Optional<T> preview(Function<String, Optional<T>> question) throws IOException {
    text.mark(PREVIEW_CHARACTERS + 2 * MAX_LINE_LENGTH);
    Optional<T> answer = Optional.empty();
    for (long seen = 0; answer.isEmpty() && seen < PREVIEW_CHARACTERS; ) {
      String line = text.readLine();
      if (line == null) {
        break;
      }
      seen += line.length() + 2;
      answer = question.apply(line);
    }
    text.reset();
    return answer;
  }

  /** Whether a preview has found only blanks, and come to the end. */
  public boolean isAllBlank() {
    return tidied.isBlank && tidied.hasEnded;
  }

  /**
   * Has it read to its end.
   *
   * @throws TraceException if it has lines, and none is usable
   */
  public void readWith(Reading reading, Consumer<String> progress) throws IOException {
    this.progress = progress;
    progress.accept("Reading " + printable(name));
    reading.read(this);
    if (usable == 0 && dropped.lines() == 0 && !tidied.isBlank) {
      String why = unreadable.first() == null ? "" : ". " + unreadable.first();
      throw new TraceException(name + " has no usable line" + why);
    }
  }

  /** The text, for a format that does not go {@linkplain #forEachLine line by line}. */
  public BufferedReader text() {
    return text;
  }

  /** As {@link #forEachLine}, but counts a logger's notices of dropped lines in their place. */
  public void forEachLogLine(LineReading reading) throws IOException {
    forEachLine(
        line -> {
          long missing = DropNotice.linesDropped(line);
          if (missing > 0) {
            dropped = dropped.plus(new LostLines(missing, place(lineNumber, shortened(line))));
          } else {
            reading.read(line);
          }
        });
  }

  /** Passes over blank lines. */
  public void forEachLine(LineReading reading) throws IOException {
    for (String line = text.readLine(); line != null; line = text.readLine()) {
      lineNumber++;
      try {
        if (line.length() > MAX_LINE_LENGTH) {
          throw new BadLineException("it is longer than " + MAX_LINE_LENGTH + " characters");
        }
        if (!line.isBlank()) {
          reading.read(line);
        }
      } catch (BadLineException e) {
        if (e.spoilsFile()) {
          throw new TraceException(place(lineNumber, e.reason()), e);
        }
        countUnreadable(lineNumber, 1, line, e);
      }
    }
  }

  public void countUsable() {
    if (++usable % LINES_PER_PROGRESS == 0) {
      progress.accept("  " + usable / 1_000_000 + " million lines");
    }
  }

  public void countUnreadable(long firstNumber, long lines, String line, BadLineException cause) {
    String first =
        unreadable.first() == null
            ? place(firstNumber, cause.reason() + ": " + shortened(line))
            : null;
    unreadable = unreadable.plus(new LostLines(lines, first));
  }

  public LostLines unreadable() {
    return unreadable;
  }

  /** Those that never reached the file. */
  public LostLines dropped() {
    return dropped;
  }

  /** Of all that has been read, but for line ends. */
  public long checksum() {
    return tidied.checksum;
  }

  private String place(long number, String what) {
    return printable(name + ", line " + number + ": " + what);
  }

  /** Drops byte order marks, which joined files keep, and the rest of a line that is too long. */
  private static final class Tidied extends FilterReader {
    private long column;
    boolean isBlank = true;
    boolean hasEnded;
    long checksum;

    Tidied(Reader text) {
      super(text);
    }

    @Override
    public int read(char[] into, int start, int length) throws IOException {
      int end = start;
      while (end == start && length > 0) {
        int count = in.read(into, start, length);
        if (count < 0) {
          hasEnded = true;
          return count;
        }
        for (int at = start; at < start + count; at++) {
          char next = into[at];
          column = next == '\n' || next == '\r' ? 0 : column + 1;
          if (next != '\uFEFF' && column <= MAX_LINE_LENGTH + 2) {
            into[end++] = next;
            isBlank = isBlank && Character.isWhitespace(next);
            checksum = column == 0 ? checksum : 1_000_003 * checksum + next;
          }
        }
      }
      return end - start;
    }
  }
}
