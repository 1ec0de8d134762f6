package dev.howdah.it;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Lists listening TCP sockets from Linux's /proc. Elsewhere it finds none. */
final class Listeners {
  record Listener(long pid, InetAddress address) {}

  private static final String LISTENING = "0A";

  private Listeners() {}

  static List<Listener> ofThisProcessTree() throws IOException {
    Map<String, InetAddress> sockets = listeningSockets();
    ProcessHandle self = ProcessHandle.current();
    List<Listener> found = new ArrayList<>();
    for (ProcessHandle process : Stream.concat(Stream.of(self), self.descendants()).toList()) {
      File[] descriptors = new File("/proc/" + process.pid() + "/fd").listFiles();
      for (File descriptor : descriptors == null ? new File[0] : descriptors) {
        InetAddress address = sockets.get(targetOf(descriptor));
        if (address != null) {
          found.add(new Listener(process.pid(), address));
        }
      }
    }
    return found;
  }

  private static String targetOf(File descriptor) {
    try {
      return Files.readSymbolicLink(descriptor.toPath()).toString();
    } catch (IOException closedMeanwhile) {
      return "";
    }
  }

  private static Map<String, InetAddress> listeningSockets() throws IOException {
    Map<String, InetAddress> sockets = new HashMap<>();
    for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
      for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
        String[] fields = line.strip().split("\\s+", -1);
        if (fields[3].equals(LISTENING)) {
          sockets.put("socket:[" + fields[9] + "]", address(fields[1].split(":", -1)[0]));
        }
      }
    }
    return sockets;
  }

  /** The kernel prints each four bytes of an address as a number in the machine's byte order. */
  private static InetAddress address(String hex) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(hex.length() / 2).order(ByteOrder.nativeOrder());
    for (int at = 0; at < hex.length(); at += 8) {
      bytes.putInt(HexFormat.fromHexDigits(hex, at, at + 8));
    }
    return InetAddress.getByAddress(bytes.array());
  }
}
