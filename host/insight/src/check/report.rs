//! Collects findings, and says where calls were made.

use super::call::Call;
use crate::{Code, Finding, Guests, Label};
use foldhash::HashSet;
use std::rc::Rc;

pub struct Report {
    pub guests: Rc<dyn Guests>,
    pub findings: Vec<Finding>,
    /// A mistake in a loop is put into words once for each rank.
    seen: HashSet<(Code, u32, u32)>,
}

impl Report {
    pub fn new(guests: Rc<dyn Guests>) -> Self {
        Self { guests, findings: Vec::new(), seen: HashSet::default() }
    }

    pub fn label(&self, call: &Call, text: impl Into<String>) -> Label {
        Label::new(call.rank, self.guests.locate(call.rank, call.site), text)
    }

    /// Whether this is the first time that the rank makes such a mistake at the site.
    pub fn is_new(&mut self, code: Code, rank: u32, site: u32) -> bool {
        self.seen.insert((code, rank, site))
    }

    pub fn add(&mut self, finding: Finding) {
        finding.add_to(&mut self.findings);
    }

    /// A mistake that showed in a call. `tell` gives the message and the labels.
    pub fn at(
        &mut self,
        code: Code,
        call: &Call,
        tell: impl FnOnce(&Self) -> (String, Vec<Label>),
    ) {
        if self.is_new(code, call.rank, call.site) {
            let (message, labels) = tell(self);
            self.add(Finding::new(code, message, labels));
        }
    }

    pub fn has(&self, code: Code) -> bool {
        self.findings.iter().any(|finding| finding.code == code)
    }
}
