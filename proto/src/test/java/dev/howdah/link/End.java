package dev.howdah.link;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** One end of a stream, which remembers what it heard. */
final class End<I, O> implements Conversation<I> {
  final Peer<O> peer;
  final Consumer<I> reaction;
  final List<I> heard = new CopyOnWriteArrayList<>();
  volatile int closings;

  End(Peer<O> peer, Consumer<I> reaction) {
    this.peer = peer;
    this.reaction = reaction;
  }

  static <I, O> End<I, O> join(List<End<I, O>> all, Peer<O> peer, Consumer<I> reaction) {
    End<I, O> end = new End<>(peer, reaction);
    all.add(end);
    return end;
  }

  @Override
  public void onMessage(I message) {
    heard.add(message);
    reaction.accept(message);
  }

  @Override
  public synchronized void onClosed() {
    closings++;
  }
}
