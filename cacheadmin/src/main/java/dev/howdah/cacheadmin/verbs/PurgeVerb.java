package dev.howdah.cacheadmin.verbs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.howdah.base.config.CoordinatorAddresses;
import dev.howdah.base.config.SiteKeys;
import dev.howdah.base.install.HadoopDaemon;
import dev.howdah.base.install.Purgeable;
import dev.howdah.base.install.Purgeable.Place;
import dev.howdah.cacheadmin.client.NameServices;
import dev.howdah.cacheadmin.output.CommandException;
import dev.howdah.cacheadmin.output.Console;
import dev.howdah.cacheadmin.output.Figures;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "-purge",
    description =
        """
        Remove what Howdah has left on this host: the copies in its tiers' directories and, on a \
        NameNode's host, the policy, its history, holds and what was learned, also in ZooKeeper. \
        First restart the daemons without their plugins. It asks before it removes anything.""")
public final class PurgeVerb implements Verb {
  private static final int CONNECT_MILLIS = 3_000;

  private record Found(String kind, String location, int items) {}

  private record Result(boolean removed, List<Found> places) {}

  @Option(names = "-dryRun", description = "Only list what is there.")
  boolean dryRun;

  @Option(names = "-force", description = "Do not ask for a confirmation.")
  boolean force;

  @Override
  public int run(Console console, NameServices cluster) throws IOException {
    Configuration site = cluster.site();
    List<String> badValues = SiteKeys.badValues(site);
    if (!badValues.isEmpty()) {
      throw new CommandException(badValues);
    }
    boolean removing = !dryRun;
    if (removing) {
      requireOutOfUse(site);
    }
    List<Place> places = new ArrayList<>();
    try {
      for (Purgeable remains : ServiceLoader.load(Purgeable.class, getClass().getClassLoader())) {
        places.addAll(remains.find(site));
      }
      if (removing && !places.isEmpty() && !force) {
        confirm(places, console);
      }
      for (Place place : removing ? places : List.<Place>of()) {
        place.removal().run();
      }
    } catch (AccessDeniedException e) {
      throw new IOException("no permission for " + e.getFile() + "; run as the daemon's user", e);
    }
    List<Found> found =
        places.stream().map(each -> new Found(each.kind(), each.location(), each.items())).toList();
    return console.show(
        new Result(removing, found),
        () -> {
          places.forEach(
              place -> console.line((removing ? "Removed " : "Found ") + describe(place)));
          if (places.isEmpty()) {
            console.line("Nothing of Howdah's is in the directories that the site files name.");
          }
        });
  }

  /** A daemon that runs Howdah, now or at its next start, would only make it all again. */
  private static void requireOutOfUse(Configuration site) throws CommandException {
    List<String> uses = new ArrayList<>();
    for (HadoopDaemon daemon : List.of(HadoopDaemon.NAMENODE, HadoopDaemon.DATANODE)) {
      if (daemon.hasPluginIn(site)) {
        uses.add(daemon.key() + " still names " + daemon.plugin());
      }
    }
    for (InetSocketAddress coordinator : CoordinatorAddresses.all(site)) {
      try (Socket socket = new Socket()) {
        String host = coordinator.getHostString();
        socket.connect(new InetSocketAddress(host, coordinator.getPort()), CONNECT_MILLIS);
        uses.add("a coordinator still runs at " + host + ":" + coordinator.getPort());
      } catch (IOException gone) {
        // That NameNode runs as stock, or is down.
      }
    }
    if (!uses.isEmpty()) {
      uses.add(
          "nothing was removed. Take the plugins out of the site files, and restart the daemons"
              + " first. To empty the tiers of a running cluster, use -setMode disabled.");
      throw new CommandException(uses);
    }
  }

  private static void confirm(List<Place> places, Console console) throws IOException {
    places.forEach(place -> console.progress("Found " + describe(place)));
    console.progress("This cannot be undone. Type yes to remove it all:");
    String answer = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
    if (answer == null || !answer.strip().matches("(?i)y|yes")) {
      throw new IOException("nothing was removed. Answer yes or, in a script, give -force.");
    }
  }

  private static String describe(Place place) {
    return "%s: %s in %s"
        .formatted(place.kind(), Figures.count(place.items(), "item"), place.location());
  }
}
