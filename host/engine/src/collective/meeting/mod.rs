//! Collectives that cross between shards once or twice, however many ranks take part.
//!
//! Each rank leaves an offer at its shard. When the last has come, the shard tells the others.
//! A small reduction sends its partial results along (`partial.rs`), and is then complete. Anything
//! else sends the offers, works on the peers' buffers in place (`in_place.rs`), and says when it is
//! done, since nobody may touch a buffer before all are.

mod in_place;
mod partial;

use super::fold::Fold;
use super::{Collective, Combiner, Site, Topic};
use crate::buffer::{Blocks, Buffer};
use crate::config::Tuning;
use crate::datatype::Basic;
use crate::error::Result;
use crate::host::Payload;
use crate::mpi;
use crate::objects::{Comm, Context};
use crate::protocol::Kind;
use crate::reduce::{Kernel, kernel};
use crate::state::{Rank, State};
use foldhash::HashMap;
use std::rc::Rc;
use std::sync::Arc;

/// Above this, working on slices in place beats sending partial results.
const MAX_PARTIAL_BYTES: u32 = 2048;

/// Holds all that members must agree on. Those that disagree never meet.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MeetingKey {
    context: Context,
    serial: u64,
    /// The length of a reduction's vector.
    bytes: u32,
    topic: Topic,
    /// The low bytes of a reduction's handles.
    op: u8,
    datatype: u8,
    /// In the top bit, whether partial results are sent. In the lowest, which start of a persistent
    /// request this is: a shard can be one ahead of another.
    mode: u8,
}

impl MeetingKey {
    const PARTIAL: u8 = 0x80;

    #[inline]
    fn reduction(&self) -> Option<(Kernel, Basic)> {
        let basic = Basic::of(mpi::DATATYPE_NULL + i32::from(self.datatype))?;
        Some((kernel(self.op.into(), basic)?, basic))
    }
}

/// One member's buffers.
#[derive(Clone, Default)]
pub struct Offer {
    rank: u32,
    /// The rank in `MPI_COMM_WORLD`, and its request.
    owner: (u32, i32),
    send: Blocks,
    receive: Blocks,
    /// Where in a reduction's result the member's part starts.
    start: u32,
}

#[derive(Default)]
struct Meeting {
    site: Option<Rc<Site>>,
    /// The shard's own members, in rank order.
    offers: Vec<Offer>,
    missing: u32,
    /// The other shards' frames so far: first with offers or partial results, then when done.
    heard: usize,
    worked: usize,
    has_worked: bool,
    all_offers: Vec<Arc<[Offer]>>,
    partials: Vec<u8>,
}

/// Mostly one or two are under way, and are found without hashing.
#[derive(Default)]
pub struct Meetings {
    few: Vec<(MeetingKey, Box<Meeting>)>,
    many: HashMap<MeetingKey, Box<Meeting>>,
    spare: Option<Box<Meeting>>,
    fold: Fold,
}

impl Meetings {
    const FEW: usize = 4;

    #[inline]
    fn take(&mut self, key: &MeetingKey) -> Box<Meeting> {
        match self.few.iter().position(|(other, _)| other == key) {
            Some(index) => self.few.swap_remove(index).1,
            None if self.many.is_empty() => self.spare.take().unwrap_or_default(),
            None => self.many.remove(key).unwrap_or_default(),
        }
    }

    #[inline]
    fn keep(&mut self, key: MeetingKey, meeting: Box<Meeting>) {
        if self.few.len() < Self::FEW {
            self.few.push((key, meeting));
        } else {
            self.many.insert(key, meeting);
        }
    }
}

impl<F> Collective<F> {
    #[inline]
    fn meeting(
        mut self,
        r: &Rank,
        reduction: (u32, i32, i32),
        partial: bool,
        offer: Offer,
    ) -> Self {
        if r.state.config.tuning.meetings && !self.comm.is_inter && self.comm.size() > 1 {
            let ((bytes, op, datatype), mode) =
                (reduction, if partial { MeetingKey::PARTIAL } else { 0 });
            let (context, serial, topic) = (self.comm.context, self.serial, self.topic);
            let key = MeetingKey {
                context,
                serial,
                bytes,
                topic,
                op: op as u8,
                datatype: datatype as u8,
                mode,
            };
            self.meeting = Some((key, offer));
        }
        self
    }

    #[inline]
    pub(super) fn meeting_empty(self, r: &Rank) -> Self {
        self.meeting(r, (0, 0, 0), true, Offer::default())
    }

    /// Makes a reduction a meeting where that is faster. The rank gets the result from `start` on.
    #[inline]
    pub fn meeting_to_reduce(
        self,
        r: &Rank,
        combiner: &Combiner,
        send: Buffer,
        receive: Buffer,
        start: u32,
    ) -> Self {
        let &Combiner::BuiltIn { op, basic, .. } = combiner else { return self };
        let (bytes, size) = (send.bytes, self.comm.size());
        // Consecutive ranks make two subtrees per level at most. Scattered ones can make one each.
        let subtrees = if self.comm.group.as_range().is_some() {
            size.min(2 * size.ilog2() + 2)
        } else {
            size
        };
        let is_small = bytes <= MAX_PARTIAL_BYTES;
        if is_small && self.topic == Topic::Reduce {
            // Eager messages let the other ranks leave at once.
            return self;
        }
        let partial = is_small
            && subtrees * (bytes + partial::HEADER_BYTES as u32) <= Tuning::MAX_PAYLOAD_BYTES;
        let offer = Offer {
            send: Blocks::same(send),
            receive: Blocks::same(receive),
            start,
            ..Offer::default()
        };
        self.meeting(r, (bytes, op, basic.handle), partial, offer)
    }

