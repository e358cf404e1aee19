//! Follows every call of a simulated job, and hands what it does to the checks in the other modules.

mod call;
mod collectives;
mod epochs;
mod handles;
mod holds;
mod lifecycle;
mod messages;
mod report;
mod review;
mod signature;
mod wildcards;

pub use holds::Hit;
pub(crate) use review::Decided;
pub use review::Review;

use crate::{Code, Guests, Schedule};
use call::{Call, Operation};
use foldhash::HashMap;
use holds::{Hold, HoldId, Holds, Use};
use std::collections::BTreeMap;
use std::rc::Rc;
use wasmpi_abi::Form;
use wasmpi_engine::observe::{Access, Entry, Operand};
use wasmpi_engine::{Envelope, Key, Lane, MAX_ARGUMENTS, Shard, mpi};

/// A call that has not returned.
struct Activity {
    call: Rc<Call>,
    /// The call's own, or in `MPI_Start` that of the request below.
    operation: Operation,
    restarted: Option<i32>,
    /// The request of a blocking receive.
    own_request: Option<i32>,
    /// Its latest message, which has not left if the call fails.
    sent: Option<Envelope>,
    /// What its pointers led to when it began.
    requests: Vec<i32>,
    objects: Vec<(i32, &'static str)>,
}

#[derive(Default)]
struct Rank {
    /// There are several while a callback runs.
    activities: Vec<Activity>,
    /// Requests that the program has not seen complete, with the memory that they hold.
    active: BTreeMap<i32, (Rc<Call>, Vec<HoldId>)>,
    persistent: HashMap<i32, Operation>,
    latest_error: i32,
    /// Where it made its latest call.
    site: u32,
    has_session: bool,
    watches_windows: bool,
}

pub(crate) struct Checker {
    report: report::Report,
    ranks: Vec<Rank>,
    is_strict: bool,
    messages: messages::Messages,
    collectives: collectives::Collectives,
    holds: Holds,
    epochs: epochs::Epochs,
    objects: handles::Objects,
    wildcards: wildcards::Wildcards,
    uses_windows: bool,
}

impl Checker {
    pub fn new(ranks: u32, schedule: &Schedule, guests: Rc<dyn Guests>) -> Self {
        Self {
            report: report::Report::new(guests),
            ranks: (0..ranks).map(|_| Rank::default()).collect(),
            is_strict: schedule.is_strict,
            messages: Default::default(),
            collectives: Default::default(),
            holds: Holds::new(ranks),
            epochs: Default::default(),
            objects: Default::default(),
            wildcards: wildcards::Wildcards::new(ranks, schedule.plan.clone()),
            uses_windows: false,
        }
    }

    fn operation(&mut self, rank: u32) -> Option<&mut Operation> {
        self.ranks[rank as usize].activities.last_mut().map(|activity| &mut activity.operation)
    }

    pub fn would_end_accesses(&self, rank: u32, function: usize) -> bool {
        self.uses_windows
            && epochs::completes_alone(wasmpi_abi::functions()[function].row)
            && self.epochs.has_any(rank)
    }

    pub fn enter(
        &mut self,
        shard: &Shard,
        rank: u32,
        site: u32,
        function: usize,
        arguments: &[i64; MAX_ARGUMENTS],
    ) {
        let call = Rc::new(Call { rank, site, function, arguments: *arguments });
        self.check_lifecycle(shard, &call);
        let (guests, section) = (&*self.report.guests, call.about().section);
        if section == "window_sync" {
            self.epochs.enter(guests, &mut self.holds, &call);
            self.ranks[rank as usize].watches_windows |= call.row() == "Win_sync";
        }
        let names_requests = matches!(section, "completion" | "request");
        let requests =
            if names_requests { handles::requests_of(guests, &call) } else { Vec::new() };
        let objects =
            if handles::frees(&call) { handles::objects_of(guests, &call) } else { Vec::new() };
        let operation = Operation::new(call.clone());
        let own = &mut self.ranks[rank as usize];
        own.site = site;
        own.activities.push(Activity {
            call,
            operation,
            restarted: None,
            own_request: None,
            sent: None,
            requests,
            objects,
        });
    }

