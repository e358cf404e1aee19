//! Sums up a job that is over.

use crate::rank::Crew;
use crate::scheduler::{Claimed, Local, Station};
use std::time::{Duration, Instant};
use wasmpi_engine::Shard;
use wasmpi_insight::{Cause, Ending, Outcome, Part, RankReport, Review, Stats, Tracer};

/// A thread that was left behind inside a call keeps its station, whose traffic then stays unknown.
const CLAIM_PATIENCE: Duration = Duration::from_secs(1);

/// What this machine knows. `cause` is `None` if the ranks all ended by themselves.
pub fn part(crew: &Crew, cause: Option<&Cause>) -> (Part, Option<Review>) {
    let (mut claims, is_simulated) = (claim_all(crew), crew.shared.observation.is_simulated());
    let review = claims.iter_mut().flatten().find_map(|claimed| review(claimed, cause.is_none()));
    let mut part = Part::default();
    for (rank, shard) in shards(crew, &claims) {
        let seconds = if is_simulated { 0.0 } else { crew.seconds_of(rank) };
        let traffic = shard.map_or_default(|shard| shard.traffic(rank));
        part.ranks.push(RankReport::new(
            rank,
            seconds,
            crew.shared.memories.granted_bytes(rank),
            traffic,
        ));
        part.have_started.push(crew.has_started(rank));
        if cause == Some(&Cause::Deadlock) {
            part.standings.push(shard.map_or_default(|shard| shard.standing(rank)));
        }
    }
    for tracer in claims.iter().flatten().filter_map(|claimed| claimed.insight.tracer.as_deref()) {
        tracer.flush();
        part.totals.extend(crew.shared.observation.keeps_stats.then(|| tracer.totals()));
    }
    (part, review)
}

pub fn outcome(
    crew: &Crew,
    whole: Part,
    endings: Vec<(u32, Ending)>,
    cause: Option<Cause>,
) -> Outcome {
    let (Part { ranks, have_started, standings, totals }, observation) =
        (whole, &crew.shared.observation);
    let cause = cause
        .or(observation.trace.as_ref().and_then(|file| file.write(Tracer::FOOTER, true).err()));
    let mut outcome =
        Outcome::new(cause, ranks, endings, |rank| have_started[rank as usize], || standings);
    (outcome.stdout, outcome.stderr, outcome.notices) = crew.shared.output.take();
    let lifetimes = outcome.ranks.iter().map(|rank| rank.seconds);
    outcome.stats =
        observation.keeps_stats.then(|| Stats::new(totals, lifetimes, observation.is_simulated()));
    if !observation.is_simulated() {
        outcome.seconds = crew.shared.clock.elapsed().as_secs_f64();
    }
    outcome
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

fn review(Local { insight, shard, .. }: &mut Local, have_all_ended: bool) -> Option<Review> {
    let simulation = insight.simulation.as_mut()?;
    // The last rank's end can be known here before the simulation has looked again.
    let end = insight.end.or_else(|| have_all_ended.then(|| simulation.next(shard)));
    simulation.review(shard, end)
}
