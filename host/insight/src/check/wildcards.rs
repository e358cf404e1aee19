//! Steers receives and probes with `MPI_ANY_SOURCE`, and notes what else they could have taken.
//!
//! A message is an alternative for a wildcard unless its sender can have known that the wildcard
//! was over. Vector clocks tell that. They count only wildcards, so a job without any has none.

use super::call::Call;
use crate::simulation::Choice;
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use wasmpi_engine::{Envelope, Key, mpi};

/// Past any of these, wildcards take what comes, and the exploration says that it is partial.
const MAX_DECISIONS: usize = 10_000;
const MAX_ALTERNATIVES: usize = 50_000;
const MAX_COMPARISONS: u64 = 50_000_000;

/// For each rank, how many of its wildcards are known to be over.
pub type Clock = Arc<BTreeMap<u32, u32>>;

pub struct Decision {
    pub choice: Choice,
    pub call: Rc<Call>,
    /// The source that it took, and how many decisions of the job came before that.
    pub taken: Option<(i32, usize)>,
    /// The rank's own count in its clock, once the program knew the outcome.
    pub tick: Option<u32>,
    /// Other sources, each with the clock of its message.
    pub alternatives: BTreeMap<i32, Clock>,
    key: Key,
    /// Its place among the rank's receives.
    posted: u64,
    /// Whether all earlier ones of the rank were over when it was.
    is_in_order: bool,
    /// The mark of a later receive that took a message which this one passed over.
    overtaken: Option<u32>,
}

#[derive(Default)]
struct Receiver {
    clock: Clock,
    decisions: Vec<Decision>,
    over: u32,
    posted: u64,
    /// By request: its place among the receives, and its decision if it is a wildcard.
    receives: HashMap<i32, (u64, Option<usize>)>,
    /// Decisions that have a message and that the program has yet to see, by request.
    unseen: Vec<(i32, usize)>,
    /// Decisions that wait for a planned source.
    steered: Vec<usize>,
    /// A wildcard probe that has yet to find a message.
    probing: Option<Key>,
    /// A program that has probed a message expects the next wildcard to take that one.
    probed: Option<Key>,
}

pub struct Wildcards {
    plan: BTreeMap<Choice, i32>,
    ranks: Vec<Receiver>,
    /// The clock and the mark of each message's sender, unless it has neither.
    in_flight: HashMap<(u32, u64), (Clock, u32)>,
    taken: usize,
    decisions: usize,
    alternatives: usize,
    comparisons: u64,
    latest_mark: u32,
    /// Whether following the plan has led to an order that MPI does not allow.
    pub is_impossible: bool,
}

fn merge(own: &mut Clock, other: &Clock) {
    if other.iter().any(|(rank, tick)| own.get(rank) < Some(tick)) {
        let own = Arc::make_mut(own);
        other.iter().for_each(|(&rank, &tick)| {
            _ = own.entry(rank).and_modify(|known| *known = tick.max(*known)).or_insert(tick)
        });
    }
}

impl Wildcards {
    pub fn new(ranks: u32, plan: BTreeMap<Choice, i32>) -> Self {
        let ranks = (0..ranks).map(|_| Receiver::default()).collect();
        Self {
            plan,
            ranks,
            in_flight: HashMap::default(),
            taken: 0,
            decisions: 0,
            alternatives: 0,
            comparisons: 0,
            latest_mark: 0,
            is_impossible: false,
        }
    }

    pub fn is_partial(&self) -> bool {
        self.decisions >= MAX_DECISIONS || self.has_stopped_comparing()
    }

    fn has_stopped_comparing(&self) -> bool {
        self.alternatives >= MAX_ALTERNATIVES || self.comparisons >= MAX_COMPARISONS
    }

    pub fn sent(&mut self, envelope: &Envelope, mark: u32) {
        let clock = &self.ranks[envelope.from as usize].clock;
        if mark > 0 || !clock.is_empty() {
            self.in_flight.insert((envelope.from, envelope.serial), (clock.clone(), mark));
        }
    }

    pub fn withdrawn(&mut self, envelope: &Envelope) {
        self.in_flight.remove(&(envelope.from, envelope.serial));
    }

    fn decide(&mut self, call: &Rc<Call>, key: Key) -> usize {
        let receiver = &mut self.ranks[call.rank as usize];
        let index = receiver.decisions.len();
        let choice = (call.rank, index as u32);
        receiver.decisions.push(Decision {
            choice,
            call: call.clone(),
            taken: None,
            tick: None,
            alternatives: BTreeMap::new(),
            key,
            posted: receiver.posted,
            is_in_order: false,
            overtaken: None,
        });
        receiver.steered.extend(self.plan.contains_key(&choice).then_some(index));
        self.decisions += 1;
        index
    }

    /// Gives the source that a receive, or without a request a probe, is to accept.
    pub fn seeking(&mut self, call: &Rc<Call>, key: Key, request: Option<i32>) -> i32 {
        let is_wild = key.source == mpi::ANY_SOURCE && self.decisions < MAX_DECISIONS;
        let receiver = &mut self.ranks[call.rank as usize];
        let expected = receiver
            .probed
            .filter(|&probed| is_wild && key.accepts(probed))
            .map(|probed| probed.source);
        let decides = is_wild && expected.is_none();
        let planned = self
            .plan
            .get(&(call.rank, receiver.decisions.len() as u32))
            .copied()
            .filter(|_| decides);
        receiver.posted += 1;
        let posted = receiver.posted;
        match request {
            Some(request) => {
                receiver.probed.take_if(|probed| key.accepts(*probed));
                let decision = decides.then(|| self.decide(call, key));
                self.ranks[call.rank as usize].receives.insert(request, (posted, decision));
            }
            None => receiver.probing = decides.then_some(key),
        }
        expected.or(planned).unwrap_or(key.source)
    }

