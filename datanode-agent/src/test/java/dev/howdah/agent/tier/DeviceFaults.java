package dev.howdah.agent.tier;

import java.io.IOException;
import java.nio.file.Path;

/** Lets tests in other packages break the devices under the tiers. */
public final class DeviceFaults {
  /** Runs before each operation on a folder. */
  public interface Fault {
    void before(Path folder) throws IOException;
  }

  private DeviceFaults() {}

  public static void inject(Fault fault) {
    Device.injector = fault::before;
  }

  public static void mend() {
    inject(folder -> {});
  }
}
