package dev.howdah.bench.namenode;

import java.nio.charset.StandardCharsets;
import java.util.UUID;

/** The simulated cluster's nodes, files and replicas, which every process works out alike. */
public final class Tree {
  public static final int NODES = 1000;
  public static final int BLOCKS = 1_000_000;
  public static final int REPLICAS = 3;
  public static final long BLOCK_BYTES = 128L << 20;
  public static final int BLOCKS_IN_A_FILE = 4;
  public static final int FILES_IN_A_FOLDER = 10;
  public static final int FILES = BLOCKS / BLOCKS_IN_A_FILE;

  private static final int FOLDERS_IN_A_TABLE = 2;
  static final int FILES_IN_A_TABLE = FOLDERS_IN_A_TABLE * FILES_IN_A_FOLDER;
  static final int TABLES_IN_A_DATABASE = 5000;

  /** A node's tier, of 16 GiB. */
  static final int TIER_BLOCKS = 128;

  /** The first blocks, which just fill the tiers. */
  public static final int HOT_BLOCKS = NODES * TIER_BLOCKS;

  private static final long FIRST_BLOCK_ID = 1L << 40;

  private Tree() {}

  public static long blockId(int block) {
    return FIRST_BLOCK_ID + block;
  }

  public static int nodeOf(int block, int replica) {
    return (block + replica * (NODES / REPLICAS)) % NODES;
  }

  public static String nodeName(int node) {
    return "node" + node;
  }

  /** Of the named node's one disk. */
  public static String storageId(String node) {
    return "DS-" + UUID.nameUUIDFromBytes(node.getBytes(StandardCharsets.UTF_8));
  }

  /** On loopback, so that its agent can dial from there. */
  public static String nodeAddress(int node) {
    return "127.1." + node / 250 + "." + (1 + node % 250);
  }

  public static String folderOf(int file) {
    int folder = file / FILES_IN_A_FOLDER;
    int table = folder / FOLDERS_IN_A_TABLE;
    return "/warehouse/db"
        + table / TABLES_IN_A_DATABASE
        + "/table"
        + table
        + "/day="
        + folder % FOLDERS_IN_A_TABLE;
  }

  public static String nameOf(int file) {
    return "part-" + file % FILES_IN_A_FOLDER;
  }

  static String pathOf(int file) {
    return folderOf(file) + "/" + nameOf(file);
  }
}