    pub fn probed(&mut self, call: &Rc<Call>, envelope: &Envelope, marks: &mut [u32]) {
        let receiver = &mut self.ranks[call.rank as usize];
        let (posted, key) = (receiver.posted, receiver.probing.take());
        receiver.probed = call.argument("message").is_none().then(|| envelope.key());
        let decision = key.map(|key| self.decide(call, key));
        self.take(envelope, (posted, decision), marks);
        decision.inspect(|&index| self.conclude(call.rank, index));
    }

    pub fn matched(&mut self, envelope: &Envelope, request: i32, marks: &mut [u32]) {
        let receiver = &mut self.ranks[envelope.to as usize];
        if let Some(receive) = receiver.receives.remove(&request) {
            receiver.unseen.extend(receive.1.map(|index| (request, index)));
            self.take(envelope, receive, marks);
        }
        self.withdrawn(envelope);
    }

    /// A collective's message, which only passes on what its sender knew.
    pub fn passed(&mut self, envelope: &Envelope) {
        if let Some((clock, _)) = self.in_flight.remove(&(envelope.from, envelope.serial)) {
            merge(&mut self.ranks[envelope.to as usize].clock, &clock);
        }
    }

    fn take(
        &mut self,
        envelope: &Envelope,
        (posted, decision): (u64, Option<usize>),
        marks: &mut [u32],
    ) {
        let (clock, mark) =
            self.in_flight.get(&(envelope.from, envelope.serial)).cloned().unwrap_or_default();
        self.offer(envelope, &clock, posted);
        let receiver = &mut self.ranks[envelope.to as usize];
        merge(&mut receiver.clock, &clock);
        if let Some(index) = decision {
            receiver.steered.retain(|&other| other != index);
            let decision = &mut receiver.decisions[index];
            decision.alternatives.remove(&envelope.source);
            decision.taken = Some((envelope.source, self.taken));
            self.taken += 1;
            self.is_impossible |= decision.overtaken.is_some_and(|overtaken| mark >= overtaken);
        }
        // It is as if this message came after the one that a steered receive waits for. That can
        // be so unless the other is sent because of it.
        for &index in &receiver.steered {
            let earlier = &mut receiver.decisions[index];
            if earlier.overtaken.is_none()
                && earlier.posted < posted
                && earlier.key.accepts(envelope.key())
            {
                self.latest_mark += 1;
                (earlier.overtaken, marks[envelope.to as usize]) =
                    (Some(self.latest_mark), self.latest_mark);
            }
        }
    }

    /// Notes a message as an alternative for the wildcards that came before its own receive.
    fn offer(&mut self, envelope: &Envelope, clock: &Clock, posted: u64) {
        if self.has_stopped_comparing() {
            return;
        }
        let known = clock.get(&envelope.to).copied().unwrap_or(0);
        for decision in self.ranks[envelope.to as usize].decisions.iter_mut().rev() {
            let is_known = decision.tick.is_some_and(|tick| tick <= known);
            self.comparisons += 1;
            if is_known && decision.is_in_order {
                break;
            }
            let is_other = decision.taken.is_none_or(|(source, _)| source != envelope.source);
            if !is_known
                && is_other
                && decision.posted < posted
                && decision.key.accepts(envelope.key())
            {
                decision.alternatives.entry(envelope.source).or_insert_with(|| {
                    self.alternatives += 1;
                    clock.clone()
                });
            }
        }
    }

    /// A message that was never received.
    pub fn left_over(&mut self, envelope: &Envelope) {
        let (clock, _) =
            self.in_flight.remove(&(envelope.from, envelope.serial)).unwrap_or_default();
        self.offer(envelope, &clock, u64::MAX);
    }

    fn conclude(&mut self, rank: u32, index: usize) {
        let receiver = &mut self.ranks[rank as usize];
        let decision = &mut receiver.decisions[index];
        decision.is_in_order = receiver.over as usize == index;
        receiver.over += 1;
        decision.tick = Some(receiver.over);
        Arc::make_mut(&mut receiver.clock).insert(rank, receiver.over);
    }

    /// The program has learnt that a request is over.
    pub fn seen(&mut self, rank: u32, request: i32) {
        let receiver = &mut self.ranks[rank as usize];
        if let Some(place) = receiver.unseen.iter().position(|&(other, _)| other == request) {
            let (_, index) = receiver.unseen.swap_remove(place);
            self.conclude(rank, index);
        }
    }

    pub fn cancelled(&mut self, rank: u32, request: i32) {
        self.ranks[rank as usize].receives.remove(&request);
    }

    /// Whether a rank has looked in vain for a planned source, which may be why the job went wrong.
    pub fn has_unmet_plan(&self) -> bool {
        (0..).zip(&self.ranks).any(|(rank, receiver)| {
            let is_planned = self.plan.contains_key(&(rank, receiver.decisions.len() as u32));
            !receiver.steered.is_empty() || receiver.probing.is_some() && is_planned
        })
    }

    /// Those that took a message, in the order in which they did.
    pub fn take_decisions(&mut self) -> Vec<Decision> {
        let all = self.ranks.iter_mut().flat_map(|receiver| receiver.decisions.drain(..));
        let mut all: Vec<_> = all.filter(|decision| decision.taken.is_some()).collect();
        all.sort_unstable_by_key(|decision| decision.taken.map(|(_, order)| order));
        all
    }
}
