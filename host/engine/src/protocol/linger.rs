//! A shard's only rank begins a wait by watching the frames itself. What comes soon then needs no
//! waking and resuming, and the very message that a receive waits for needs no request either.

use super::Key;
use crate::buffer::Buffer;
use crate::request::Status;
use crate::state::{Rank, State};

/// Bounds the time in a call, since the driver has its own things to look after.
const MAX_DRAINS: u32 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Vigil {
    Off,
    /// The rank lingers.
    Kept,
    /// A frame has woken its call.
    Rewarded,
}

impl State {
    /// Whether only a frame's arrival can change anything.
    #[inline(always)]
    pub fn may_linger(&self) -> bool {
        self.is_solitary && self.is_quiet() && !self.links.has_backlog()
    }

    /// Handles frames for as long as they keep coming, and gives whether one woke the rank's call.
    #[inline(always)]
    pub fn linger(&mut self) -> bool {
        self.vigil = Vigil::Kept;
        for _ in 0..MAX_DRAINS {
            let goes_on = self.vigil == Vigil::Kept && self.may_linger();
            if !goes_on || !self.inbox.as_mut().is_some_and(|inbox| inbox.await_frame()) {
                break;
            }
            self.exchange_frames();
        }
        std::mem::replace(&mut self.vigil, Vigil::Off) == Vigil::Rewarded
    }
}

impl Rank<'_> {
    /// A whole receive into a plain buffer, if its message is the next frame to come.
    #[inline(always)]
    pub fn catch_message(&mut self, key: Key, into: &Buffer) -> Option<Status> {
        let state = &mut *self.state;
        // A long buffer is likely for a rendezvous, which should find its receive posted.
        (state.may_linger() && into.bytes <= state.config.tuning.eager_bytes).then_some(())?;
        let mailbox = &mut state.processes[self.id].mailbox;
        (mailbox.posted.is_empty() && mailbox.unexpected.message_for(key).is_none())
            .then_some(())?;
        let mut status = Status::EMPTY;
        let from =
            state.inbox.as_mut()?.catch_message(&mut *state.host, &key, into, &mut status)?;
        state.processes[self.id].traffic.count_received(status.bytes as u32);
        state.return_credit(from, status.bytes as u32);
        Some(status)
    }
}
