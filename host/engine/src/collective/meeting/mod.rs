//! Collectives that cross between shards once or twice, however many ranks take part.
//!
//! Each rank signs in at its shard. When the last has come, the shard tells the others. A small
//! reduction sends its partial results along (`partial.rs`), and is then complete. Anything else
//! offers its buffers, works on the peers' in place (`in_place.rs`), and says when it is done,
//! since nobody may touch a buffer before all are. Only the first kind can span machines.

mod alone;
mod in_place;
mod key;
mod partial;

pub use in_place::Offer;
pub use key::MeetingKey;
pub use partial::suits_partials;

use super::fold::Fold;
use super::site::{Site, Spread, Stage};
use crate::buffer::Buffer;
use crate::error::Result;
use crate::host::{Host, Payload};
use crate::objects::Comm;
use crate::protocol::Kind;
use crate::reduce::Kernel;
use crate::state::{Rank, State};
use foldhash::HashMap;
use std::rc::Rc;
use std::sync::Arc;

/// A rank's part of a reduction's result.
#[derive(Clone, Default)]
pub struct Share {
    pub receive: Buffer,
    /// Where in the result it starts.
    pub start: u32,
}

#[derive(Default)]
struct Member {
    /// In the communicator.
    rank: u32,
    /// The rank in `MPI_COMM_WORLD`, and its request.
    owner: (u32, i32),
    share: Share,
}

#[derive(Default)]
struct Meeting {
    site: Option<Rc<Site>>,
    /// `None` if there is nothing to reduce.
    kernel: Option<Kernel>,
    /// The shard's own members in rank order, with either their offers or their values.
    members: Vec<Member>,
    offers: Vec<Offer>,
    values: Vec<u8>,
    missing: u32,
    /// The other shards' frames so far: first with offers or partial results, then when done.
    heard: usize,
    worked: usize,
    has_worked: bool,
    all_offers: Vec<Arc<[Offer]>>,
    /// The subtrees that the shard knows of.
    partials: Vec<u8>,
    /// How many of the later stages it has passed.
    stage: usize,
    /// For each of those, how many others have told it, and their subtrees.
    told: [(usize, Vec<u8>); Stage::MAX_LATER],
}

/// Mostly one or two are under way. Those are found without hashing, and their room is used again.
#[derive(Default)]
pub struct Meetings {
    few: [(Option<MeetingKey>, Option<Box<Meeting>>); 4],
    many: HashMap<MeetingKey, Box<Meeting>>,
    pub(super) fold: Fold,
    /// Those of a member that has not signed in: its own, and then the others' as they come.
    lone_subtrees: Vec<u8>,
}

/// A meeting that was taken out, with its place among the few.
struct Taken(Box<Meeting>, Option<usize>);

impl Meetings {
    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.few.iter().all(|(key, _)| key.is_none()) && self.many.is_empty()
    }

    #[inline(always)]
    fn take(&mut self, key: MeetingKey) -> Taken {
        let mut place = self.few.iter().position(|(other, _)| *other == Some(key));
        if place.is_none() && self.many.is_empty() {
            place = self.few.iter().position(|(other, _)| other.is_none());
        }
        match place {
            Some(index) => {
                self.few[index].0 = Some(key);
                Taken(self.few[index].1.take().unwrap_or_else(Meeting::boxed), place)
            }
            None => self.take_from_many(key),
        }
    }

    #[cold]
    fn take_from_many(&mut self, key: MeetingKey) -> Taken {
        Taken(self.many.remove(&key).unwrap_or_default(), None)
    }

    #[inline(always)]
    fn put_back(&mut self, key: MeetingKey, Taken(meeting, place): Taken, is_over: bool) {
        match place {
            Some(index) => {
                let (kept_key, kept) = &mut self.few[index];
                kept_key.take_if(|_| is_over);
                kept.get_or_insert(meeting);
            }
            None if is_over => {}
            None => _ = self.many.insert(key, meeting),
        }
    }
}

impl Meeting {
    #[cold]
    fn boxed() -> Box<Self> {
        Box::default()
    }

    /// Whether every member has signed in, here and at the shards that tell this one directly.
    #[inline(always)]
    fn is_full(&self, key: MeetingKey) -> bool {
        let tellers = |site: &Site| {
            if key.sends_partials() { site.first.tellers } else { site.others.len() }
        };
        self.missing == 0 && self.site.as_deref().is_some_and(|site| self.heard == tellers(site))
    }
}

/// What a rank brings to a meeting.
pub enum Contribution<'a> {
    /// `is_told` if the other shards already have the value.
    Value {
        send: &'a Buffer,
        is_told: bool,
    },
    Offer(Offer),
}

