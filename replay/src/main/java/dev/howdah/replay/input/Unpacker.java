package dev.howdah.replay.input;

import dev.howdah.replay.input.TextFile.Reading;
import io.airlift.compress.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveException;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.ArchiveStreamFactory;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the texts in a file, which may be compressed, an archive or both, whatever its name. It
 * reads the file once and never seeks, so that may be a pipe.
 */
public final class Unpacker {
  /** A tar.gz of gzipped logs has three. */
  private static final int MAX_LAYERS = 6;

  private static final int BUFFER_BYTES = 1 << 16;
  private static final int MAX_DICTIONARY_KIB = 1 << 20;

  /** What macOS and Hadoop's local file system put beside a file. */
  private static final Pattern HIDDEN = Pattern.compile("(?s)(?:.*/)?\\.[^/]*");

  private Unpacker() {}

  /**
   * Gives each text to the reading.
   *
   * @throws TraceException if the file cannot be read to its end
   */
  public static void forEachText(Path file, Reading reading) throws IOException {
    try (InputStream bytes = new FileInputStream(file.toFile())) {
      unpack(file.toString(), bytes, false, 0, reading);
    } catch (TraceException e) {
      throw e;
    } catch (IOException e) {
      boolean cut = e instanceof EOFException || e.getCause() instanceof EOFException;
      throw new TraceException(
          "cannot read " + file + ": " + (cut ? "it was cut short" : e.getMessage()), e);
    }
  }

  private static void unpack(
      String name, InputStream packed, boolean inArchive, int layers, Reading reading)
      throws IOException {
    if (layers > MAX_LAYERS) {
      throw new IOException("it is packed more than " + MAX_LAYERS + " times over");
    }
    InputStream bytes = new BufferedInputStream(new Checked(packed), BUFFER_BYTES);
    String compression = compressionOf(bytes);
    String archive = compression == null ? archiveOf(bytes) : null;
    if (compression != null) {
      try (InputStream plain = decompressed(compression, bytes)) {
        unpack(name, plain, inArchive, layers + 1, reading);
      }
    } else if (archive != null) {
      try (ArchiveInputStream<?> members =
          ArchiveStreamFactory.DEFAULT.createArchiveInputStream(
              archive, CloseShieldInputStream.wrap(bytes))) {
        for (ArchiveEntry member = members.getNextEntry();
            member != null;
            member = members.getNextEntry()) {
          if (!member.isDirectory() && !HIDDEN.matcher(member.getName()).matches()) {
            unpack(name + "!" + member.getName(), members, true, layers + 1, reading);
          }
        }
      }
      bytes.transferTo(OutputStream.nullOutputStream()); // The checksum of a tar.gz comes last.
    } else {
      reading.read(new TextFile(name, bytes, inArchive));
    }
  }

  private static InputStream decompressed(String compression, InputStream bytes)
      throws IOException {
    // The factory's own zstd is native code, of 7 MB.
    return compression.equals(CompressorStreamFactory.ZSTANDARD)
        ? new ZstdInputStream(bytes)
        : new CompressorStreamFactory(true, MAX_DICTIONARY_KIB)
            .createCompressorInputStream(compression, bytes);
  }

  private static @Nullable String compressionOf(InputStream bytes) throws IOException {
    try {
      return CompressorStreamFactory.detect(bytes);
    } catch (CompressorException e) {
      return noneUnlessCaused(e);
    }
  }

  private static @Nullable String archiveOf(InputStream bytes) throws IOException {
    try {
      return ArchiveStreamFactory.detect(bytes);
    } catch (ArchiveException e) {
      return noneUnlessCaused(e);
    }
  }

  /** The library throws the same for plain text as for a failed read, but with no cause. */
  private static @Nullable String noneUnlessCaused(IOException failure) throws IOException {
    if (failure.getCause() instanceof IOException cause) {
      throw cause;
    }
    return null;
  }

  /** Leaves its stream open, and checks the exceptions that some decoders throw for damage. */
  private static final class Checked extends ProxyInputStream {
    Checked(InputStream bytes) {
      super(CloseShieldInputStream.wrap(bytes));
    }

    @Override
    public int read(byte[] into, int start, int length) throws IOException {
      try {
        return super.read(into, start, length);
      } catch (RuntimeException e) {
        throw new IOException("it cannot be unpacked: " + e.getMessage(), e);
      }
    }
  }
}
