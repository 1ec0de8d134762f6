package dev.howdah.sandbox.model;

/** One piece of a replica, counted from 0. */
record Extent(long blockId, long index) {
  Extent next() {
    return new Extent(blockId, index + 1);
  }
}
