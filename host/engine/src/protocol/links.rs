//! Frames in and out of a shard, and the credit that bounds eager messages.

use super::{Body, Frame, Kind, Message, Outlet};
use crate::buffer::Buffer;
use crate::config::Config;
use crate::error::Error;
use crate::host::Payload;
use crate::state::{Rank, State};
use std::collections::VecDeque;

/// What a waiting message costs its receiver beyond its bytes.
const MESSAGE_OVERHEAD_BYTES: u32 = 192;

pub struct Links {
    first_near_shard: u32,
    /// For each shard of this machine, the frames that found no room. Each is covered by credit or by a request.
    backlogs: Vec<VecDeque<(Frame, Vec<u8>)>>,
    /// With those for other machines.
    pub(super) backlogged: usize,
    /// Credit that is due to each rank of the job.
    owed_bytes: Vec<u32>,
    /// Credit returns in batches. All shards together keep back at most a quarter of a rank's.
    batch_bytes: u32,
}

impl Links {
    pub fn new(shard: u32, config: &Config) -> Self {
        let shards = config.placement.shards();
        let near = config.placement.shards_of(config.placement.machine_of(shard));
        Self {
            first_near_shard: near.start,
            backlogs: near.map(|_| VecDeque::new()).collect(),
            backlogged: 0,
            owed_bytes: vec![0; config.placement.ranks() as usize],
            batch_bytes: config.tuning.credit_bytes / 4 / shards,
        }
    }

    #[inline]
    pub fn has_backlog(&self) -> bool {
        self.backlogged > 0
    }

    /// Whether the shard is on this machine.
    #[inline(always)]
    pub fn is_near(&self, shard: u32) -> bool {
        self.position(shard) < self.backlogs.len()
    }

    #[inline(always)]
    fn position(&self, shard: u32) -> usize {
        shard.wrapping_sub(self.first_near_shard) as usize
    }
}

impl Rank<'_> {
    /// Whether [`State::send_eagerly`] is sure to succeed.
    #[inline(always)]
    pub fn can_send_eagerly(&self, bytes: u32) -> bool {
        bytes <= self.state.config.tuning.eager_bytes
            && bytes + MESSAGE_OVERHEAD_BYTES <= self.credit_bytes
    }

    /// Pays for a message for which that holds.
    #[inline(always)]
    pub(super) fn pay_for(&mut self, bytes: u32) {
        self.credit_bytes -= bytes + MESSAGE_OVERHEAD_BYTES;
    }
}

impl State {
    /// Whether the rank is on this machine, so that its memory is within reach.
    #[inline(always)]
    pub fn is_near(&self, rank: u32) -> bool {
        self.links.is_near(self.config.placement.shard_of(rank))
    }

    #[inline(always)]
    pub fn spans_machines(&self) -> bool {
        self.far.network.is_some()
    }

    /// Sends a frame to a rank's shard. If that is this one, the frame is handled at once.
    #[inline]
    pub fn tell(&mut self, rank: u32, kind: Kind) {
        if self.processes.holds(rank) {
            self.handle(kind, &[]);
        } else {
            self.post(self.config.placement.shard_of(rank), kind, Payload::EMPTY);
        }
    }

    #[inline(never)]
    pub fn post(&mut self, shard: u32, kind: Kind, payload: Payload<'_>) {
        if !self.links.is_near(shard) {
            return self.post_far(shard, kind, payload);
        }
        let mut frame = Some(Frame(kind));
        if !self.links.has_backlog() || self.flush(shard) {
            self.host.post_any(shard, &mut frame, payload);
        }
        if let Some(frame) = frame {
            self.keep_back(shard, frame, payload);
        }
    }

    /// The outlet, if a frame for the shard can go there at once.
    #[inline(always)]
    pub fn outlet_to(&mut self, shard: u32) -> Option<&mut dyn Outlet> {
        (self.links.is_near(shard) && !self.links.has_backlog()).then_some(&mut *self.host)
    }

