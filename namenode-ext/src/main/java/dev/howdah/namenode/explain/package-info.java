/** Why a block is cached or not: what the coordinator knows of it, and the words for that. */
package dev.howdah.namenode.explain;
