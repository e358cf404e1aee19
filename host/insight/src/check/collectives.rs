//! Holds the members of each collective against each other.

use super::call::{Call, Operation};
use super::report::Report;
use super::signature::{agree, describe};
use crate::Code;
use std::collections::BTreeMap;
use std::rc::Rc;
use wasmpi_abi::constant_name;
use wasmpi_engine::Context;
use wasmpi_engine::observe::{Elements, Entry, Operand};

/// Past this many, a rank is so far ahead that its further collectives go unchecked.
const MAX_ROUNDS: usize = 1 << 20;

/// What a member has for each peer, or for all alike.
struct Amounts(Vec<Elements>);

impl Amounts {
    fn of(operand: &Operand) -> Self {
        let all = operand.parts.iter().map(|(_, elements)| elements);
        let is_uniform = all.clone().all(|elements| elements.is(&operand.parts[0].1));
        Self(all.take(if is_uniform { 1 } else { usize::MAX }).cloned().collect())
    }

    fn get(&self, peer: u32) -> Option<&Elements> {
        if let [only] = &self.0[..] { Some(only) } else { self.0.get(peer as usize) }
    }
}

pub struct Member {
    pub call: Rc<Call>,
    pub request: i32,
    entry: Entry,
    /// In a broadcast or a reduction, what all members must name alike.
    common: Option<Elements>,
}

#[derive(Default)]
struct Round {
    members: Vec<Member>,
    /// In the other collectives, the members that send or receive, by their place in `members`.
    senders: Vec<(usize, Amounts)>,
    receivers: Vec<(usize, Amounts)>,
    is_reported: bool,
}

#[derive(Default)]
pub struct Collectives {
    rounds: BTreeMap<(Context, u64, u8), Round>,
}

/// How two members differ: in a sentence, and in what each of them does.
type Difference<'a> = (String, [(&'a Call, String); 2]);

impl Member {
    fn differs_from<'a>(&'a self, other: &'a Self) -> Option<Difference<'a>> {
        let both = |tell: &dyn Fn(&Self) -> String| {
            [self, other].map(|member| (&*member.call, tell(member)))
        };
        let kind = |member: &Self| (member.call.row(), member.call.about().form);
        let root = |member: &Self| member.call.argument("root").filter(|_| !member.entry.is_inter);
        // The program's own operations have handles that mean nothing to another rank.
        let op = |member: &Self| {
            member.call.argument("op").and_then(|op| constant_name("MPI_Op", op.into()))
        };
        let takes_part = |member: &Self| member.common.is_some();
        let name = self.call.name();
        Some(if kind(self) != kind(other) {
            (
                "the ranks call collectives in different orders".to_owned(),
                both(&|member| format!("calls {}", member.call.name())),
            )
        } else if root(self) != root(other) {
            (
                format!("the ranks disagree on the root of {name}"),
                both(&|member| format!("names rank {} as the root", root(member).unwrap_or(0))),
            )
        } else if takes_part(self) && takes_part(other) && op(self) != op(other) {
            (
                format!("the ranks disagree on the operation of {name}"),
                both(&|member| {
                    format!("passes {}", op(member).unwrap_or("an operation of its own"))
                }),
            )
        } else {
            let (own, theirs) = (self.common.as_ref()?, other.common.as_ref()?);
            self.amounts_differ(("passes", own), other, ("passes", theirs))?
        })
    }

    fn amounts_differ<'a>(
        &'a self,
        own: (&str, &Elements),
        other: &'a Self,
        theirs: (&str, &Elements),
    ) -> Option<Difference<'a>> {
        let what = match agree(own.1, theirs.1) {
            true if own.1.bytes() == theirs.1.bytes() => return None,
            true => "count",
            false => "datatype",
        };
        let sides = [(self, own), (other, theirs)];
        let sides = sides.map(|(member, (verb, elements))| {
            (&*member.call, format!("{verb} {}", describe(elements)))
        });
        Some((format!("the ranks disagree on the {what} in {}", self.call.name()), sides))
    }
}

