//! One-sided calls, from their start until a synchronisation completes them.

use super::call::{Call, Operation};
use super::holds::{Hold, HoldId, Holds, Use};
use super::report::Report;
use super::signature::{agree, describe};
use crate::{Code, Guests};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use wasmpi_engine::mpi;
use wasmpi_engine::observe::Access;

/// An origin, its handle of a window, and a target.
type Route = (u32, i32, u32);

#[derive(Default)]
struct Unfinished {
    /// What is over once the calls are complete at their origin.
    local: Vec<HoldId>,
    remote: Vec<HoldId>,
}

#[derive(Default)]
pub struct Epochs {
    unfinished: BTreeMap<Route, Unfinished>,
}

/// The routes that a call on a window is about.
fn routes(call: &Call) -> RangeInclusive<Route> {
    let (window, target) =
        (call.argument("win").unwrap_or(0), call.argument("rank").map(|rank| rank as u32));
    (call.rank, window, target.unwrap_or(0))..=(call.rank, window, target.unwrap_or(u32::MAX))
}

impl Epochs {
    /// Takes the holds on the origin's buffers, and adds to them what a request would complete.
    pub fn start(
        &mut self,
        report: &mut Report,
        holds: &mut Holds,
        operation: &Operation,
        access: &Access,
        local: &mut Vec<HoldId>,
    ) {
        let call = &operation.call;
        let mismatch = operation
            .operands
            .iter()
            .flat_map(|operand| &operand.parts)
            .find(|(_, own)| !agree(own, &access.elements));
        if let Some((_, own)) = mismatch {
            report.at(Code::TypeMismatch, call, |report| {
                let text = format!(
                    "names {} here, and {} at the target",
                    describe(own),
                    describe(&access.elements)
                );
                (
                    format!("the origin and the target of {} have different types", call.name()),
                    vec![report.label(call, text)],
                )
            });
        }
        let kind = match call.row() {
            "Get" => Some(Use::Read),
            "Put" if access.is_passive => Some(Use::VisibleWrite),
            "Put" => Some(Use::Write),
            // Locks and counters are built from these, with orderings that only the program knows.
            _ if access.is_passive || call.argument("op") == Some(mpi::NO_OP) => None,
            _ => Some(Use::Accumulate),
        };
        let hold = |kind| Hold {
            call: call.clone(),
            buffer: access.buffer.clone(),
            kind,
            is_remote: true,
        };
        let remote = kind.and_then(|kind| holds.place(report, hold(kind)));
        let unfinished = self
            .unfinished
            .entry((call.rank, call.argument("win").unwrap_or(0), access.target))
            .or_default();
        // Data that has been fetched was read at the target.
        if kind == Some(Use::Read) {
            local.extend(remote)
        } else {
            unfinished.remote.extend(remote)
        }
        // Requests complete some of them, in an epoch that may never end.
        if unfinished.local.len() + local.len() > unfinished.local.capacity() {
            unfinished.local.retain(|&id| holds.is_held(id));
            unfinished.local.reserve(unfinished.local.len());
        }
        unfinished.local.extend(&*local);
    }

    pub fn has_any(&self, rank: u32) -> bool {
        self.unfinished.range((rank, i32::MIN, 0)..=(rank, i32::MAX, u32::MAX)).next().is_some()
    }

    /// The rank has entered a call, which may complete operations.
    pub fn enter(&mut self, guests: &dyn Guests, holds: &mut Holds, call: &Call) {
        if completes_alone(call.row()) {
            self.complete(guests, holds, routes(call), !call.row().contains("local"));
        }
    }

    /// All ranks have entered a fence, and this is one's call.
    pub fn fence(&mut self, guests: &dyn Guests, holds: &mut Holds, call: &Call) {
        self.complete(guests, holds, routes(call), true);
    }

    fn complete(
        &mut self,
        guests: &dyn Guests,
        holds: &mut Holds,
        routes: RangeInclusive<Route>,
        at_target: bool,
    ) {
        let is_over = |_: &Route, unfinished: &mut Unfinished| {
            let remote =
                if at_target { std::mem::take(&mut unfinished.remote) } else { Vec::new() };
            unfinished.local.drain(..).chain(remote).for_each(|id| holds.release(guests, id));
            unfinished.remote.is_empty()
        };
        self.unfinished.extract_if(routes, is_over).for_each(drop);
    }
}

/// Whether a row completes operations without the other ranks taking part.
pub fn completes_alone(row: &str) -> bool {
    ["Win_unlock", "Win_flush", "Win_complete"].iter().any(|start| row.starts_with(start))
}
