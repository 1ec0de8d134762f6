package dev.howdah.agent;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * A replica's meta file, from a copy. The header comes alone and from memory, so a sender that then
 * skips ahead has read no checksums in vain.
 */
final class MetaStream extends InputStream {
  private final ByteArrayInputStream header;
  private final InputStream checksums;

  MetaStream(byte[] header, InputStream checksums) {
    this.header = new ByteArrayInputStream(header);
    this.checksums = checksums;
  }

  @Override
  public int read() throws IOException {
    return current().read();
  }

  @Override
  public int read(byte[] into, int start, int count) throws IOException {
    return current().read(into, start, count);
  }

  @Override
  public long skip(long count) throws IOException {
    return current().skip(count);
  }

  @Override
  public void close() throws IOException {
    checksums.close();
  }

  private InputStream current() {
    return header.available() > 0 ? header : checksums;
  }
}