impl Round {
    fn add(&mut self, operation: &Operation, entry: Entry, request: i32) {
        let [send, receive] = ["sendbuf", "recvbuf"].map(|name| operation.operand(name));
        let (section, place) = (operation.call.about().section, self.members.len());
        let common = match section {
            "reduction" => send.or(receive),
            _ => operation.operand("buffer"),
        };
        if section == "collective" {
            // In place, what goes to a peer is described by the receive arguments.
            let in_place = receive.filter(|_| operation.call.row().starts_with("Alltoall"));
            self.senders.extend(send.or(in_place).map(|operand| (place, Amounts::of(operand))));
            self.receivers.extend(receive.map(|operand| (place, Amounts::of(operand))));
        }
        let common = common.and_then(|operand| Some(operand.parts.first()?.1.clone()));
        self.members.push(Member { call: operation.call.clone(), request, entry, common });
    }

    /// How the latest member differs from an earlier one.
    fn difference(&self) -> Option<Difference<'_>> {
        let (latest, earlier) = self.members.split_last()?;
        // Beside the root of an intercommunicator, a rank names no data.
        let mut model = earlier.first().into_iter().chain(earlier.last());
        let pair = |(from, sent): &(usize, Amounts), (to, expected): &(usize, Amounts)| {
            let (from, to) = (&self.members[*from], &self.members[*to]);
            let are_peers = from.entry.is_inter == (from.entry.side != to.entry.side);
            let (sent, expected) =
                (sent.get(to.entry.rank).filter(|_| are_peers)?, expected.get(from.entry.rank)?);
            to.amounts_differ(("expects", expected), from, ("sends", sent))
        };
        let is_latest = |(place, _): &&(usize, Amounts)| *place == earlier.len();
        let (sends, receives) =
            (self.senders.last().filter(is_latest), self.receivers.last().filter(is_latest));

        model
            .find_map(|other| latest.differs_from(other))
            .or_else(|| {
                sends.and_then(|sender| {
                    self.receivers.iter().find_map(|receiver| pair(sender, receiver))
                })
            })
            .or_else(|| {
                receives.and_then(|receiver| {
                    self.senders.iter().find_map(|sender| pair(sender, receiver))
                })
            })
    }
}

impl Collectives {
    /// Gives all members once they have entered, and none before. `None` if it is not followed.
    pub fn enter(
        &mut self,
        report: &mut Report,
        operation: &Operation,
        entry: Entry,
        request: i32,
    ) -> Option<Vec<Member>> {
        let key = (entry.context, entry.serial, entry.starts);
        if self.rounds.len() >= MAX_ROUNDS && !self.rounds.contains_key(&key) {
            return None;
        }
        let round = self.rounds.entry(key).or_default();
        round.add(operation, entry, request);
        let difference = if round.is_reported { None } else { round.difference() };
        round.is_reported |= difference
            .map(|(message, sides)| {
                report.at(Code::CollectiveMismatch, &operation.call, |report| {
                    (message, sides.map(|(call, text)| report.label(call, text)).into())
                });
            })
            .is_some();
        if round.members.len() < entry.members as usize {
            return Some(Vec::new());
        }
        self.rounds.remove(&key).map(|round| round.members)
    }

    /// Whether a rank is in a collective that MPI would let it leave before all have entered.
    pub fn could_return_early(&self) -> bool {
        let is_loose =
            |member: &Member| member.call.row() != "Barrier" && member.call.row() != "Finalize";
        self.rounds.values().any(|round| round.members.iter().any(is_loose))
    }

    pub fn report_incomplete(&self, report: &mut Report) {
        for Round { members, .. } in self.rounds.values() {
            let Member { call, entry, .. } = &members[0];
            report.at(Code::CollectiveMismatch, call, |report| {
                let message = format!(
                    "only {} of {} ranks call {}",
                    members.len(),
                    entry.members,
                    call.name()
                );
                (message, vec![report.label(call, format!("calls {}", call.describe()))])
            });
        }
    }
}
