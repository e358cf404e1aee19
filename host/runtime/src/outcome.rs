//! How a job ended: as types, as JSON, and as text for people.

use crate::streams::plain;
use serde::Serialize;
use std::collections::hash_map::{Entry, HashMap};
use std::fmt::{self, Display, Formatter};

/// How many groups of ranks the text shows. The JSON has all.
const SHOWN_GROUPS: usize = 8;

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

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// Every rank ended with status 0.
    Finished,
    /// See [`Outcome::faults`].
    Failed,
    Deadlock,
    Timeout,
    /// By a [`Stopper`](crate::Stopper), which is what Ctrl-C uses.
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
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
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

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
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

/// Ranks in ascending order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Ranks(pub Vec<u32>);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Frame {
    pub function: String,
    pub file: Option<String>,
    pub line: Option<u32>,
}

#[derive(Clone, Debug, Default, Serialize)]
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

impl Outcome {
    pub const REPORT_VERSION: u32 = 1;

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
    pub(crate) fn status(&self, first_fault: Option<&Fault>) -> u8 {
        match self {
            Self::Finished | Self::Failed => first_fault.map_or(0, Fault::status),
            Self::Host { .. } => 1,
            Self::Timeout => 124,
            Self::Deadlock => 125,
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

impl Display for Fault {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exit { code } => write!(f, "exited with status {code}"),
            Self::MissingFinalize => write!(f, "ended without calling MPI_Finalize"),
            Self::Abort { code } => write!(f, "called MPI_Abort with code {code}"),
            Self::MpiError { message } => write!(f, "failed in {}", plain(message)),
            Self::Trap { message } => write!(f, "trapped: {}", plain(message)),
            Self::Limit { message } => write!(f, "passed a limit: {}", plain(message)),
        }
    }
}

impl Display for Position {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Waiting { call } => write!(f, "waited in {call}"),
            Self::Calling { call } => write!(f, "last called {call}"),
            Self::Computing => write!(f, "ran outside MPI"),
            Self::NotStarted => write!(f, "had not started"),
        }
    }
}

impl Display for Ranks {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        const SHOWN_RUNS: usize = 12;
        let runs: Vec<_> = self.0.chunk_by(|a, b| a + 1 == *b).collect();
        let describe = |run: &&[u32]| {
            if let [first, .., last] = run { format!("{first}-{last}") } else { run[0].to_string() }
        };
        let shown: Vec<_> = runs.iter().take(SHOWN_RUNS).map(describe).collect();
        write!(f, "{} {}", if self.0.len() == 1 { "rank" } else { "ranks" }, shown.join(", "))?;
        if runs.len() > SHOWN_RUNS { write!(f, ", ... ({} in all)", self.0.len()) } else { Ok(()) }
    }
}

impl<T: Display> Display for Group<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "wasmpi: {} {}", self.ranks, self.what)?;
        for repeated in self.backtrace.chunk_by(PartialEq::eq) {
            let Frame { function, file, line } = &repeated[0];
            write!(f, "    at {function}")?;
            if let (Some(file), Some(line)) = (file, line) {
                write!(f, " ({file}:{line})")?;
            }
            writeln!(f, "{}", if repeated.len() > 1 { ", repeatedly" } else { "" })?;
        }
        Ok(())
    }
}

/// With more than `told_apart` groups, those that differ only in their numbers are told as one.
fn write_groups<T: Display>(
    f: &mut Formatter<'_>,
    groups: &[Group<T>],
    told_apart: usize,
) -> fmt::Result {
    let (mut kinds, mut places) = (Vec::new(), HashMap::new());
    for group in groups {
        let mut text = group.what.to_string();
        if groups.len() > told_apart {
            // Addresses are hexadecimal.
            text.retain(|character| !character.is_ascii_hexdigit() && character != '-');
        }
        match places.entry((text, &group.backtrace)) {
            Entry::Vacant(place) => {
                place.insert(kinds.len());
                kinds.push((group, Ranks::default()));
            }
            Entry::Occupied(place) => kinds[*place.get()].1.0.extend(&group.ranks.0),
        }
    }
    for (group, alike) in kinds.iter_mut().take(SHOWN_GROUPS) {
        group.fmt(f)?;
        if !alike.0.is_empty() {
            alike.0.sort_unstable();
            writeln!(f, "    and so did {alike}, with other numbers")?;
        }
    }
    let hidden = kinds.iter().skip(SHOWN_GROUPS);
    match hidden.map(|(group, alike)| group.ranks.0.len() + alike.0.len()).sum::<usize>() {
        0 => Ok(()),
        others => writeln!(f, "wasmpi: and {others} more ranks, which --report lists"),
    }
}

/// Whole lines that explain the outcome. None for a job that finished or lost its reader.
impl Display for Outcome {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Cause::Finished | Cause::OutputClosed => return Ok(()),
            Cause::Failed => {}
            Cause::Deadlock => writeln!(f, "wasmpi: deadlock: no rank can go on")?,
            Cause::Timeout => writeln!(f, "wasmpi: the job passed its time limit (--timeout)")?,
            Cause::Stopped => writeln!(f, "wasmpi: the job was stopped")?,
            Cause::Limit { message } => writeln!(f, "wasmpi: the job passed a limit: {message}")?,
            Cause::Host { message } => writeln!(f, "wasmpi: {}", plain(message))?,
        }
        write_groups(f, &self.faults, 2)?;
        // In a deadlock, who waits for whom is in the numbers.
        write_groups(f, &self.positions, SHOWN_GROUPS)?;
        let ended = Ranks(
            self.ranks.iter().filter(|rank| rank.status.is_some()).map(|rank| rank.rank).collect(),
        );
        if self.cause == Cause::Deadlock && !ended.0.is_empty() {
            writeln!(f, "wasmpi: {ended} had already ended")
        } else {
            Ok(())
        }
    }
}
