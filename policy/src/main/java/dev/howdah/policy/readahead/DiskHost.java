package dev.howdah.policy.readahead;

/** A DataNode, as far as its page cache takes blocks that are read ahead. */
public final class DiskHost {
  /** Where the planner's decisions for the node go. */
  public interface Orders {
    /** The earliest due is loaded first. */
    void load(long blockId, LoadKind kind, long dueInMillis);

    void release(long blockId);
  }

  final Orders orders;
  long roomBytes;
  long heldBytes;

  private final String uuid;
  private final NetworkLink link = new NetworkLink();

  public DiskHost(String uuid, Orders orders) {
    this.uuid = uuid;
    this.orders = orders;
  }

  public NetworkLink link() {
    return link;
  }

  public String uuid() {
    return uuid;
  }
}
