package dev.howdah.replay.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** One input file as text, read once, with the count of its usable and unreadable lines. */
final class Source implements Closeable {
  static final int LONGEST_LINE = 1 << 20;

  private static final int SHOWN_CHARACTERS = 160;
  private static final int LINES_PER_PROGRESS = 2_000_000;
  private static final int BUFFER_BYTES = 1 << 16;

  /** Reads the whole of a source. */
  interface Reading {
    void read(Source source) throws IOException;
  }

  /** Reads one line that is not blank. */
  interface LineReading {
    void read(String line) throws IOException, BadLineException;
  }

  private final Path path;
  private final BufferedReader text;
  private final Consumer<String> progress;
  private final char[] buffer = new char[BUFFER_BYTES];
  private int position;
  private int limit;
  private boolean afterReturn;
  private long usable;
  private long unreadable;
  private @Nullable String firstUnreadable;

  private Source(Path path, InputStream bytes, Consumer<String> progress) {
    this.path = path;
    this.progress = progress;
    text = new BufferedReader(new InputStreamReader(bytes, UTF_8));
  }

  /**
   * Reads a file, plain or gzip, whatever its name.
   *
   * @throws TraceException if it cannot be read to its end, or has no usable line
   */
  static Unreadable read(Path path, Consumer<String> progress, Reading reading) throws IOException {
    progress.accept("Reading " + Trace.printable(path.toString()));
    try (InputStream file = new FileInputStream(path.toFile());
        Source source = new Source(path, unzipped(file), progress)) {
      source.text.mark(1);
      if (source.text.read() != '\uFEFF') {
        source.text.reset();
      }
      reading.read(source);
      if (source.usable == 0) {
        String why = source.firstUnreadable == null ? "" : ". " + source.firstUnreadable;
        throw new TraceException(path + " has no usable line" + why);
      }
      return new Unreadable(source.unreadable, source.firstUnreadable);
    } catch (TraceException e) {
      throw e;
    } catch (EOFException e) {
      throw new TraceException(path + " is a gzip file that was cut short", e);
    } catch (IOException e) {
      throw new TraceException("cannot read " + path + ": " + e.getMessage(), e);
    }
  }

  Path path() {
    return path;
  }

  /** The text, for a format that does not go {@linkplain #forEachLine line by line}. */
  BufferedReader text() {
    return text;
  }

  void forEachLine(LineReading reading) throws IOException {
    long number = 0;
    for (String line = nextLine(); line != null; line = nextLine()) {
      number++;
      try {
        if (line.length() > LONGEST_LINE) {
          throw new BadLineException("it is longer than " + LONGEST_LINE + " characters");
        }
        // Files that were joined keep their byte order marks.
        String content = line.startsWith("\uFEFF") ? line.substring(1) : line;
        if (!content.isBlank()) {
          reading.read(content);
        }
      } catch (BadLineException e) {
        countUnreadable(number, 1, line, e);
      }
    }
  }

  void countUsable() {
    if (++usable % LINES_PER_PROGRESS == 0) {
      progress.accept("  " + usable / 1_000_000 + " million lines");
    }
  }

  void countUnreadable(long firstNumber, long lines, String line, BadLineException cause) {
    unreadable += lines;
    if (firstUnreadable == null) {
      firstUnreadable =
          Trace.printable(
              path + ", line " + firstNumber + ": " + cause.reason() + ": " + shortened(line));
    }
  }

  static String shortened(String text) {
    return text.length() <= SHOWN_CHARACTERS ? text : text.substring(0, SHOWN_CHARACTERS) + "...";
  }

  @Override
  public void close() throws IOException {
    text.close();
  }

  /** Like {@link BufferedReader#readLine}, but it keeps only the start of an endless line. */
  private @Nullable String nextLine() throws IOException {
    StringBuilder line = new StringBuilder();
    while (true) {
      if (position == limit) {
        position = 0;
        limit = Math.max(0, text.read(buffer));
        if (limit == 0) {
          return line.isEmpty() ? null : line.toString();
        }
      }
      if (afterReturn && buffer[position] == '\n') {
        position++;
      }
      afterReturn = false;
      int start = position;
      while (position < limit && buffer[position] != '\n' && buffer[position] != '\r') {
        position++;
      }
      if (line.length() <= LONGEST_LINE) {
        line.append(buffer, start, position - start);
      }
      if (position < limit) {
        afterReturn = buffer[position++] == '\r';
        return line.toString();
      }
    }
  }

  private static InputStream unzipped(InputStream file) throws IOException {
    PushbackInputStream bytes =
        new PushbackInputStream(file, 2) {
          @Override
          public int available() {
            return 1; // Or gzip would stop after its first member when a pipe is slow.
          }
        };
    byte[] magic = bytes.readNBytes(2);
    bytes.unread(magic);
    boolean gzip = magic.length == 2 && magic[0] == (byte) 0x1f && magic[1] == (byte) 0x8b;
    return gzip ? new GZIPInputStream(bytes, BUFFER_BYTES) : bytes;
  }
}
