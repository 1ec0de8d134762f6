package dev.howdah.hooks.hadoop;

import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;

/** Sees, and may edit, an application master's calls to the ResourceManager. Must not throw. */
public interface AllocatorListener {
  void beforeAllocate(AllocateRequest request);

  void afterAllocate(AllocateResponse response);

  /** A call failed. The ResourceManager may have missed it, or restarted and forgotten all. */
  void onFailedCall();

  void onStop();
}
