package dev.howdah.agent.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.howdah.agent.format.DamagedException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hdfs.server.datanode.BlockMetadataHeader;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.LengthInputStream;
import org.apache.hadoop.util.DataChecksum;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetaFileTest {
  private static final int DATA_BYTES = 250_001;

  private final byte[] data = new byte[DATA_BYTES];

  @ParameterizedTest
  @CsvSource({"CRC32C,512", "CRC32,100", "CRC32C,200000", "CRC32C,1000000"})
  void everyChunkIsVerifiedWhateverItsSize(DataChecksum.Type type, int chunkBytes)
      throws IOException {
    byte[] meta = metaFile(type, chunkBytes);
    assertThat(verify(meta)).isEqualTo(meta.length - 7);
    for (int offset : new int[] {0, 131_072, DATA_BYTES - 1}) {
      data[offset]++;
      assertThatThrownBy(() -> verify(meta)).isInstanceOf(DamagedException.class);
      data[offset]--;
    }
  }

  @Test
  void replicaWrittenWithNoChecksumsHasNone() throws IOException {
    assertThat(verify(metaFile(DataChecksum.Type.NULL, 512))).isZero();
  }

  @Test
  void malformedMetaFileIsDamage() throws IOException {
    byte[] sound = metaFile(DataChecksum.Type.CRC32C, 512);
    List<byte[]> malformed = new ArrayList<>();
    for (int length : new int[] {0, 3, 7, sound.length - 1, sound.length + 4}) {
      malformed.add(Arrays.copyOf(sound, length));
    }
    for (int offset = 0; offset < 7; offset++) {
      byte[] changed = sound.clone();
      changed[offset] ^= (byte) 0x80;
      malformed.add(changed);
    }
    for (byte[] meta : malformed) {
      assertThatThrownBy(() -> verify(meta)).isInstanceOf(DamagedException.class);
    }
  }

  private byte[] metaFile(DataChecksum.Type type, int chunkBytes) throws IOException {
    new Random(5).nextBytes(data);
    DataChecksum checksum = DataChecksum.newDataChecksum(type, chunkBytes);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    BlockMetadataHeader.writeHeader(out, checksum);
    for (int from = 0; from < DATA_BYTES; from += chunkBytes) {
      checksum.update(data, from, Math.min(chunkBytes, DATA_BYTES - from));
      checksum.writeValue(out, true);
    }
    return bytes.toByteArray();
  }

  private long verify(byte[] meta) throws IOException {
    MetaFile file =
        new MetaFile(
            new LengthInputStream(new ByteArrayInputStream(meta), meta.length), DATA_BYTES);
    ByteArrayOutputStream verified = new ByteArrayOutputStream();
    for (int from = 0; from < DATA_BYTES; from += 65_536) {
      byte[] batch = Arrays.copyOfRange(data, from, Math.min(DATA_BYTES, from + 65_536));
      file.verify(batch, batch.length, verified);
    }
    assertThat(verified.toByteArray()).isEqualTo(Arrays.copyOfRange(meta, 7, meta.length));
    return file.checksumBytes();
  }
}
