package dev.howdah.namenode.coordinator;

import dev.howdah.link.Conversation;
import dev.howdah.link.Peer;
import dev.howdah.link.Wire;
import dev.howdah.namenode.applications.Applications;
import dev.howdah.namenode.coordinator.Sightings.Sighting;
import dev.howdah.policy.Policy;
import dev.howdah.proto.Daemon;
import dev.howdah.proto.SchedulerCommand;
import dev.howdah.proto.SchedulerMessage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The ResourceManagers that are connected. Only the coordinator's thread calls. */
final class Schedulers {
  private final Map<Peer<SchedulerCommand>, Daemon> connected = new HashMap<>();
  private final SteeredCallers steered = new SteeredCallers();
  private final Applications applications;
  private final ClusterLoad load;

  Schedulers(Applications applications, ClusterLoad load) {
    this.applications = applications;
    this.load = load;
  }

  Conversation<SchedulerMessage> accept(Peer<SchedulerCommand> peer) {
    connected.put(peer, Daemon.getDefaultInstance());
    return new Conversation<>() {
      @Override
      public void onMessage(SchedulerMessage message) {
        if (message.hasDaemon()) {
          connected.replace(peer, message.getDaemon());
        }
        if (message.hasLoad()) {
          load.hear(peer, message.getLoad());
        }
        message.getApplicationsList().forEach(applications::onApplication);
      }

      @Override
      public void onClosed() {
        connected.remove(peer);
        load.forget(peer);
      }
    };
  }

  /** Sends all that a ResourceManager must know. */
  void brief(Peer<SchedulerCommand> peer, Term term, Policy policy, long nowMillis) {
    peer.send(
        SchedulerCommand.newBuilder()
            .setEpoch(term.epoch())
            .setBlockPool(term.blockPool())
            .setSettings(Wire.schedulerSettings(policy))
            .build());
    steered.tellAll(term, peer, nowMillis);
  }

  void briefAll(Term term, Policy policy, long nowMillis) {
    List.copyOf(connected.keySet()).forEach(peer -> brief(peer, term, policy, nowMillis));
  }

  void onNarrowed(Sighting listing, long nowMillis) {
    steered.onNarrowed(listing, nowMillis);
  }

  void tellNews(Term term) {
    steered.tellNews(term, connected.keySet());
  }

  int count() {
    return connected.size();
  }

  List<DaemonFacts> facts() {
    return connected.values().stream()
        .map(daemon -> DaemonFacts.of(daemon, daemon.getHost(), null, null))
        .toList();
  }
}
