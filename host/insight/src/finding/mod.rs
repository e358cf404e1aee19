//! What a check has found.

mod code;
mod render;

pub use code::{Code, Severity};

use crate::{Frame, Ranks};
use serde::Serialize;

const MAX_FINDINGS: usize = 100;

/// One mistake, however often and in however many ranks it is made.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    /// Tells of the first time.
    pub message: String,
    pub ranks: Ranks,
    /// The first is where the mistake showed.
    pub labels: Vec<Label>,
    pub notes: Vec<String>,
    pub explanation: &'static str,
    /// The number of the schedule that shows it, from 1.
    pub schedule: u32,
    /// A command that shows it again, if the driver knows one.
    pub reproduce: Option<String>,
}

/// What some ranks did at one place.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Label {
    pub ranks: Ranks,
    pub place: Option<Frame>,
    pub text: String,
}

impl Label {
    pub(crate) fn new(rank: u32, place: Option<Frame>, text: impl Into<String>) -> Self {
        Self { ranks: Ranks(vec![rank]), place, text: text.into() }
    }
}

impl Finding {
    pub(crate) fn new(code: Code, message: String, labels: Vec<Label>) -> Self {
        Self {
            code,
            severity: code.severity(),
            message,
            ranks: labels.iter().flat_map(|label| label.ranks.0.iter().copied()).collect(),
            labels,
            notes: Vec::new(),
            explanation: code.explanation(),
            schedule: 1,
            reproduce: None,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub(crate) fn recode(&mut self, code: Code) {
        (self.code, self.severity, self.explanation) = (code, code.severity(), code.explanation());
    }

    fn places(&self) -> Vec<&Option<Frame>> {
        let mut places: Vec<_> = self.labels.iter().map(|label| &label.place).collect();
        places.sort();
        places
    }

    /// Joins a list, as a finding of its own unless one has the same code and places.
    pub(crate) fn add_to(self, findings: &mut Vec<Self>) {
        let alike = findings
            .iter()
            .position(|other| other.code == self.code && other.places() == self.places());
        // Warnings must leave room for an error.
        let rivals = || findings.iter().filter(|other| other.severity == self.severity).count();
        match alike {
            Some(index) => {
                self.ranks.0.into_iter().for_each(|rank| findings[index].ranks.insert(rank))
            }
            None if rivals() < MAX_FINDINGS => findings.push(self),
            None => {}
        }
    }
}
