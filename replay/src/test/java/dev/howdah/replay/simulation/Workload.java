package dev.howdah.replay.simulation;

import dev.howdah.replay.simulation.TraceWriter.Application;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** Synthetic workloads, with few blocks so that they are quick, and times at their real scale. */
enum Workload {
  LOOP(300) {
    @Override
    void write(TraceWriter trace, Random random) {
      loop(trace, 0, 30, 456, 600);
    }
  },
  HOURLY_LOOP(300) {
    @Override
    void write(TraceWriter trace, Random random) {
      loop(trace, 0, 30, 1200, 3600);
    }
  },
  ZIPF(300) {
    @Override
    void write(TraceWriter trace, Random random) {
      zipfJobs(trace, random, 1, 3000);
    }
  },
  CHANGING_PHASES(300) {
    @Override
    void write(TraceWriter trace, Random random) {
      zipfJobs(trace, random, 8, 400);
    }
  },
  /** The seven published mixes in turn, an hour each. */
  MIXES(304, 152) {
    @Override
    void write(TraceWriter trace, Random random) {
      int[] blocks = {122, 88, 104, 89, 18, 122, 47};
      String[] applications = {"1520", "1500", "4510", "1530", "1300", "4351", "6502"};
      String[] files = {"abac", "abcc", "dbac", "abbc", "aecf", "dbba", "gbca"};
      for (int mix = 0; mix < applications.length; mix++) {
        for (int slot = 0; slot < 4; slot++) {
          int kind = applications[mix].charAt(slot) - '0';
          String file = files[mix].substring(slot, slot + 1);
          int seconds = 4 * blocks[kind];
          for (int start = 120 * slot; start + seconds <= 3600; start += seconds) {
            trace.job(3600 * mix + start, file, blocks[kind], seconds, PUBLISHED.get(kind));
          }
        }
      }
    }
  },
  /** Hourly partitions that cool, dashboards on small tables, and backfills that are read once. */
  WAREHOUSE(62, 125, 250) {
    @Override
    void write(TraceWriter trace, Random random) {
      for (int minute = 0; minute < 24 * 60; minute++) {
        if (minute % 5 == 0) {
          trace.job(
              60 * minute, "dim" + random.nextInt(12), 5, 6, new Application("dashboard", 0.6));
        }
        if (random.nextBoolean()) {
          int hour = Math.max(0, minute / 60 - (int) (random.nextExponential() / 0.6));
          Application reader =
              random.nextBoolean()
                  ? new Application("report", 0.35)
                  : new Application("train", 0.03);
          trace.job(60 * minute + 7, "events" + hour, 45, 54, reader);
        }
        if (random.nextDouble() < 0.04) {
          trace.job(60 * minute + 20, "old" + minute, 375, 450, new Application("backfill", 0.13));
        }
      }
    }
  },
  /** Every ten minutes a job reads the last twenty partitions, one of which is new. */
  SLIDING_RANGE(100, 300) {
    @Override
    void write(TraceWriter trace, Random random) {
      for (int run = 0; run < 80; run++) {
        for (int at = 0; at < 20; at++) {
          trace.job(600 * run + 10 * at, "partition" + (run + at), 20, 10, PUBLISHED.get(1));
        }
      }
    }
  },

  // The ranking was not tuned on those that follow. Keep it so.

