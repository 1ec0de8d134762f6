/**
 * Reads rolled up by table, queue, user and file.
 *
 * <p>The coordinator's thread sums them in a {@code PendingUsage}. Any other thread may use the
 * {@code UsageAccounts}, which takes those sums over and looks up their paths.
 */
package dev.howdah.namenode.usage;