    pub fn leave(&mut self, shard: &Shard, rank: u32, value: i64) {
        let Some(activity) = self.ranks[rank as usize].activities.pop() else { return };
        let Activity { call, operation, restarted, own_request, sent, requests, objects } =
            activity;
        own_request.inspect(|&request| self.wildcards.seen(rank, request));
        requests.into_iter().for_each(|request| self.follow_request(shard, &call, request));
        if value != i64::from(mpi::SUCCESS) {
            return sent.iter().for_each(|envelope| self.messages.withdrawn(envelope));
        }
        self.objects.note(&*self.report.guests, &call, &objects);
        let makes_request = call.is_persistent() || call.about().form == Form::Nonblocking;
        let made = makes_request
            .then(|| handles::requests_of(&*self.report.guests, &call).pop())
            .flatten();
        match made {
            Some(request) if call.is_persistent() => {
                _ = self.ranks[rank as usize].persistent.insert(request, operation)
            }
            _ => self.hold(&operation, made.or(restarted)),
        }
    }

    /// A call that names the request has returned.
    fn follow_request(&mut self, shard: &Shard, call: &Call, request: i32) {
        let (own, guests) = (&mut self.ranks[call.rank as usize], &*self.report.guests);
        let is_over = match (call.row(), shard.is_complete(call.rank, request)) {
            ("Start" | "Startall", _) => false,
            ("Cancel", _) => {
                self.messages.cancelled(call.rank, request);
                self.wildcards.cancelled(call.rank, request);
                false
            }
            (row, Some(true)) if row.starts_with("Request_get_status") => {
                let holds =
                    own.active.get_mut(&request).into_iter().flat_map(|(_, holds)| holds.drain(..));
                holds.for_each(|id| self.holds.release(guests, id));
                false
            }
            (_, Some(_)) => {
                // An optimiser may load the data before it looks at whether the test succeeded.
                let holds = own.active.get(&request).into_iter().flat_map(|(_, holds)| holds);
                holds.for_each(|&id| self.holds.allow_reading(guests, id));
                false
            }
            (_, None) => true,
        };
        if is_over {
            let holds = own.active.remove(&request).into_iter().flat_map(|(_, holds)| holds);
            holds.for_each(|id| self.holds.release(guests, id));
            self.wildcards.seen(call.rank, request);
        }
        if call.row() == "Request_free" {
            own.persistent.remove(&request);
        }
    }

    /// Marks the buffers of an operation that has started, for as long as it lasts.
    fn hold(&mut self, operation: &Operation, request: Option<i32>) {
        let call = &operation.call;
        let all = operation.used().flat_map(|(operand, writes)| {
            operand.parts.iter().map(move |(buffer, _)| (buffer, writes))
        });
        let hold = |(buffer, writes): (&wasmpi_engine::Buffer, bool)| Hold {
            call: call.clone(),
            buffer: buffer.clone(),
            kind: if writes { Use::Write } else { Use::Read },
            is_remote: false,
        };
        let mut all: Vec<_> = all.map(hold).collect();
        let lasts = request.is_some() || operation.access.is_some();
        if !lasts && holds::are_plainly_apart(&mut all) {
            return all.iter().for_each(|hold| self.holds.test(&mut self.report, hold));
        }
        let mut ids =
            all.into_iter().filter_map(|hold| self.holds.place(&mut self.report, hold)).collect();
        if let Some(access) = &operation.access {
            self.epochs.start(&mut self.report, &mut self.holds, operation, access, &mut ids);
        }
        match request {
            Some(request) => {
                _ = self.ranks[call.rank as usize].active.insert(request, (call.clone(), ids))
            }
            None if lasts => {}
            None => ids.into_iter().for_each(|id| self.holds.release(&*self.report.guests, id)),
        }
    }

    pub fn operand(&mut self, rank: u32, operand: Operand) {
        if let Some(operation) = self.operation(rank) {
            operation.operands.retain(|other| other.name != operand.name);
            operation.operands.push(operand);
        }
    }

    pub fn restart(&mut self, rank: u32, request: i32) {
        let own = &mut self.ranks[rank as usize];
        let Some(activity) = own.activities.last_mut() else { return };
        let operation = own
            .persistent
            .get(&request)
            .cloned()
            .unwrap_or_else(|| Operation::new(activity.call.clone()));
        // It does what its first call described, at the place where it is started.
        let call = Rc::new(Call { site: activity.call.site, ..*operation.call });
        let before = std::mem::replace(&mut activity.operation, Operation { call, ..operation });
        if let Some(earlier) = activity.restarted.replace(request) {
            self.hold(&before, Some(earlier));
        }
    }

