package dev.howdah.namenode.rest;

import java.util.concurrent.Semaphore;

/** Bounds the requests that anyone may send, and that each may list a large directory. */
final class ListingTurns {
  private static final int REQUESTS_AT_ONCE = 4;

  private final Semaphore turns = new Semaphore(REQUESTS_AT_ONCE);

  Route.Handler inTurn(Route.Handler handler) {
    return call -> {
      if (!turns.tryAcquire()) {
        throw new Problem(503, REQUESTS_AT_ONCE + " other paths are being listed; try again");
      }
      try {
        return handler.handle(call);
      } finally {
        turns.release();
      }
    };
  }
}
