package dev.howdah.link;

/**
 * What one side does with one stream. Calls come one at a time, in order; the next message is not
 * taken from the network until the last has been handled. If a call throws, the stream ends.
 */
public interface Conversation<T> {
  void onMessage(T message);

  /** On the listening side: {@link Peer#isReady} has become true. */
  default void onReady() {}

  /** Called once, last, however the stream ended. */
  void onClosed();

  /** Begins a conversation when a stream opens. */
  @FunctionalInterface
  interface Starter<I, O> {
    Conversation<I> start(Peer<O> peer);
  }
}
