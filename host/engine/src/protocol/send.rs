//! The sender's side: eager while credit lasts, and announced otherwise.

use super::{Body, Bytes, Envelope, Inline, Key, Kind, Message};
use crate::buffer::Buffer;
use crate::host::{Host, Payload};
use crate::state::{Rank, State};
use std::mem::ManuallyDrop;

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
        let mut bytes: Bytes = std::iter::repeat_n(0, length as usize).collect();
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
                self.send_plain(envelope, address, bytes);
                true
            }
            _ => self.state.send_eagerly(envelope, data),
        }
    }

    /// Sends a plain array for which [`Rank::can_send_eagerly`] holds.
    #[inline(always)]
    pub fn send_plain(&mut self, envelope: &Envelope, address: u32, bytes: u32) {
        if self.state.processes.holds(envelope.to) {
            return self.state.send_array_within(envelope, address, bytes);
        }
        self.pay_for(bytes);
        match Inline::lent(self.memory, address, bytes) {
            Some(inline) => self.state.post_short(envelope, &inline),
            None => self.state.post_array(envelope, address, bytes),
        }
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
        if let Outgoing::Guest(buffer @ Buffer { layout: Some(_), .. }) = data {
            return self.send_packed(envelope, buffer);
        }
        let has_credit = self.spend_credit(envelope.from, length);
        match data {
            _ if !has_credit => {}
            Outgoing::Guest(buffer) => self.post_array(envelope, buffer.address, length),
            Outgoing::Bytes(bytes) => self.post_eagerly(envelope, Payload::Bytes(bytes)),
        }
        has_credit
    }

    /// The message must be paid for, as in the next two.
    #[inline(never)]
    fn post_eagerly(&mut self, envelope: &Envelope, payload: Payload<'_>) {
        let (inline, beside) = Inline::split(&*self.host, payload);
        if beside.length() == 0 {
            return self.post_short(envelope, &inline);
        }
        let shard = self.config.placement.shard_of(envelope.to);
        self.post(shard, Kind::Eager { envelope: *envelope, inline }, beside);
    }

    #[inline(always)]
    fn post_short(&mut self, envelope: &Envelope, inline: &Inline) {
        let shard = self.config.placement.shard_of(envelope.to);
        if !self.outlet_to(shard).is_some_and(|outlet| outlet.post_short(shard, envelope, inline)) {
            self.post(shard, Kind::Eager { envelope: *envelope, inline: *inline }, Payload::EMPTY);
        }
    }

    #[inline(always)]
    fn post_array(&mut self, envelope: &Envelope, address: u32, length: u32) {
        let shard = self.config.placement.shard_of(envelope.to);
        let outlet = self.outlet_to(shard).filter(|_| length as usize > Inline::MAX_BYTES);
        if !outlet.is_some_and(|outlet| outlet.post_long(shard, envelope, address, length)) {
            self.post_eagerly(envelope, Payload::Guest { rank: envelope.from, address, length });
        }
    }

    #[inline(never)]
    fn send_array_within(&mut self, envelope: &Envelope, address: u32, bytes: u32) {
        let buffer =
            ManuallyDrop::new(Buffer { rank: envelope.from, address, bytes, layout: None });
        self.send_within(envelope, Outgoing::Guest(&buffer));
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
