//! Frames on their way out to other machines, and those that have found no room yet.

use super::format::Head;
use crate::host::Host;
use crate::network::Network;
use crate::state::State;
use std::collections::{BTreeMap, VecDeque};

/// A shard, and whether the frames for it are control frames. Those wait in a queue of their own.
type Way = (u32, bool);

#[derive(Default)]
pub struct Outbox {
    /// No queue is empty. Each frame is covered by credit, or by a ticket at either end.
    backlogs: BTreeMap<Way, VecDeque<Vec<u8>>>,
    spare_frame: Vec<u8>,
    is_corked: bool,
    needs_flush: bool,
}

impl State {
    pub(super) fn network(&mut self) -> &mut dyn Network {
        self.far.network.as_deref_mut().expect("a job that spans machines has a network")
    }

    pub(super) fn transmit(&mut self, shard: u32, head: &Head) {
        self.transmit_bytes(shard, head, &[]);
    }

    pub(super) fn transmit_bytes(&mut self, shard: u32, head: &Head, payload: &[u8]) {
        self.transmit_with(shard, head, payload.len() as u32, |_, into| {
            into.copy_from_slice(payload)
        });
    }

    /// Sends a frame whose payload `fill` writes.
    pub(super) fn transmit_with(
        &mut self,
        shard: u32,
        head: &Head,
        payload_bytes: u32,
        fill: impl FnOnce(&mut dyn Host, &mut [u8]),
    ) {
        let spare = std::mem::take(&mut self.far.outbox.spare_frame);
        let (mut frame, way) = (head.encode(self.index, spare), (shard, head.is_control()));
        let start = frame.len();
        frame.resize(start + payload_bytes as usize, 0);
        fill(&mut *self.host, &mut frame[start..]);
        if self.far.outbox.backlogs.contains_key(&way)
            || !self.network().transmit(shard, way.1, &frame)
        {
            self.far.outbox.backlogs.entry(way).or_default().push_back(frame.clone());
            self.links.backlogged += 1;
        }
        frame.clear();
        (self.far.outbox.spare_frame, self.far.outbox.needs_flush) = (frame, true);
        self.flush_unless_corked();
    }

    pub(super) fn transmit_backlogs(&mut self) {
        let (outbox, Some(network)) = (&mut self.far.outbox, &mut self.far.network) else { return };
        outbox.backlogs.retain(|&(shard, is_control), frames| {
            while frames.pop_front_if(|frame| network.transmit(shard, is_control, frame)).is_some()
            {
                self.links.backlogged -= 1;
                outbox.needs_flush = true;
            }
            !frames.is_empty()
        });
    }

    /// From here to [`State::uncork`], frames for one machine travel together.
    #[inline(always)]
    #[must_use]
    pub fn cork(&mut self) -> bool {
        std::mem::replace(&mut self.far.outbox.is_corked, true)
    }

    #[inline(always)]
    pub fn uncork(&mut self, was_corked: bool) {
        self.far.outbox.is_corked = was_corked;
        self.flush_unless_corked();
    }

    #[inline(always)]
    fn flush_unless_corked(&mut self) {
        if self.far.outbox.needs_flush && !self.far.outbox.is_corked {
            self.far.outbox.needs_flush = false;
            self.network().flush();
        }
    }
}