impl Rank<'_> {
    /// Whether a collective on the communicator may be a meeting.
    #[inline(always)]
    pub(super) fn can_meet(&self, comm: &Comm) -> bool {
        self.state.config.tuning.meetings && !comm.is_inter && comm.size() > 1
    }

    /// How the communicator is spread over machines, if it is.
    #[inline(always)]
    pub(super) fn spread<'a>(&self, comm: &'a Comm) -> Option<&'a Spread> {
        self.state.spans_machines().then(|| self.site(comm).spread.as_ref())?
    }

    #[inline(always)]
    fn site<'a>(&self, comm: &'a Comm) -> &'a Rc<Site> {
        let placement = &self.state.config.placement;
        comm.site.get_or_init(|| Rc::new(Site::new(&comm.group, comm.rank, placement)))
    }

    /// Joins a meeting, as a part of the request.
    #[inline(always)]
    pub(super) fn meet(
        &mut self,
        comm: &Comm,
        key: MeetingKey,
        brought: Contribution<'_>,
        share: Share,
        request: i32,
    ) {
        let site = self.site(comm);
        let is_told = matches!(brought, Contribution::Value { is_told: true, .. });
        let own = self.request(request);
        own.pending += 1;
        let (key, state) = (key.in_round(own.starts), &mut *self.state);
        let mut taken = state.meetings.take(key);
        let (meeting, place, members) = (&mut *taken.0, site.place as usize, site.members as usize);
        if meeting.site.is_none() {
            (meeting.site, meeting.missing) = (Some(site.clone()), site.members);
            meeting.kernel = key.reduction().map(|(kernel, _)| kernel);
            if meeting.members.len() != members {
                meeting.members.resize_with(members, Member::default);
            }
        }
        let traffic = &mut state.processes[self.id].traffic;
        if key.bytes() > 0 {
            traffic.count_sent(key.bytes());
            traffic.count_received(share.receive.bytes);
        }
        let member = &mut meeting.members[place];
        (member.rank, member.owner, member.share.start) =
            (comm.rank, (self.id, request), share.start);
        // Field by field, as copying the whole would stall on the stores that have just built it.
        let Buffer { rank, address, bytes, layout } = share.receive;
        let receive = &mut member.share.receive;
        (receive.rank, receive.address, receive.bytes, receive.layout) =
            (rank, address, bytes, layout);
        match brought {
            Contribution::Value { send: buffer, .. } if buffer.bytes == 0 => {}
            Contribution::Value { send: buffer, .. } => {
                let width = buffer.bytes as usize;
                if meeting.values.len() < members * width {
                    meeting.values.resize(members * width, 0);
                }
                buffer.read(&mut *state.host, 0, &mut meeting.values[place * width..][..width]);
            }
            Contribution::Offer(offer) => {
                meeting.offers.resize_with(members, Offer::default);
                meeting.offers[place] = offer;
            }
        }
        meeting.missing -= 1;
        if meeting.missing == 0 && key.sends_partials() {
            state.send_partials(key, meeting, if is_told { &[] } else { &site.first.listeners });
        } else if meeting.missing == 0 {
            state.send_offers(key, meeting, site);
        }
        state.advance(key, taken);
    }

    /// A rank can start many meetings without waiting, and each has room for the whole shard.
    pub(super) fn charge_meeting(&mut self, comm: &Comm, key: MeetingKey, request: i32) -> Result {
        if self.state.meetings.many.is_empty() {
            return Ok(());
        }
        let members = comm.site.get().map_or(0, |site| site.members as usize);
        let brought_bytes =
            if key.sends_partials() { 2 * key.bytes() as usize } else { 2 * size_of::<Offer>() };
        let room_bytes = size_of::<Meeting>() + members * (size_of::<Member>() + brought_bytes);
        let charge = self.state.budget.charge(room_bytes as u64)?;
        let own = self.request(request);
        if own.pending > 0 {
            own.hold.get_or_insert_default().charge = charge;
        }
        Ok(())
    }
}

impl State {
    fn send_offers(&mut self, key: MeetingKey, meeting: &mut Meeting, site: &Site) {
        let offers: Arc<[Offer]> = meeting.offers.drain(..).collect();
        for &shard in &site.others {
            self.post(shard, Kind::Offers { key, offers: offers.clone() }, Payload::EMPTY);
        }
        meeting.all_offers.push(offers);
    }

    #[inline]
    pub fn hear_partial(&mut self, key: MeetingKey, subtrees: &[u8]) {
        let mut taken = self.meetings.take(key);
        if !subtrees.is_empty() {
            taken.0.partials.extend_from_slice(subtrees);
        }
        taken.0.heard += 1;
        self.advance(key, taken);
    }

    pub fn hear_stage(&mut self, key: MeetingKey, stage: u8, subtrees: &[u8]) {
        let mut taken = self.meetings.take(key);
        let (tellers, told) = &mut taken.0.told[usize::from(stage)];
        told.extend_from_slice(subtrees);
        *tellers += 1;
        self.advance(key, taken);
    }

    pub fn hear_offers(&mut self, key: MeetingKey, offers: Arc<[Offer]>) {
        let mut taken = self.meetings.take(key);
        taken.0.all_offers.push(offers);
        taken.0.heard += 1;
        self.advance(key, taken);
    }

    pub fn hear_worked(&mut self, key: MeetingKey) {
        let mut taken = self.meetings.take(key);
        taken.0.worked += 1;
        self.advance(key, taken);
    }

    #[inline(always)]
    fn advance(&mut self, key: MeetingKey, mut taken: Taken) {
        let is_over = taken.0.is_full(key) && self.conclude(key, &mut taken.0);
        self.meetings.put_back(key, taken, is_over);
    }

    /// Does the shard's work for a full meeting, and gives whether all shards have done theirs.
    #[inline(never)]
    fn conclude(&mut self, key: MeetingKey, meeting: &mut Meeting) -> bool {
        if key.sends_partials() {
            let has_stages = meeting.site.as_ref().is_some_and(|site| !site.later.is_empty());
            if has_stages && !self.pass_stages(key, meeting) {
                return false;
            }
            self.combine_partials(key, meeting);
        } else if !self.work_in_place(key, meeting) {
            return false;
        }
        meeting
            .members
            .iter()
            .for_each(|&Member { owner: (rank, request), .. }| self.finish_part(rank, request));
        (meeting.site, meeting.heard) = (None, 0);
        true
    }
}

impl Share {
    /// Stores the rank's part of the bytes that start at `offset` in the result.
    #[inline(always)]
    fn store(&self, host: &mut dyn Host, offset: u32, result: &[u8]) {
        let from = offset.max(self.start);
        if let Some(part) = result.get((from - offset) as usize..)
            && from - self.start < self.receive.bytes
        {
            self.receive.write(host, from - self.start, part);
        }
    }
}
