//! A list of everything that a program did, and MPI's rules as plain searches through it.

use wasmpi_engine::mpi::{ANY_SOURCE, ANY_TAG};

/// A message's address, or with wildcards what a receive accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Envelope {
    pub comm: usize,
    pub source: i32,
    pub dest: i32,
    pub tag: i32,
}

impl Envelope {
    pub fn accepts(self, message: Self) -> bool {
        (self.comm, self.dest) == (message.comm, message.dest)
            && [ANY_SOURCE, message.source].contains(&self.source)
            && [ANY_TAG, message.tag].contains(&self.tag)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Send { is_synchronous: bool },
    Receive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Cancelled,
    /// The other half of the transfer.
    Matched(usize),
}

#[derive(Debug)]
pub struct Operation {
    pub role: Role,
    pub envelope: Envelope,
    pub length: usize,
    pub is_cancelling: bool,
    pub fate: Option<Fate>,
    /// How many operations had been started when this one was seen to be complete.
    pub completed_at: Option<usize>,
}

/// Operations are numbered in the order in which they were started.
#[derive(Default)]
pub struct Model {
    pub operations: Vec<Operation>,
}

impl Model {
    pub fn start(&mut self, role: Role, envelope: Envelope, length: usize) {
        let (is_cancelling, fate, completed_at) = Default::default();
        self.operations.push(Operation {
            role,
            envelope,
            length,
            is_cancelling,
            fate,
            completed_at,
        });
    }

    pub fn complete(&mut self, number: usize) {
        self.operations[number].completed_at = Some(self.operations.len());
    }

    fn decide(&mut self, number: usize, fate: Fate) {
        let operation = &mut self.operations[number];
        assert_eq!(operation.fate.replace(fate), None, "{number} met a second fate: {operation:?}");
    }

    pub fn cancelled(&mut self, number: usize) {
        assert!(self.operations[number].is_cancelling, "nobody cancelled {number}");
        self.decide(number, Fate::Cancelled);
    }

    pub fn matched(&mut self, send: usize, receive: usize) {
        assert!(self.operations[receive].envelope.accepts(self.operations[send].envelope));
        self.decide(send, Fate::Matched(receive));
        self.decide(receive, Fate::Matched(send));
    }

    /// The messages that nobody is known to have received or withdrawn, oldest first.
    pub fn waiting(&self, pattern: Envelope) -> impl Iterator<Item = &Operation> {
        let is_waiting = |send: &&Operation| send.role != Role::Receive && send.fate.is_none();
        self.operations.iter().filter(is_waiting).filter(move |send| pattern.accepts(send.envelope))
    }

    /// Holds whenever all frames have arrived and all complete operations are known.
    pub fn check_at_rest(&self) {
        for (number, operation) in self.operations.iter().enumerate() {
            let Operation { role, envelope, fate, completed_at, .. } = *operation;
            assert!(fate.is_some() || !operation.is_cancelling, "{number} outlived its cancel");
            match (role, fate) {
                (Role::Receive, None) => {
                    assert!(self.waiting(envelope).next().is_none(), "{number} missed a message");
                }
                (Role::Receive, Some(Fate::Matched(send))) => self.check_order(send, number),
                (Role::Send { is_synchronous: true }, _) if let Some(moment) = completed_at => {
                    let is_in_time =
                        |fate| !matches!(fate, Fate::Matched(receive) if receive >= moment);
                    assert!(fate.is_some_and(is_in_time), "{number} completed before its receive");
                }
                _ => {}
            }
        }
    }

    /// Neither half of a transfer may have passed an older one that could have taken its place.
    fn check_order(&self, send: usize, receive: usize) {
        let (message, pattern) =
            (self.operations[send].envelope, self.operations[receive].envelope);
        for (number, older) in self.operations[..send.max(receive)].iter().enumerate() {
            let is_passed = match (older.role, older.fate) {
                (_, Some(Fate::Cancelled)) => false,
                (Role::Receive, fate) => {
                    number < receive && older.envelope.accepts(message) && fate.is_none()
                }
                (Role::Send { .. }, fate) => {
                    let is_rival =
                        older.envelope.source == message.source && pattern.accepts(older.envelope);
                    let went_earlier =
                        matches!(fate, Some(Fate::Matched(other)) if other < receive);
                    number < send && is_rival && !went_earlier
                }
            };
            assert!(!is_passed, "the transfer from {send} to {receive} passed {number}");
        }
    }
}
