/**
 * Cluster mode: the lock table replicated by Apache Ratis, which no other package uses.
 *
 * <p>Commands go from {@code RaftCommandLog} through a {@code Reign}, which packs and stamps them, into Ratis, and come
 * out committed at every member's {@code Replica}. {@code ClusterMember} puts the parts together.
 */
@NullMarked
package dev.ticketlock.standalone.raft;

import org.jspecify.annotations.NullMarked;