  /** Each data set is read from 3 to 12 times in a row, and then never again. */
  TRAINING(150, 400) {
    @Override
    void write(TraceWriter trace, Random random) {
      for (int run = 0; run < 100; run++) {
        int blocks = 20 + random.nextInt(100);
        double seconds = blocks * (1 + 3 * random.nextDouble());
        Application application = PUBLISHED.get(random.nextInt(PUBLISHED.size()));
        for (int pass = 2 + random.nextInt(10); pass >= 0; pass--) {
          trace.job(400 * run + pass * seconds, "set" + run, blocks, seconds, application);
        }
      }
    }
  },
  /** Each file is read by exactly two stages, so a second read says that it is finished with. */
  PIPELINE(200) {
    @Override
    void write(TraceWriter trace, Random random) {
      for (int batch = 0; batch < 600; batch++) {
        int blocks = 10 + random.nextInt(50);
        trace.job(60 * batch, "batch" + batch, blocks, 30, PUBLISHED.get(3));
        trace.job(
            60 * batch + 40 + random.nextInt(600), "batch" + batch, blocks, 30, PUBLISHED.get(1));
      }
    }
  },
  /** Newer files are likelier, and nothing else matters: the case that suits LRU. */
  RECENCY(100, 400) {
    @Override
    void write(TraceWriter trace, Random random) {
      recentJobs(trace, random, 0, 4000);
    }
  },
  /** Single blocks from a thousandth of a block to a whole one, of steady popularity. */
  MIXED_SIZES(100) {
    @Override
    void write(TraceWriter trace, Random random) {
      IntSupplier files = zipf(random, 5000, 0.8);
      for (int second = 0; second < 50_000; second++) {
        int file = files.getAsInt();
        long bytes = TraceWriter.BLOCK_BYTES >> new SplittableRandom(file).nextInt(11);
        trace.read(second, "file" + file, bytes, PUBLISHED.get(random.nextInt(PUBLISHED.size())));
      }
    }
  },
  /** Only the application of the lowest affinity ever reads anything twice. */
  MISLEADING_AFFINITY(200) {
    @Override
    void write(TraceWriter trace, Random random) {
      for (int job = 0; job < 800; job++) {
        trace.job(45 * job, "once" + job, 40, 60, PUBLISHED.get(0));
        trace.job(45 * job + 9, "again" + random.nextInt(15), 20, 60, PUBLISHED.get(6));
      }
    }
  },
  /** Two hours of a loop, then two in which new files are likelier, and so on. */
  ALTERNATING(200) {
    @Override
    void write(TraceWriter trace, Random random) {
      for (int start = 0; start < 4 * 14_400; start += 14_400) {
        loop(trace, start, 12, 400, 600);
        recentJobs(trace, random, start + 7200, 720);
      }
    }
  },
  /** The same tables each night for two weeks, with reads of new data by day. */
  NIGHTLY(400) {
    @Override
    void write(TraceWriter trace, Random random) {
      for (int day = 0; day < 14; day++) {
        loop(trace, 86_400 * day, 1, 800, 7200);
        for (int job = 0; job < 40; job++) {
          String file = "day" + day + "-" + random.nextInt(30);
          trace.job(86_400 * day + 30_000 + 900 * job, file, 25, 100, PUBLISHED.get(2));
        }
      }
    }
  },
  /** Twelve jobs, each with its own table and its own period, from a minute to two hours. */
  TIMETABLE(100, 300) {
    @Override
    void write(TraceWriter trace, Random random) {
      for (int table = 0; table < 12; table++) {
        double period = 60 * Math.pow(120, table / 11.0);
        int blocks = 10 + random.nextInt(80);
        Application application = PUBLISHED.get(random.nextInt(PUBLISHED.size()));
        for (double start = period * random.nextDouble(); start < 21_600; start += period) {
          trace.job(start + random.nextInt(30), "table" + table, blocks, 25, application);
        }
      }
    }
  },
  /** Analysts query one table a few times, seconds apart, and move on; a loop runs beside them. */
  SESSIONS(60, 200) {
    @Override
    void write(TraceWriter trace, Random random) {
      loop(trace, 0, 24, 240, 900);
      IntSupplier tables = zipf(random, 100, 0.7);
      for (int session = 0; session < 360; session++) {
        String table = "table" + tables.getAsInt();
        double second = 60 * session;
        for (int query = random.nextInt(8); query >= 0; query--) {
          trace.job(second, table, 12, 3, PUBLISHED.get(0));
          second += 3 + 20 * random.nextExponential();
        }
      }
    }
  },
  /** Each pass reads the same data in a new order, so that no block keeps a pace. */
  SHUFFLED_PASSES(100, 300) {
    @Override
    void write(TraceWriter trace, Random random) {
      List<Integer> files = new ArrayList<>(IntStream.range(0, 100).boxed().toList());
      for (int pass = 0; pass < 40; pass++) {
        Collections.shuffle(files, random);
        for (int at = 0; at < files.size(); at++) {
          trace.job(400 * pass + 4 * at, "shard" + files.get(at), 5, 4, PUBLISHED.get(1));
        }
      }
    }
  },
  /** Each new file is read by up to six consumers, after delays from seconds to hours. */
  FAN_OUT(100, 400) {
    @Override
    void write(TraceWriter trace, Random random) {
      for (int file = 0; file < 400; file++) {
        int blocks = 5 + random.nextInt(30);
        for (int consumer = random.nextInt(6); consumer >= 0; consumer--) {
          double delay = 300 * Math.exp(1.5 * random.nextGaussian());
          trace.job(90 * file + delay, "file" + file, blocks, 20, PUBLISHED.get(consumer));
        }
      }
    }
  },
  /** A table is scanned again and again as it grows, and is rewritten every twenty scans. */
  GROWING_TABLE(100, 250) {
    @Override
    void write(TraceWriter trace, Random random) {
      double second = 0;
      for (int scan = 0; scan < 80; scan++) {
        int blocks = 100 + 15 * (scan % 20);
        trace.job(second, "version" + scan / 20, blocks, blocks, PUBLISHED.get(1));
        second += blocks + 120 * random.nextDouble();
      }
    }
  },
  /** Each pass begins where the last one ended, so recency alone is as good as can be. */
  BACK_AND_FORTH(96, 400) {
    @Override
    void write(TraceWriter trace, Random random) {
      int blocks = 900;
      for (int pass = 0; pass < 60; pass++) {
        for (int step = 0; step < blocks; step++) {
          int block = pass % 2 == 0 ? step : blocks - 1 - step;
          trace.read(
              700 * pass + 0.7 * step, "part" + block, TraceWriter.BLOCK_BYTES, PUBLISHED.get(1));
        }
      }
    }
  };

