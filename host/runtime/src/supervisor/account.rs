//! Sums up a job that is over.

use crate::outcome::{Cause, Frame, Group, Outcome, Position, RankReport, Ranks};
use crate::rank::{Crew, Ending, Fate};
use std::collections::HashMap;
use std::time::{Duration, Instant};

/// A thread that was left behind inside a call keeps its station, whose traffic then stays unknown.
const CLAIM_PATIENCE: Duration = Duration::from_secs(1);

/// `cause` is `None` if the ranks all ended by themselves.
pub fn outcome(crew: &Crew, endings: Vec<(u32, Ending)>, cause: Option<Cause>) -> Outcome {
    let mut ranks = rank_reports(crew);
    let silent = |rank| {
        let position =
            if crew.has_started(rank) { Position::Computing } else { Position::NotStarted };
        Some((rank, position, Vec::new()))
    };
    let mut positions: Vec<_> = (0..ranks.len() as u32).map(silent).collect();
    let mut faults = Vec::new();
    for (rank, Ending { fate, backtrace, seconds, .. }) in endings {
        let (report, position) = (&mut ranks[rank as usize], &mut positions[rank as usize]);
        (report.seconds, *position) = (seconds, None);
        match fate {
            Fate::Finished => report.status = Some(0),
            Fate::Stopped(at) => *position = Some((rank, at, backtrace)),
            Fate::Failed(fault) => {
                report.status = Some(fault.status());
                faults.push((rank, fault, backtrace));
            }
        }
    }
    let cause = cause.unwrap_or(if faults.is_empty() { Cause::Finished } else { Cause::Failed });
    if !matches!(cause, Cause::Deadlock | Cause::Timeout | Cause::Stopped) {
        positions.clear();
    }
    let (stdout, stderr, notices) = crew.shared.output.take();
    Outcome {
        status: cause.status(faults.first().map(|(_, fault, _)| fault)),
        cause,
        faults: grouped(faults),
        positions: grouped(positions.into_iter().flatten()),
        notices,
        seconds: crew.shared.started.elapsed().as_secs_f64(),
        ranks,
        stdout,
        stderr,
    }
}

/// As if no rank had ended.
fn rank_reports(crew: &Crew) -> Vec<RankReport> {
    let (shared, started) = (&crew.shared, Instant::now());
    let mut reports = Vec::new();
    for station in shared.scheduler.stations() {
        let mut claimed = station.try_claim();
        while claimed.is_none() && started.elapsed() < CLAIM_PATIENCE {
            std::thread::yield_now();
            claimed = station.try_claim();
        }
        reports.extend(station.ranks.clone().map(|rank| {
            let traffic = claimed.as_ref().map(|claimed| claimed.shard.traffic(rank));
            let traffic = traffic.unwrap_or_default();
            RankReport {
                rank,
                status: None,
                seconds: crew.seconds_of(rank),
                memory_bytes: shared.memories.granted_bytes(rank),
                messages_sent: traffic.messages_sent,
                bytes_sent: traffic.bytes_sent,
                messages_received: traffic.messages_received,
                bytes_received: traffic.bytes_received,
            }
        }));
    }
    reports
}

/// Groups keep the order of their first members.
fn grouped<T: Clone + Eq + std::hash::Hash>(
    entries: impl IntoIterator<Item = (u32, T, Vec<Frame>)>,
) -> Vec<Group<T>> {
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    for (rank, what, backtrace) in entries {
        let place = *places.entry((what, backtrace)).or_insert_with_key(|(what, backtrace)| {
            let (what, backtrace) = (what.clone(), backtrace.clone());
            groups.push(Group { ranks: Ranks::default(), what, backtrace });
            groups.len() - 1
        });
        groups[place].ranks.0.push(rank);
    }
    groups.iter_mut().for_each(|group| group.ranks.0.sort_unstable());
    groups
}