    #[cold]
    fn keep_back(&mut self, shard: u32, frame: Frame, payload: Payload<'_>) {
        let mut bytes = vec![0; payload.length()];
        payload.read(&*self.host, &mut bytes);
        let position = self.links.position(shard);
        self.links.backlogs[position].push_back((frame, bytes));
        self.links.backlogged += 1;
    }

    /// Whether the whole backlog for a shard went out.
    #[cold]
    fn flush(&mut self, shard: u32) -> bool {
        let position = self.links.position(shard);
        let backlog = &mut self.links.backlogs[position];
        while let Some((frame, bytes)) = backlog.pop_front() {
            let mut frame = Some(frame);
            self.host.post_any(shard, &mut frame, Payload::Bytes(&bytes));
            if let Some(frame) = frame {
                backlog.push_front((frame, bytes));
                return false;
            }
            self.links.backlogged -= 1;
        }
        true
    }

    /// Handles the frames that have come, and posts those that had found no room.
    #[inline(never)]
    pub fn exchange_frames(&mut self) {
        if let Some(mut inbox) = self.inbox.take() {
            inbox.drain_into(self);
            self.exchange_far_frames();
            self.inbox = Some(inbox);
        }
        if self.links.has_backlog() {
            let near = (self.links.first_near_shard..).take(self.links.backlogs.len());
            near.for_each(|shard| _ = self.flush(shard));
        }
    }

    #[inline(never)]
    pub(super) fn handle(&mut self, kind: Kind, payload: &[u8]) {
        match kind {
            Kind::Eager { envelope, inline } => {
                self.arrive_eagerly(&envelope, inline.join(payload))
            }
            Kind::Announce { envelope, request, address, bytes, layout } => {
                let buffer = Buffer { rank: envelope.from, address, bytes, layout };
                self.arrive(Message { envelope, body: Body::Announced { buffer, request } });
            }
            Kind::Parcel { envelope, request, bytes } => {
                self.arrive(Message { envelope, body: Body::Parcel { bytes, request } });
            }
            Kind::Finished { rank, request } => self.finish_part(rank, request),
            Kind::Credit { rank, bytes } => self.processes[rank].credit_bytes += bytes,
            Kind::Share(copy) => self.help_copy(&copy),
            Kind::Cancel { envelope, request } => self.withdraw(&envelope, request),
            Kind::Withdrawn { rank, request } => {
                self.request(rank, request).status.cancelled = true;
                self.finish_part(rank, request);
            }
            Kind::Query(query) => self.consider(*query),
            Kind::Answer { rank, request, value } => {
                match value {
                    Ok(value) => self.request(rank, request).status.bytes = value,
                    Err(error) => self.request(rank, request).fail(Error::new(error.0, error.1)),
                }
                self.finish_part(rank, request);
            }
            Kind::Partial { key, inline } => self.hear_partial(key, inline.join(payload)),
            Kind::Stage { key, stage, inline } => self.hear_stage(key, stage, inline.join(payload)),
            Kind::Offers { key, offers } => self.hear_offers(key, offers),
            Kind::Worked { key } => self.hear_worked(key),
        }
    }

    /// Pays for an eager message, if the rank can.
    #[inline(always)]
    pub fn spend_credit(&mut self, rank: u32, bytes: u32) -> bool {
        let cost = bytes + MESSAGE_OVERHEAD_BYTES;
        if self.processes[rank].credit_bytes < cost {
            // A rank that only ever sends has had no other reason to look for returned credit.
            self.exchange_frames();
        }
        let credit = &mut self.processes[rank].credit_bytes;
        credit.checked_sub(cost).map(|left| *credit = left).is_some()
    }

    /// Pays a sender back for an eager message that is no longer held.
    #[inline(always)]
    pub fn return_credit(&mut self, rank: u32, bytes: u32) {
        let owed = &mut self.links.owed_bytes[rank as usize];
        *owed += bytes + MESSAGE_OVERHEAD_BYTES;
        if *owed >= self.links.batch_bytes {
            self.settle_credit(rank);
        }
    }

    #[cold]
    fn settle_credit(&mut self, rank: u32) {
        let bytes = std::mem::take(&mut self.links.owed_bytes[rank as usize]);
        self.tell(rank, Kind::Credit { rank, bytes });
    }
}
