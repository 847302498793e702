package dev.ticketlock.standalone.raft;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.RaftServerConfigKeys.Log;
import org.apache.ratis.server.RaftServerConfigKeys.Rpc;
import org.apache.ratis.server.RaftServerConfigKeys.Snapshot;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;

/** Where Ratis's defaults do not suit a lock server. */
final class RaftTuning {
    /** The most that one call carries of entries or of a snapshot. It also bounds one entry. */
    static final int MAX_TRANSFER_BYTES = 1024 * 1024;

    private static final long MAX_SEGMENT_BYTES = 4 * 1024 * 1024;
    private static final int SEGMENTS_PER_SNAPSHOT = 4;
    private static final int ENTRIES_KEPT_FOR_SLOW_FOLLOWERS = 32;
    private static final int SNAPSHOTS_KEPT = 2;

    private RaftTuning() {}

    static RaftProperties properties(ClusterSettings settings, Path directory) {
        RaftProperties properties = new RaftProperties();
        RaftConfigKeys.Rpc.setType(properties, new RaftTransportType());
        RaftServerConfigKeys.setStorageDir(properties, List.of(directory.toFile()));
        setTimeouts(properties, settings.electionTimeout());
        setLog(properties, settings.snapshotBytes());
        return properties;
    }

    private static void setTimeouts(RaftProperties properties, Duration election) {
        Rpc.setTimeoutMin(properties, time(election));
        Rpc.setTimeoutMax(properties, time(election.multipliedBy(2)));
        // A starting node asks sooner. That disturbs no running leader, as Ratis polls before it raises the term.
        Rpc.setFirstElectionTimeoutMin(properties, time(election.dividedBy(4)));
        Rpc.setFirstElectionTimeoutMax(properties, time(election));
        // How long a leader that lost its quorum stays out of elections. The default of 10 s can be an outage as long.
        RaftServerConfigKeys.LeaderElection.setLeaderStepDownWaitTime(properties, time(election.multipliedBy(3)));
        // No rule here trusts a paused process, so it may carry on when it wakes.
        RaftServerConfigKeys.setCloseThreshold(properties, time(Duration.ofDays(365)));
        RaftServerConfigKeys.setStagingTimeout(properties, time(Duration.ofSeconds(10)));
        // No entry is ever submitted twice, so the cache only costs memory.
        RaftServerConfigKeys.RetryCache.setExpiryTime(properties, time(Duration.ofSeconds(2)));
    }

    private static void setLog(RaftProperties properties, long snapshotBytes) {
        // Only whole segments are purged.
        SizeInBytes segment = SizeInBytes.valueOf(Math.min(MAX_SEGMENT_BYTES, snapshotBytes / SEGMENTS_PER_SNAPSHOT));
        Log.setSegmentSizeMax(properties, segment);
        Log.setPreallocatedSize(properties, segment);
        Log.setSegmentCacheNumMax(properties, 2);
        Log.setWriteBufferSize(properties, SizeInBytes.valueOf(2L * MAX_TRANSFER_BYTES));
        Log.Appender.setBufferByteLimit(properties, SizeInBytes.valueOf(MAX_TRANSFER_BYTES));
        Log.Appender.setSnapshotChunkSizeMax(properties, SizeInBytes.valueOf(MAX_TRANSFER_BYTES));
        // Saves a second entry for each commit.
        Log.setLogMetadataEnabled(properties, false);
        // Saves a thread switch. PeerService already lets only one append run at a time.
        Log.setAppendEntriesComposeEnabled(properties, false);

        // Otherwise a member that is down would keep the others' logs growing.
        Log.setPurgeUptoSnapshotIndex(properties, true);
        Log.setPurgeGap(properties, 1);
        Log.setPurgePreservationLogNum(properties, ENTRIES_KEPT_FOR_SLOW_FOLLOWERS);
        Snapshot.setRetentionFileNum(properties, SNAPSHOTS_KEPT);
    }

    private static TimeDuration time(Duration duration) {
        return TimeDuration.valueOf(duration.toMillis(), TimeUnit.MILLISECONDS);
    }
}
