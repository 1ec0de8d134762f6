/**
 * What is kept by order, by its path: the policy's rules, and holds.
 *
 * <p>The coordinator knows only blocks, and forgets them at a failover. These classes turn paths
 * into blocks for it, on threads of their own.
 */
package dev.howdah.namenode.rules;
