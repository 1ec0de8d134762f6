/**
 * Plays a trace through the shipped planner and through general policies of caching, to compare
 * them, and through the shipped planner of reading ahead on modelled disks. Each simulation is for
 * one thread.
 */
package dev.howdah.replay.simulation;
