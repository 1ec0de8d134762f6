package dev.howdah.sandbox.model;

import java.io.InterruptedIOException;
import java.util.concurrent.locks.LockSupport;

/** The time in which modelled disks work and their readers wait. Any thread may call. */
public interface Clock {
  Clock REAL =
      new Clock() {
        @Override
        public long nowNanos() {
          return System.nanoTime();
        }

        @Override
        public void sleepUntil(long nanos) throws InterruptedIOException {
          for (long left; (left = nanos - System.nanoTime()) > 0; ) {
            LockSupport.parkNanos(left);
            if (Thread.currentThread().isInterrupted()) {
              throw new InterruptedIOException("interrupted while waiting for the modelled disk");
            }
          }
        }
      };

  long nowNanos();

  void sleepUntil(long nanos) throws InterruptedIOException;
}
