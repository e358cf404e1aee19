//! How a job ended, as types and as JSON.

mod ending;
mod part;
mod text;

pub use ending::{Ending, Fate};
pub use part::Part;

use crate::{Deadlock, Exploration, Finding, Frame, Ranks, Stats};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use wasmpi_engine::{Standing, Traffic};

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// What the `wasmpi` command exits with.
    pub status: u8,
    pub cause: Cause,
    /// The ranks that failed. The first group decides the status.
    pub faults: Vec<Group<Fault>>,
    /// After a deadlock, a timeout or a stop, where the unfinished ranks were.
    pub positions: Vec<Group<Position>>,
    /// After a deadlock, why.
    pub deadlock: Option<Deadlock>,
    /// What a check has found, errors first, and how much it has tried.
    pub findings: Vec<Finding>,
    pub exploration: Option<Exploration>,
    pub stats: Option<Stats>,
    /// Advice, such as which grant a refused file would need.
    pub notices: Vec<String>,
    pub seconds: f64,
    pub ranks: Vec<RankReport>,
    /// Empty if the job inherited its output.
    #[serde(skip)]
    pub stdout: Vec<u8>,
    #[serde(skip)]
    pub stderr: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// Every rank ended with status 0.
    Finished,
    /// See [`Outcome::faults`].
    Failed,
    Deadlock,
    /// The ranks finished, but see [`Outcome::findings`].
    Findings,
    Timeout,
    /// From outside, as by Ctrl-C.
    Stopped,
    /// The job as a whole passed a limit.
    Limit {
        message: String,
    },
    /// The reader of the output went away.
    OutputClosed,
    /// The output could not be written, a thread could not start, or wasmpi has a bug.
    Host {
        message: String,
    },
}

/// How a rank failed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fault {
    Exit { code: i32 },
    MissingFinalize,
    Abort { code: i32 },
    MpiError { message: String },
    Trap { message: String },
    Limit { message: String },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Position {
    /// Blocked in an MPI call.
    Waiting {
        call: String,
    },
    /// At a call that does not block, as when polling.
    Calling {
        call: String,
    },
    Computing,
    NotStarted,
}

/// Ranks that are alike, down to their backtrace.
#[derive(Clone, Debug, Serialize)]
pub struct Group<T> {
    pub ranks: Ranks,
    #[serde(flatten)]
    pub what: T,
    /// The innermost frame first.
    pub backtrace: Vec<Frame>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RankReport {
    pub rank: u32,
    /// `None` if the rank was cut short.
    pub status: Option<u8>,
    /// From its start to its end, waiting included.
    pub seconds: f64,
    /// The size of its linear memory, touched or not.
    pub memory_bytes: u64,
    pub messages_sent: u64,
    pub bytes_sent: u64,
    pub messages_received: u64,
    pub bytes_received: u64,
}

impl RankReport {
    /// As if the rank had not ended.
    pub fn new(rank: u32, seconds: f64, memory_bytes: u64, traffic: Traffic) -> Self {
        let Traffic { messages_sent, bytes_sent, messages_received, bytes_received } = traffic;
        Self {
            rank,
            status: None,
            seconds,
            memory_bytes,
            messages_sent,
            bytes_sent,
            messages_received,
            bytes_received,
        }
    }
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

impl Outcome {
    pub const REPORT_VERSION: u32 = 1;

    /// Sums up a job. `cause` is `None` if the ranks all ended by themselves, and the endings are in
    /// the order in which they came. The job lasts as long as its longest rank.
    pub fn new(
        cause: Option<Cause>,
        mut ranks: Vec<RankReport>,
        endings: Vec<(u32, Ending)>,
        has_started: impl Fn(u32) -> bool,
        standings: impl FnOnce() -> Vec<Standing>,
    ) -> Self {
        let silent = |rank| {
            Some((
                rank,
                if has_started(rank) { Position::Computing } else { Position::NotStarted },
                Vec::new(),
            ))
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
        let cause =
            cause.unwrap_or(if faults.is_empty() { Cause::Finished } else { Cause::Failed });
        if !matches!(cause, Cause::Deadlock | Cause::Timeout | Cause::Stopped) {
            positions.clear();
        }
        Self {
            deadlock: (cause == Cause::Deadlock).then(|| Deadlock::explain(&standings())),
            status: cause.status(faults.first().map(|(_, fault, _)| fault)),
            cause,
            faults: grouped(faults),
            positions: grouped(positions.into_iter().flatten()),
            findings: Vec::new(),
            exploration: None,
            stats: None,
            notices: Vec::new(),
            seconds: ranks.iter().map(|rank| rank.seconds).fold(0.0, f64::max),
            ranks,
            stdout: Vec::new(),
            stderr: Vec::new(),
        }
    }

    /// The versioned JSON that `--report` writes.
    pub fn report(&self) -> String {
        #[derive(Serialize)]
        struct Report<'a> {
            version: u32,
            #[serde(flatten)]
            outcome: &'a Outcome,
        }
        let report = Report { version: Self::REPORT_VERSION, outcome: self };
        serde_json::to_string_pretty(&report).expect("all keys are strings") + "\n"
    }
}

impl Cause {
    pub fn status(&self, first_fault: Option<&Fault>) -> u8 {
        match self {
            Self::Finished | Self::Failed => first_fault.map_or(0, Fault::status),
            Self::Host { .. } => 1,
            Self::Timeout => 124,
            Self::Deadlock | Self::Findings => 125,
            // As a shell reports SIGINT, SIGABRT and SIGPIPE.
            Self::Stopped => 130,
            Self::Limit { .. } => 134,
            Self::OutputClosed => 141,
        }
    }
}

impl Fault {
    pub fn status(&self) -> u8 {
        match *self {
            Self::Exit { code } | Self::Abort { code } => (code as u8).max(1),
            Self::MissingFinalize | Self::MpiError { .. } => 1,
            Self::Trap { .. } | Self::Limit { .. } => 134,
        }
    }
}