    pub fn sent(&mut self, envelope: &Envelope, marks: &[u32]) {
        self.wildcards.sent(envelope, marks[envelope.from as usize]);
        let activity = self.ranks[envelope.from as usize].activities.last_mut();
        if let Some(Activity { operation, sent, .. }) = activity
            && envelope.context.is_in(Lane::PointToPoint)
            && operation.call.is_point_to_point()
        {
            (operation.has_sent, *sent) = (true, Some(*envelope));
            self.messages.sent(operation, envelope);
        }
    }

    pub fn seeking(&mut self, rank: u32, key: Key, request: Option<i32>) -> i32 {
        let activity = self.ranks[rank as usize].activities.last_mut();
        let is_own = |activity: &&mut Activity| {
            key.context.is_in(Lane::PointToPoint)
                && (request.is_none() || activity.operation.call.is_point_to_point())
        };
        let Some(activity) = activity.filter(is_own) else { return key.source };
        activity.operation.has_sought = true;
        activity.own_request = request.filter(|_| activity.call.about().form == Form::Blocking);
        request.inspect(|&request| self.messages.posted(&activity.operation, request));
        self.wildcards.seeking(&activity.operation.call, key, request)
    }

    pub fn probed(&mut self, envelope: &Envelope, marks: &mut [u32]) {
        if let Some(activity) = self.ranks[envelope.to as usize].activities.last() {
            self.wildcards.probed(&activity.call, envelope, marks);
        }
    }

    pub fn matched(&mut self, envelope: &Envelope, request: i32, marks: &mut [u32]) {
        if !envelope.context.is_in(Lane::PointToPoint) {
            return self.wildcards.passed(envelope);
        }
        let activity = self.ranks[envelope.to as usize].activities.last();
        activity
            .filter(|activity| {
                activity.call.row() == "Mrecv" && !self.messages.is_posted(envelope.to, request)
            })
            .inspect(|activity| self.messages.posted(&activity.operation, request));
        self.messages.matched(&mut self.report, envelope, request);
        self.wildcards.matched(envelope, request, marks);
    }

    pub fn withdrawn(&mut self, envelope: &Envelope) {
        // MPI_Finalize withdraws what nobody has received, which is no excuse.
        if self.operation(envelope.from).is_none_or(|operation| operation.call.row() != "Finalize")
        {
            self.messages.withdrawn(envelope);
        }
        self.wildcards.withdrawn(envelope);
    }

    /// `None` unless the collective is to be held. Then, the ranks and requests that can now go on.
    pub fn collective(&mut self, rank: u32, entry: Entry, request: i32) -> Option<Vec<(u32, i32)>> {
        let operation = &mut self.ranks[rank as usize].activities.last_mut()?.operation;
        let root = operation.call.argument("root").filter(|_| operation.call.row() == "Bcast");
        operation.is_broadcast_root =
            root == Some(if entry.is_inter { mpi::ROOT } else { entry.rank as i32 });
        let members = self.collectives.enter(&mut self.report, operation, entry, request)?;
        for member in members.iter().filter(|member| member.call.row() == "Win_fence") {
            self.epochs.fence(&*self.report.guests, &mut self.holds, &member.call);
        }
        self.is_strict
            .then(|| members.iter().map(|member| (member.call.rank, member.request)).collect())
    }

    pub fn access(&mut self, rank: u32, access: Access) {
        self.uses_windows = true;
        if let Some(operation) = self.operation(rank) {
            operation.access = Some(Rc::new(access));
        }
    }

    pub fn error(&mut self, rank: u32, code: i32) {
        self.ranks[rank as usize].latest_error = code;
    }

    pub fn guard_null(&mut self, rank: u32, bytes: u32) {
        self.holds.guard_null(&*self.report.guests, rank, bytes);
    }

    pub fn hit(&mut self, rank: u32, hit: Hit) {
        self.holds.hit(&mut self.report, rank, hit, self.ranks[rank as usize].watches_windows);
    }

    pub fn is_impossible(&self) -> bool {
        self.wildcards.is_impossible
    }

    fn report_unfinished(&mut self) {
        for (call, _) in self.ranks.iter().flat_map(|rank| rank.active.values()) {
            self.report.at(Code::UnfinishedRequest, call, |report| {
                (
                    format!("the request of {} is never completed", call.name()),
                    vec![report.label(call, "starts it here")],
                )
            });
        }
    }
}