  static final List<Application> PUBLISHED =
      List.of(
          new Application("grep", 0.638),
          new Application("aggregation", 0.321),
          new Application("join", 0.182),
          new Application("sort", 0.134),
          new Application("pagerank", 0.117),
          new Application("wordcount", 0.087),
          new Application("kmeans", 0.019));

  @SuppressWarnings("ImmutableEnumChecker") // Nothing writes to it.
  final int[] capacitiesInBlocks;

  Workload(int... capacitiesInBlocks) {
    this.capacitiesInBlocks = capacitiesInBlocks;
  }

  abstract void write(TraceWriter trace, Random random);

  static void loop(TraceWriter trace, int start, int rounds, int blocks, double seconds) {
    for (int job = 0; job < 8 * rounds; job++) {
      trace.job(
          start + job * seconds / 8, "loop" + job % 8, blocks / 8, seconds / 8, PUBLISHED.get(1));
    }
  }

  static void recentJobs(TraceWriter trace, Random random, int start, int jobs) {
    for (int job = 0; job < jobs; job++) {
      int file = job / 4 - (int) (8 * random.nextExponential());
      trace.job(start + 10 * job, start + "new" + file, 10, 10, PUBLISHED.get(1));
    }
  }

  /** Jobs pick among 200 files, all new in each phase; three in ten read a file once. */
  static void zipfJobs(TraceWriter trace, Random random, int phases, int jobsPerPhase) {
    IntSupplier popular = zipf(random, 200, 1);
    long salt = random.nextLong();
    for (int job = 0; job < phases * jobsPerPhase; job++) {
      int file = random.nextInt(10) < 3 ? -1 - job : job / jobsPerPhase * 200 + popular.getAsInt();
      SplittableRandom traits = new SplittableRandom(salt + file);
      int blocks = 2 + traits.nextInt(32);
      int kind = random.nextInt(10) < 7 ? traits.nextInt(7) : random.nextInt(7);
      trace.job(20 * job, "file" + file, blocks, 4 * blocks, PUBLISHED.get(kind));
    }
  }

  static IntSupplier zipf(Random random, int count, double skew) {
    double[] sums = new double[count];
    for (int rank = 0; rank < count; rank++) {
      sums[rank] = (rank == 0 ? 0 : sums[rank - 1]) + Math.pow(rank + 1, -skew);
    }
    return () -> Math.abs(Arrays.binarySearch(sums, random.nextDouble() * sums[count - 1]) + 1);
  }
}
