package dev.howdah.agent.tier.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DeviceTest {
  private final Device device = DeviceFaults.DEVICES.open(Path.of("dram"), true);

  @Test
  void readersWhoAllWaitForOneLenderInVainSayNothingAgainstTheDevice() throws InterruptedException {
    Runnable read =
        () -> assertThatThrownBy(() -> device.run(DeviceTest::missTheDeadline)).hasMessage("late");
    List<Thread> readers = Stream.generate(() -> new Thread(read)).limit(20).toList();
    readers.forEach(Thread::start);
    for (Thread reader : readers) {
      reader.join();
    }

    assertThat(device.problem()).isEmpty();
    assertThat(device.serves()).isTrue();
  }

  @Test
  void hungReadOfCachedPagesSendsOtherReadersToTheDisk() throws IOException {
    boolean servedMeanwhile =
        device.watchCached(
            () -> {
              DeviceFaults.delay(DeviceHealth.READ_TIMEOUT);
              device.noteStall();
              return device.serves();
            });
    device.look();

    assertThat(servedMeanwhile).isFalse();
    assertThat(device.serves()).isTrue();
  }

  private static void missTheDeadline() throws StalledException {
    DeviceFaults.delay(Duration.ofMillis(100));
    throw new StalledException("late");
  }
}
