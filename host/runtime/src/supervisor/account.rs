//! Sums up a job that is over.

use crate::outcome::{Cause, Frame, Group, Outcome, Position, RankReport, Ranks};
use crate::rank::{Crew, Ending, Fate};
use crate::scheduler::{Claimed, Local, Station};
use std::collections::HashMap;
use std::time::{Duration, Instant};
use wasmpi_engine::Shard;
use wasmpi_insight::{Deadlock, Review, Stats, Tracer};

/// A thread that was left behind inside a call keeps its station, whose traffic then stays unknown.
const CLAIM_PATIENCE: Duration = Duration::from_secs(1);

/// `cause` is `None` if the ranks all ended by themselves.
pub fn outcome(
    crew: &Crew,
    endings: Vec<(u32, Ending)>,
    cause: Option<Cause>,
) -> (Outcome, Option<Review>) {
    let mut claims = claim_all(crew);
    let review = claims[0].as_mut().and_then(|claimed| review(claimed, cause.is_none()));
    let mut ranks: Vec<_> =
        shards(crew, &claims).map(|(rank, shard)| rank_report(crew, rank, shard)).collect();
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
    let stats = finish_tracing(crew, &claims, &ranks);
    let cause = cause.or(stats.as_ref().err().cloned()).unwrap_or(if faults.is_empty() {
        Cause::Finished
    } else {
        Cause::Failed
    });
    if !matches!(cause, Cause::Deadlock | Cause::Timeout | Cause::Stopped) {
        positions.clear();
    }
    let (stdout, stderr, notices) = crew.shared.output.take();
    let standing = |(rank, shard): (u32, Option<&Shard>)| {
        shard.map(|shard| shard.standing(rank)).unwrap_or_default()
    };
    let deadlock = || Deadlock::explain(&shards(crew, &claims).map(standing).collect::<Vec<_>>());
    let seconds = match crew.shared.observation.schedule {
        Some(_) => ranks.iter().map(|rank| rank.seconds).fold(0.0, f64::max),
        None => crew.shared.started.elapsed().as_secs_f64(),
    };
    let outcome = Outcome {
        deadlock: (cause == Cause::Deadlock).then(deadlock),
        status: cause.status(faults.first().map(|(_, fault, _)| fault)),
        cause,
        faults: grouped(faults),
        positions: grouped(positions.into_iter().flatten()),
        notices,
        findings: Vec::new(),
        exploration: None,
        stats: stats.ok().flatten(),
        seconds,
        ranks,
        stdout,
        stderr,
    };
    (outcome, review)
}

fn claim_all(crew: &Crew) -> Vec<Option<Claimed<'_>>> {
    let started = Instant::now();
    let claim = |station| {
        let mut claimed = Station::try_claim(station);
        while claimed.is_none() && started.elapsed() < CLAIM_PATIENCE {
            std::thread::yield_now();
            claimed = Station::try_claim(station);
        }
        claimed
    };
    crew.shared.scheduler.stations().iter().map(|station| claim(station)).collect()
}

/// Each rank with its shard, if that could be claimed.
fn shards<'a>(
    crew: &'a Crew,
    claims: &'a [Option<Claimed<'_>>],
) -> impl Iterator<Item = (u32, Option<&'a Shard>)> {
    let stations = crew.shared.scheduler.stations().iter().zip(claims);
    stations.flat_map(|(station, claimed)| {
        station
            .ranks
            .clone()
            .map(move |rank| (rank, claimed.as_ref().map(|claimed| &claimed.shard)))
    })
}

/// As if the rank had not ended.
fn rank_report(crew: &Crew, rank: u32, shard: Option<&Shard>) -> RankReport {
    let traffic = shard.map(|shard| shard.traffic(rank)).unwrap_or_default();
    RankReport {
        rank,
        status: None,
        seconds: if crew.shared.observation.schedule.is_some() {
            0.0
        } else {
            crew.seconds_of(rank)
        },
        memory_bytes: crew.shared.memories.granted_bytes(rank),
        messages_sent: traffic.messages_sent,
        bytes_sent: traffic.bytes_sent,
        messages_received: traffic.messages_received,
        bytes_received: traffic.bytes_received,
    }
}

fn review(Local { insight, shard, .. }: &mut Local, have_all_ended: bool) -> Option<Review> {
    let simulation = insight.simulation.as_mut()?;
    // The last rank's end can be known here before the simulation has looked again.
    let end = insight.end.or_else(|| have_all_ended.then(|| simulation.next(shard)));
    simulation.review(shard, end)
}

/// Ends the trace, and gives the totals if they are wanted.
fn finish_tracing(
    crew: &Crew,
    claims: &[Option<Claimed<'_>>],
    ranks: &[RankReport],
) -> Result<Option<Stats>, Cause> {
    let observation = &crew.shared.observation;
    let tracers: Vec<_> =
        claims.iter().flatten().filter_map(|claimed| claimed.insight.tracer.as_deref()).collect();
    tracers.iter().for_each(|tracer| tracer.flush());
    observation.trace.as_ref().map(|file| file.write(Tracer::FOOTER, true)).transpose()?;
    let stats = || {
        Stats::new(&tracers, ranks.iter().map(|rank| rank.seconds), observation.schedule.is_some())
    };
    Ok(observation.keeps_stats.then(stats))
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
