//! The sender's side: eager while credit lasts, and announced otherwise.

use super::{Body, Bytes, Envelope, Inline, Key, Kind, Message};
use crate::buffer::Buffer;
use crate::host::{Host, Payload};
use crate::state::{Rank, State};

#[derive(Clone, Copy)]
pub enum Outgoing<'a> {
    Guest(&'a Buffer),
    /// Bytes that the caller may change as soon as the send has started.
    Bytes(&'a [u8]),
}

impl Outgoing<'_> {
    #[inline]
    pub fn length(self) -> u32 {
        match self {
            Self::Guest(buffer) => buffer.bytes,
            Self::Bytes(bytes) => bytes.len() as u32,
        }
    }

    /// Fills `into` with the bytes from `offset` on.
    #[inline]
    pub fn read(self, host: &mut dyn Host, offset: u32, into: &mut [u8]) {
        match self {
            Self::Bytes(bytes) => into.copy_from_slice(&bytes[offset as usize..][..into.len()]),
            Self::Guest(buffer) => buffer.read(host, offset, into),
        }
    }

    /// A copy of the first `length` bytes.
    #[inline]
    pub fn first(self, host: &mut dyn Host, length: u32) -> Bytes {
        let mut bytes = Bytes::from_elem(0, length as usize);
        self.read(host, 0, &mut bytes);
        bytes
    }
}

impl Rank<'_> {
    /// For a rank that will wait for its peer anyway, whether one copy beats two through a frame.
    #[inline(always)]
    pub fn is_better_announced(&self, to: u32, bytes: u32) -> bool {
        const MAX_TWICE_COPIED_BYTES: u32 = 4 << 10;
        bytes > MAX_TWICE_COPIED_BYTES
            && self.state.config.tuning.meetings
            && !self.state.processes.holds(to)
            && self.state.is_near(to)
    }

    /// Like [`State::send_eagerly`], for such a rank.
    #[inline(always)]
    pub fn send_if_short(&mut self, envelope: &Envelope, data: Outgoing<'_>) -> bool {
        match data {
            _ if self.is_better_announced(envelope.to, data.length()) => false,
            Outgoing::Guest(&Buffer { address, bytes, layout: None, .. })
                if self.can_send_eagerly(bytes) =>
            {
                self.send_plain(*envelope, address, bytes);
                true
            }
            _ => self.state.send_eagerly(envelope, data),
        }
    }

    /// Sends a plain array for which [`Rank::can_send_eagerly`] holds.
    #[inline(always)]
    pub fn send_plain(&mut self, envelope: Envelope, address: u32, bytes: u32) {
        let state = &mut *self.state;
        if let Some(inline) = Inline::lent(self.memory, address, bytes)
            && !state.processes.holds(envelope.to)
            && state.spend_credit(self.id, bytes)
        {
            let shard = state.config.placement.shard_of(envelope.to);
            return state.post(shard, Kind::Eager { envelope, inline }, Payload::EMPTY);
        }
        self.send_array(envelope, address, bytes);
    }

    #[inline(never)]
    fn send_array(&mut self, envelope: Envelope, address: u32, bytes: u32) {
        let buffer = Buffer { rank: self.id, address, bytes, layout: None };
        self.state.send_eagerly(&envelope, Outgoing::Guest(&buffer));
    }

    /// The envelope of the rank's next send.
    #[inline(always)]
    pub fn envelope(&mut self, to: u32, key: Key, bytes: u32) -> Envelope {
        let (from, process) = (self.id, &mut **self);
        process.sends += 1;
        process.traffic.count_sent(bytes);
        let (Key { context, source, tag }, serial) = (key, process.sends);
        // Built anew for an observer, so that it can otherwise stay in registers.
        let envelope = move || Envelope { context, serial, from, to, source, tag };
        self.state.observe(move |observer| observer.sent(&envelope(), bytes));
        envelope()
    }
}

impl State {
    /// Sends a message so that nothing is left to wait for, if that can be done.
    #[inline(always)]
    pub fn send_eagerly(&mut self, envelope: &Envelope, data: Outgoing<'_>) -> bool {
        let length = data.length();
        if length > self.config.tuning.eager_bytes {
            return length <= self.config.tuning.far_eager_bytes
                && self.send_long_eagerly(envelope, data);
        }
        if self.processes.holds(envelope.to) {
            return self.send_within(envelope, data);
        }
        let payload = match data {
            Outgoing::Bytes(bytes) => Payload::Bytes(bytes),
            Outgoing::Guest(&Buffer { rank, address, layout: None, .. }) => {
                Payload::Guest { rank, address, length }
            }
            Outgoing::Guest(buffer) => return self.send_packed(envelope, buffer),
        };
        let has_credit = self.spend_credit(envelope.from, length);
        if has_credit {
            let (inline, beside) = Inline::split(&*self.host, payload);
            self.post(
                self.config.placement.shard_of(envelope.to),
                Kind::Eager { envelope: *envelope, inline },
                beside,
            );
        }
        has_credit
    }

    #[inline(never)]
    fn send_packed(&mut self, envelope: &Envelope, buffer: &Buffer) -> bool {
        let mut scratch = std::mem::take(&mut self.scratch);
        let packed = scratch.bytes(buffer.bytes);
        buffer.read(&mut *self.host, 0, packed);
        let is_sent = self.send_eagerly(envelope, Outgoing::Bytes(packed));
        self.scratch = scratch;
        is_sent
    }

    /// Within a shard, a message goes straight into a receive that waits for it, and needs no credit.
    #[inline(never)]
    fn send_within(&mut self, envelope: &Envelope, data: Outgoing<'_>) -> bool {
        if let Some(receive) = self.take_posted(envelope) {
            self.observe_match(envelope, data.length(), receive, false);
            self.land(envelope, receive, data);
        } else if self.spend_credit(envelope.from, data.length()) {
            let body = Body::Eager(data.first(&mut *self.host, data.length()));
            self.keep_unexpected(Message { envelope: *envelope, body });
        } else {
            return false;
        }
        true
    }

    /// Sends a message as a part of the request, which finishes once it is matched and copied.
    pub fn announce(&mut self, envelope: Envelope, data: Outgoing<'_>, request: i32) {
        self.request(envelope.from, request).pending += 1;
        let kind = match data {
            Outgoing::Guest(buffer) => {
                let Buffer { address, bytes, layout, .. } = buffer.clone();
                Kind::Announce { envelope, request, address, bytes, layout }
            }
            Outgoing::Bytes(bytes) => {
                let charge = self.budget.record(bytes.len() as u64);
                self.request(envelope.from, request).hold.get_or_insert_default().charge = charge;
                Kind::Parcel { envelope, request, bytes: bytes.into() }
            }
        };
        self.tell(envelope.to, kind);
    }

    /// A standard send.
    #[inline]
    pub fn send(&mut self, envelope: Envelope, data: Outgoing<'_>, request: i32) {
        if !self.send_eagerly(&envelope, data) {
            self.announce(envelope, data, request);
        }
    }
}
