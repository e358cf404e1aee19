//! Why a job is stuck: who waits for whom, and which message almost fits.

use crate::Ranks;
use serde::Serialize;
use std::collections::BTreeMap;
use wasmpi_engine::{Context, Envelope, Key, Standing, Wanted, mpi};

const MAX_HINTS: usize = 6;
/// Of each rank's receives and unmatched messages, and of the ranks that a collective lacks.
const MAX_CONSIDERED: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Deadlock {
    /// Each waits for the next, and the last for the first. Empty if there is no such cycle.
    pub cycle: Vec<u32>,
    /// Receives that a message almost matches.
    pub near_misses: Vec<String>,
    /// Collectives that cannot finish.
    pub collectives: Vec<String>,
}

impl Deadlock {
    /// Takes the standing of every rank of the job, in order.
    pub fn explain(standings: &[Standing]) -> Self {
        let mut waits_for = vec![Vec::new(); standings.len()];
        for (standing, others) in standings.iter().zip(&mut waits_for) {
            others.extend(standing.wanted.iter().filter_map(|wanted| wanted.from));
        }
        for (envelope, _) in Self::blocked_sends(standings) {
            waits_for[envelope.from as usize].push(envelope.to);
        }
        let mut collectives = Vec::new();
        for Gathering { waiting, absent } in gatherings(standings) {
            for &rank in &waiting.0 {
                waits_for[rank as usize].extend(absent.0.iter().take(MAX_CONSIDERED));
            }
            collectives.push(match absent.0[..] {
                [] => format!(
                    "{waiting} entered different collectives, or one with arguments that disagree"
                ),
                _ => format!("{waiting} entered a collective that {absent} did not"),
            });
        }
        collectives.truncate(MAX_HINTS);
        Self { cycle: find_cycle(&waits_for), near_misses: near_misses(standings), collectives }
    }

    /// The messages whose senders wait for them to be received.
    pub(crate) fn blocked_sends(
        standings: &[Standing],
    ) -> impl Iterator<Item = &(Envelope, Option<i32>)> {
        standings.iter().flat_map(|standing| &standing.unmatched).filter(|(envelope, request)| {
            request.is_some_and(|request| {
                standings[envelope.from as usize].awaited.binary_search(&request).is_ok()
            })
        })
    }

    /// One sentence for each thing that is known.
    pub fn sentences(&self) -> Vec<String> {
        const SHOWN_LINKS: usize = 6;
        let cycle = self.cycle.split_first().map(|(first, others)| {
            let links = others.iter().take(SHOWN_LINKS);
            let links: String =
                links.map(|rank| format!("rank {rank}, which waits for ")).collect();
            match others.len() {
                0 => format!("the cycle: rank {first} waits for itself"),
                1..=SHOWN_LINKS => format!("the cycle: rank {first} waits for {links}rank {first}"),
                _ => format!(
                    "the cycle: rank {first} waits for {links}... around {} ranks",
                    self.cycle.len()
                ),
            }
        });
        let near_misses = self.near_misses.iter().map(|text| format!("a near miss: {text}"));
        cycle.into_iter().chain(near_misses).chain(self.collectives.iter().cloned()).collect()
    }
}

struct Gathering {
    waiting: Ranks,
    absent: Ranks,
}

/// For each communicator on which ranks wait in a collective, those and the ones that lag behind.
fn gatherings(standings: &[Standing]) -> Vec<Gathering> {
    let mut members: BTreeMap<Context, Vec<(u32, u64)>> =
        standings.iter().filter_map(|standing| Some((standing.collective?, Vec::new()))).collect();
    for (rank, standing) in (0..).zip(standings) {
        for (context, entered) in &standing.entered {
            members.get_mut(context).into_iter().for_each(|members| members.push((rank, *entered)));
        }
    }
    let gathering = |(context, members): (Context, Vec<(u32, u64)>)| {
        let waits =
            |&&(rank, _): &&(u32, u64)| standings[rank as usize].collective == Some(context);
        let earliest = members.iter().filter(waits).map(|&(_, entered)| entered).min();
        let absent = members.iter().filter(|&&(_, entered)| Some(entered) < earliest);
        let gathering = Gathering {
            waiting: members.iter().filter(waits).map(|&(rank, _)| rank).collect(),
            absent: absent.map(|&(rank, _)| rank).collect(),
        };
        (gathering.waiting.0.len() + gathering.absent.0.len() > 1).then_some(gathering)
    };
    members.into_iter().filter_map(gathering).collect()
}

/// Searches depth first, without recursion, since a cycle can pass through every rank.
fn find_cycle(waits_for: &[Vec<u32>]) -> Vec<u32> {
    let (mut followed, mut is_on_path) = (vec![0; waits_for.len()], vec![false; waits_for.len()]);
    for start in 0..waits_for.len() {
        let mut path = vec![start];
        while let Some(&rank) = path.last() {
            is_on_path[rank] = true;
            let Some(&next) = waits_for[rank].get(followed[rank]) else {
                is_on_path[rank] = false;
                path.pop();
                continue;
            };
            followed[rank] += 1;
            if is_on_path[next as usize] {
                return path
                    .iter()
                    .map(|&rank| rank as u32)
                    .skip_while(|&rank| rank != next)
                    .collect();
            }
            path.push(next as usize);
        }
    }
    Vec::new()
}

fn near_misses(standings: &[Standing]) -> Vec<String> {
    let mut sent_by = vec![Vec::new(); standings.len()];
    for (envelope, _) in standings.iter().flat_map(|standing| &standing.unmatched) {
        sent_by[envelope.from as usize].push(envelope);
    }
    let of_rank = |(rank, standing): (u32, &Standing)| {
        standing.wanted.iter().take(MAX_CONSIDERED).find_map(|wanted| {
            let here = standing.unmatched.iter().map(|(envelope, _)| envelope).take(MAX_CONSIDERED);
            let from_source =
                wanted.from.iter().flat_map(|&from| sent_by[from as usize].iter().copied());
            here.chain(from_source.take(MAX_CONSIDERED))
                .find_map(|envelope| near_miss(rank, wanted, envelope))
        })
    };
    (0..).zip(standings).filter_map(of_rank).take(MAX_HINTS).collect()
}

/// Says how a message differs from what a rank wants, if it does in just one thing.
fn near_miss(rank: u32, wanted: &Wanted, message: &Envelope) -> Option<String> {
    let (Key { context, tag, .. }, from) = (wanted.key, message.from);
    let is_here = message.to == rank;
    let is_source = wanted.from.is_none_or(|source| source == from);
    let is_tag = tag == mpi::ANY_TAG || tag == message.tag;
    Some(match (is_here, is_source, is_tag, context == message.context) {
        (true, true, false, true) => {
            format!("rank {rank} waits for tag {tag}; rank {from} sent tag {}", message.tag)
        }
        (true, false, true, true) => format!(
            "rank {rank} waits for rank {}; the message came from rank {from}",
            wanted.from?
        ),
        (true, true, true, false) => {
            format!("rank {rank} waits on one communicator; rank {from} sent on another")
        }
        (false, true, true, true) => {
            format!("rank {rank} waits for rank {from}, which sent to rank {} instead", message.to)
        }
        _ => return None,
    })
}
