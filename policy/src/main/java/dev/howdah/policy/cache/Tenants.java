package dev.howdah.policy.cache;

import java.util.Arrays;
import java.util.List;

/**
 * How much of all tiers each tenant holds, against its quota. Tenant 0 is everyone without a quota,
 * and has the share that the others leave.
 */
final class Tenants {
  private double[] shares = {};
  private long[] usedBytes = {};
  private long[] heldBytes = {};
  private long capacityBytes;

  Tenants(List<Double> quotas) {
    setShares(quotas);
  }

  /** Each account stays with its number. */
  void setShares(List<Double> quotas) {
    shares = new double[quotas.size() + 1];
    usedBytes = Arrays.copyOf(usedBytes, shares.length);
    heldBytes = new long[shares.length];
    shares[0] = 1;
    for (int i = 0; i < quotas.size(); i++) {
      shares[i + 1] = quotas.get(i);
      shares[0] -= quotas.get(i);
    }
  }

  int count() {
    return shares.length;
  }

  void addCapacity(long bytes) {
    capacityBytes += bytes;
  }

  void charge(int tenant, long bytes) {
    usedBytes[tenant] += bytes;
  }

  /** What the tenant holds by its own order. It lasts until the shares change. */
  void setHeldBytes(int tenant, long bytes) {
    heldBytes[tenant] = bytes;
  }

  long quotaBytes(int tenant) {
    return Math.round(shares[tenant] * capacityBytes);
  }

  long capacityBytes() {
    return capacityBytes;
  }

  /** Whether the tenant would be within its quota with this much more. */
  boolean isWithin(int tenant, long moreBytes) {
    return usedBytes[tenant] + heldBytes[tenant] + moreBytes <= quotaBytes(tenant);
  }
}
