//! Holds the two ends of each point-to-point message against each other.

use super::call::{Call, Operation};
use super::report::Report;
use super::signature::{agree, describe};
use crate::{Code, Finding};
use foldhash::HashMap;
use std::rc::Rc;
use wasmpi_engine::Envelope;
use wasmpi_engine::observe::{Elements, Operand};

struct End {
    call: Rc<Call>,
    elements: Elements,
    /// Its place among all sends and receives of the job.
    order: u64,
}

#[derive(Default)]
pub struct Messages {
    /// By sender and serial number, with the receiver.
    sent: HashMap<(u32, u64), (End, u32)>,
    /// By receiver and request.
    posted: HashMap<(u32, i32), End>,
    /// Each rank's latest truncation, which is a finding only if the program does not handle it.
    truncations: HashMap<u32, [End; 2]>,
    ends: u64,
}

impl Messages {
    fn end(&mut self, operation: &Operation, operand: Option<&Operand>) -> Option<End> {
        self.ends += 1;
        Some(End {
            call: operation.call.clone(),
            elements: operand?.parts.first()?.1.clone(),
            order: self.ends,
        })
    }

    pub fn sent(&mut self, operation: &Operation, envelope: &Envelope) {
        let end = self.end(operation, operation.operands.first());
        self.sent.extend(end.map(|end| ((envelope.from, envelope.serial), (end, envelope.to))));
    }

    pub fn posted(&mut self, operation: &Operation, request: i32) {
        let end = self.end(operation, operation.operands.last());
        self.posted.extend(end.map(|end| ((operation.call.rank, request), end)));
    }

    pub fn is_posted(&self, rank: u32, request: i32) -> bool {
        self.posted.contains_key(&(rank, request))
    }

    pub fn cancelled(&mut self, rank: u32, request: i32) {
        self.posted.remove(&(rank, request));
    }

    pub fn withdrawn(&mut self, envelope: &Envelope) {
        self.sent.remove(&(envelope.from, envelope.serial));
    }

    pub fn matched(&mut self, report: &mut Report, envelope: &Envelope, request: i32) {
        let (send, receive) = (
            self.sent.remove(&(envelope.from, envelope.serial)),
            self.posted.remove(&(envelope.to, request)),
        );
        let (Some((send, _)), Some(receive)) = (send, receive) else { return };
        if send.call.row() == "Rsend" && send.order < receive.order {
            report.at(Code::ReadySend, &send.call, |report| {
                let labels = vec![
                    report.label(&send.call, format!("calls {}", send.call.name())),
                    report.label(&receive.call, "posts the receive only later"),
                ];
                ("a ready send comes before its receive".to_owned(), labels)
            });
        }
        if !agree(&send.elements, &receive.elements) {
            report.at(Code::TypeMismatch, &receive.call, |report| {
                (
                    "a message is received as another type than it was sent as".to_owned(),
                    labels(report, &send, "expects", &receive),
                )
            });
        } else if send.elements.bytes() > receive.elements.bytes() {
            self.truncations.insert(envelope.to, [send, receive]);
        }
    }

    pub fn truncation(&self, report: &Report, rank: u32) -> Option<Finding> {
        let [send, receive] = self.truncations.get(&rank)?;
        let labels = labels(report, send, "has room for", receive);
        Some(Finding::new(
            Code::Truncation,
            "a message is longer than its receive buffer".to_owned(),
            labels,
        ))
    }

    /// Whether a message's sender would have gone on, had MPI buffered it.
    pub fn could_be_buffered(&self, envelope: &Envelope) -> bool {
        self.sent
            .get(&(envelope.from, envelope.serial))
            .is_some_and(|(send, _)| send.call.row() != "Ssend")
    }

    pub fn report_unreceived(&self, report: &mut Report) {
        let mut left: Vec<_> = self.sent.values().collect();
        left.sort_unstable_by_key(|(send, _)| send.order);
        for (send, to) in left {
            report.at(Code::UnreceivedMessage, &send.call, |report| {
                let label = report.label(&send.call, format!("calls {}", send.call.describe()));
                (
                    format!("rank {to} never receives a message from rank {}", send.call.rank),
                    vec![label],
                )
            });
        }
    }
}

fn labels(report: &Report, send: &End, verb: &str, receive: &End) -> Vec<crate::Label> {
    vec![
        report.label(&receive.call, format!("{verb} {}", describe(&receive.elements))),
        report.label(&send.call, format!("sends {}", describe(&send.elements))),
    ]
}