    /// Makes an exchange a meeting if ranks share shards. Otherwise messages cross no more often.
    pub fn meeting_to_exchange(self, r: &Rank, send: Blocks, receive: Blocks) -> Self {
        let placement = &r.state.config.placement;
        if placement.ranks() == placement.shards() {
            return self;
        }
        self.meeting(r, (0, 0, 0), false, Offer { send, receive, ..Offer::default() })
    }
}

impl Rank<'_> {
    /// Joins a meeting, as a part of the request.
    #[inline]
    pub(super) fn meet(
        &mut self,
        comm: &Comm,
        mut key: MeetingKey,
        offer: Offer,
        request: i32,
    ) -> Result {
        let own = self.request(request);
        own.pending += 1;
        key.mode |= own.starts & 1;
        let state = &mut *self.state;
        let site = comm
            .site
            .get_or_init(|| Rc::new(Site::new(&comm.group, comm.rank, &state.config.placement)));
        let mut meeting = state.meetings.take(&key);
        if meeting.site.is_none() {
            meeting.offers.resize_with(site.members as usize, Offer::default);
            (meeting.site, meeting.missing) = (Some(site.clone()), site.members);
        }
        meeting.offers[site.place as usize] =
            Offer { rank: comm.rank, owner: (self.id, request), ..offer };
        meeting.missing -= 1;
        if meeting.missing == 0 && key.mode & MeetingKey::PARTIAL != 0 {
            state.send_partials(&key, &mut meeting, site);
        } else if meeting.missing == 0 {
            let offers: Arc<[Offer]> = meeting.offers[..].into();
            for &shard in &site.others {
                state.post(shard, Kind::Offers { key, offers: offers.clone() }, Payload::EMPTY);
            }
            meeting.all_offers.push(offers);
        }
        state.advance(key, meeting);
        // A rank can start many meetings without waiting, and each has room for the whole shard.
        if state.meetings.many.is_empty() {
            return Ok(());
        }
        let room_bytes = size_of::<Meeting>()
            + site.members as usize * size_of::<Offer>()
            + 2 * key.bytes.min(MAX_PARTIAL_BYTES) as usize;
        let charge = state.budget.charge(room_bytes as u64)?;
        let own = self.request(request);
        if own.pending > 0 {
            own.hold.get_or_insert_default().charge = charge;
        }
        Ok(())
    }
}

impl State {
    #[inline]
    pub fn hear_partial(&mut self, key: MeetingKey, subtrees: &[u8]) {
        let mut meeting = self.meetings.take(&key);
        meeting.partials.extend_from_slice(subtrees);
        meeting.heard += 1;
        self.advance(key, meeting);
    }

    pub fn hear_offers(&mut self, key: MeetingKey, offers: Arc<[Offer]>) {
        let mut meeting = self.meetings.take(&key);
        meeting.all_offers.push(offers);
        meeting.heard += 1;
        self.advance(key, meeting);
    }

    pub fn hear_worked(&mut self, key: MeetingKey) {
        let mut meeting = self.meetings.take(&key);
        meeting.worked += 1;
        self.advance(key, meeting);
    }

    #[inline]
    fn advance(&mut self, key: MeetingKey, mut meeting: Box<Meeting>) {
        let Some(site) =
            meeting.site.take_if(|site| meeting.missing == 0 && meeting.heard == site.others.len())
        else {
            return self.meetings.keep(key, meeting);
        };
        if key.mode & MeetingKey::PARTIAL != 0 {
            self.combine_partials(&key, &meeting);
        } else {
            if !std::mem::replace(&mut meeting.has_worked, true) {
                self.work_in_place(&key, &meeting, &site);
                site.others
                    .iter()
                    .for_each(|&shard| self.post(shard, Kind::Worked { key }, Payload::EMPTY));
            }
            if meeting.worked < site.others.len() {
                meeting.site = Some(site);
                return self.meetings.keep(key, meeting);
            }
        }
        for Offer { owner: (rank, request), receive, .. } in meeting.offers.drain(..) {
            if key.bytes > 0 {
                let traffic = &mut self.processes[rank].traffic;
                traffic.count_sent(key.bytes);
                traffic.count_received(receive.get(0).bytes);
            }
            self.finish_part(rank, request);
        }
        meeting.all_offers.clear();
        meeting.partials.clear();
        (meeting.heard, meeting.worked, meeting.has_worked) = (0, 0, false);
        self.meetings.spare = Some(meeting);
    }
}

impl Offer {
    /// Stores the member's part of the bytes that start at `offset` in a reduction's result.
    #[inline]
    fn store(&self, host: &mut dyn crate::Host, offset: u32, result: &[u8]) {
        let (receive, from) = (self.receive.get(0), offset.max(self.start));
        if let Some(part) = result.get((from - offset) as usize..)
            && from - self.start < receive.bytes
        {
            receive.write(host, from - self.start, part);
        }
    }
}
