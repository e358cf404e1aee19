//! An outcome as text for people.

use super::{Cause, Fault, Group, Outcome, Position};
use crate::{Finding, Frame, Ranks};
use std::collections::hash_map::{Entry, HashMap};
use std::fmt::{self, Display, Formatter};
use wasmpi_instrument::plain;

/// How many groups of ranks the text shows. The JSON has all.
const SHOWN_GROUPS: usize = 8;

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

impl Outcome {
    /// What the `Display` form says, but with findings quoting the files that `source_of` gives.
    pub fn explain(&self, source_of: &dyn Fn(&str) -> Option<String>, has_colour: bool) -> String {
        let mut text = fmt::from_fn(|f| self.write_ending(f)).to_string();
        self.findings
            .iter()
            .for_each(|finding| text += &(finding.render(source_of, has_colour) + "\n"));
        if let Some(stats) = &self.stats {
            text += &stats.to_string();
        }
        if let Some(exploration) = &self.exploration {
            let errors = self.findings.iter().filter(|finding| finding.is_error()).count();
            let count =
                |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
            let warnings = count(self.findings.len() - errors, "warning");
            text += &format!(
                "wasmpi: found {} and {warnings} in {exploration}\n",
                count(errors, "error")
            );
        }
        text
    }

    fn write_ending(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // A check has findings for these.
        let is_found = |group: &Group<Fault>| {
            matches!(group.what, Fault::MpiError { .. } | Fault::MissingFinalize)
        };
        match &self.cause {
            Cause::Finished | Cause::Findings | Cause::OutputClosed => return Ok(()),
            Cause::Failed | Cause::Deadlock
                if self.findings.iter().any(Finding::is_error)
                    && self.faults.iter().all(is_found) =>
            {
                return Ok(());
            }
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
        let Some(deadlock) = &self.deadlock else { return Ok(()) };
        let ended: Ranks =
            self.ranks.iter().filter(|rank| rank.status.is_some()).map(|rank| rank.rank).collect();
        let ended = (!ended.0.is_empty()).then(|| format!("{ended} had already ended"));
        ended
            .into_iter()
            .chain(deadlock.sentences())
            .try_for_each(|sentence| writeln!(f, "wasmpi: {sentence}"))
    }
}

/// Whole lines that explain the outcome. None for a plain job that finished or lost its reader.
impl Display for Outcome {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.explain(&|_| None, false))
    }
}
