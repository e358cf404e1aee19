//! The receiver's side: matching, and bringing a matched message into its buffer.

use super::far::FarMessage;
use super::matching::{Place, Queue};
use super::{Bytes, Envelope, Key, Kind, Outgoing};
use crate::buffer::Buffer;
use crate::error::Error;
use crate::mpi;
use crate::objects::Lane;
use crate::request::{Landing, Request, Status, Undo};
use crate::state::State;
use crate::task::Waiter;
use std::mem::ManuallyDrop;

#[derive(Default)]
pub struct Mailbox {
    /// Receives that wait, by their request.
    pub posted: Queue<i32>,
    pub unexpected: Queue<Message>,
}

pub struct Message {
    pub envelope: Envelope,
    pub body: Body,
}

/// A `request` is the sender's.
pub enum Body {
    Eager(Bytes),
    Announced { buffer: Buffer, request: i32 },
    Parcel { bytes: Box<[u8]>, request: i32 },
    Far(FarMessage),
}

impl Body {
    /// The bytes, unless they are on another machine.
    #[inline]
    fn data(&self) -> Result<Outgoing<'_>, FarMessage> {
        match self {
            Self::Eager(bytes) => Ok(Outgoing::Bytes(bytes)),
            Self::Announced { buffer, .. } => Ok(Outgoing::Guest(buffer)),
            Self::Parcel { bytes, .. } => Ok(Outgoing::Bytes(bytes)),
            Self::Far(message) => Err(*message),
        }
    }

    #[inline]
    fn length(&self) -> u32 {
        self.data().map_or_else(|far| far.bytes, Outgoing::length)
    }

    /// What waits at the sender until the message is received.
    #[inline]
    pub fn request(&self) -> Option<i32> {
        match *self {
            Self::Eager(_) => None,
            Self::Announced { request, .. }
            | Self::Parcel { request, .. }
            | Self::Far(FarMessage { ticket: request, .. }) => Some(request),
        }
    }
}

impl Message {
    pub fn status(&self) -> Status {
        self.envelope.status(self.body.length())
    }
}

#[cold]
pub fn truncated(from: u32, length: u32, room: u32) -> Error {
    let message = format!("rank {from} sent {length} bytes, and the receive buffer holds {room}");
    Error::new(mpi::ERR_TRUNCATE, message)
}

#[cold]
pub fn too_short(from: u32, brought: u64, expected: u32) -> Error {
    let message =
        format!("rank {from} brought {brought} bytes to the collective, and this rank {expected}");
    Error::new(mpi::ERR_COUNT, message)
}

impl Request {
    #[inline(always)]
    fn note_match(&mut self, envelope: &Envelope, bytes: u32) {
        if matches!(self.undo, Undo::Posted(_)) {
            self.undo = Undo::Nothing;
        }
        self.status = envelope.status(bytes);
    }
}

impl State {
    /// Starts a receive as a part of the request.
    #[inline(always)]
    pub fn receive(&mut self, rank: u32, key: Key, landing: Landing, handle: i32) {
        let landing = ManuallyDrop::new(landing);
        let key = self.observe_seeking(rank, key, Some(handle));
        let process = &mut self.processes[rank];
        let request = process.requests.get_mut(handle).expect("the request was just made");
        request.pending += 1;
        // No receive is under way, so there is nothing to drop, and a plain buffer is stored
        // field by field. Both save a stalled copy.
        std::mem::forget(match *landing {
            Landing::Guest(Buffer { rank, address, bytes, layout: None }) => {
                let plain = Buffer { rank, address, bytes, layout: None };
                std::mem::replace(&mut request.landing, Landing::Guest(plain))
            }
            _ => std::mem::replace(&mut request.landing, ManuallyDrop::into_inner(landing)),
        });
        match process.mailbox.unexpected.message_for(key) {
            Some(place) => self.deliver_unexpected(rank, place, handle),
            None => {
                request.undo = Undo::Posted(key);
                process.mailbox.posted.push(key, handle);
            }
        }
    }

    #[inline(never)]
    fn deliver_unexpected(&mut self, rank: u32, place: Place, receive: i32) {
        let message = self.processes[rank].mailbox.unexpected.remove(place);
        self.deliver(message, receive);
    }

    /// Receives a message that has left the queue, as a part of the request.
    pub fn receive_matched(&mut self, message: Message, landing: Landing, handle: i32) {
        let request = self.request(message.envelope.to, handle);
        request.pending += 1;
        request.landing = landing;
        self.deliver(message, handle);
    }

    #[inline(always)]
    pub(super) fn take_posted(&mut self, envelope: &Envelope) -> Option<i32> {
        self.processes[envelope.to].mailbox.posted.take_receive_for(envelope.key())
    }

    #[inline(never)]
    pub(super) fn keep_unexpected(&mut self, message: Message) {
        let Envelope { to, context, .. } = message.envelope;
        let process = &mut self.processes[to];
        process.mailbox.unexpected.push(message.envelope.key(), message);
        if context.is_in(Lane::PointToPoint) && std::mem::take(&mut process.probing) {
            self.wake(to, Waiter::Call);
        }
    }

    #[inline(always)]
    pub(super) fn arrive_eagerly(&mut self, envelope: &Envelope, bytes: &[u8]) {
        match self.take_posted(envelope) {
            Some(receive) => {
                self.observe_match(envelope, bytes.len() as u32, receive, false);
                self.land(envelope, receive, Outgoing::Bytes(bytes));
                self.return_credit(envelope.from, bytes.len() as u32);
            }
            None => self.keep_eager(envelope, bytes),
        }
    }

    #[inline(never)]
    fn keep_eager(&mut self, envelope: &Envelope, bytes: &[u8]) {
        self.keep_unexpected(Message {
            envelope: *envelope,
            body: Body::Eager(Bytes::from(bytes)),
        });
    }

    pub(super) fn arrive(&mut self, message: Message) {
        match self.take_posted(&message.envelope) {
            Some(receive) => self.deliver(message, receive),
            None => self.keep_unexpected(message),
        }
    }

    fn deliver(&mut self, message: Message, receive: i32) {
        let (envelope, is_eager) = (&message.envelope, matches!(message.body, Body::Eager(_)));
        self.observe_match(envelope, message.body.length(), receive, !is_eager);
        if message.body.length() >= self.config.tuning.shared_copy_bytes
            && !self.processes.holds(envelope.from)
            && matches!(self.request(envelope.to, receive).landing, Landing::Guest(_))
            && let Body::Announced { buffer, request } = message.body
        {
            let (Landing::Guest(into), _) = self.note_match(envelope, receive, buffer.bytes) else {
                unreachable!("the landing was just looked at")
            };
            return self.share_copy((buffer, request), (into, receive));
        }
        match message.body.data() {
            Ok(data) => self.land(envelope, receive, data),
            Err(far) => return self.fetch_far(envelope, far, receive),
        }
        self.let_go(message);
    }

    /// Tells the sender of a message that it is no longer held.
    pub(super) fn let_go(&mut self, message: Message) {
        let rank = message.envelope.from;
        match message.body.request() {
            None => self.return_credit(rank, message.body.length()),
            Some(request) => self.tell(rank, Kind::Finished { rank, request }),
        }
    }

    /// Fills in the receive's status, and gives its landing with the number of bytes that fit.
    #[inline(always)]
    pub(super) fn note_match(
        &mut self,
        envelope: &Envelope,
        receive: i32,
        length: u32,
    ) -> (Landing, u32) {
        self.processes[envelope.to].traffic.count_received(length);
        let request = self.request(envelope.to, receive);
        let landing = std::mem::replace(&mut request.landing, Landing::Nowhere);
        let room = match &landing {
            Landing::Guest(buffer) => buffer.bytes,
            Landing::Collect(limit) => *limit,
            Landing::Operand(operands, _) => operands.width(),
            Landing::Nowhere | Landing::Collected(_) => 0,
        };
        if length > room {
            request.fail(truncated(envelope.from, length, room));
        }
        request.note_match(envelope, length.min(room));
        (landing, length.min(room))
    }

    /// Copies a matched message to where its receive wants it, and finishes the receive.
    #[inline(always)]
    pub(super) fn land(&mut self, envelope: &Envelope, receive: i32, data: Outgoing<'_>) {
        let (process, length) = (&mut self.processes[envelope.to], data.length());
        let request =
            process.requests.get_mut(receive).expect("a pending request stays in its table");
        match &request.landing {
            Landing::Guest(into @ Buffer { layout: None, .. }) if length <= into.bytes => {
                match data {
                    Outgoing::Bytes(bytes) => self.host.write(into.rank, into.address, bytes),
                    Outgoing::Guest(from) => from.copy_to(&mut *self.host, into),
                }
            }
            _ => return self.land_anywhere(envelope, receive, data),
        }
        std::mem::forget(std::mem::replace(&mut request.landing, Landing::Nowhere));
        request.note_match(envelope, length);
        process.traffic.count_received(length);
        let completion = request.finish_part();
        self.notify(envelope.to, receive, completion);
    }

    #[inline(never)]
    fn land_anywhere(&mut self, envelope: &Envelope, receive: i32, data: Outgoing<'_>) {
        match (self.note_match(envelope, receive, data.length()), data) {
            ((Landing::Guest(into), _), Outgoing::Bytes(bytes)) => {
                into.write(&mut *self.host, 0, bytes)
            }
            ((Landing::Guest(into), _), Outgoing::Guest(from)) => {
                from.copy_to(&mut *self.host, &into)
            }
            ((Landing::Operand(operands, member), length), data) => {
                self.add_operand(&operands, member, data, length);
            }
            ((_, length), data) => self.collect(envelope.to, receive, data, length),
        }
        self.finish_part(envelope.to, receive);
    }

    fn collect(&mut self, rank: u32, receive: i32, data: Outgoing<'_>, length: u32) {
        let bytes = data.first(&mut *self.host, length);
        self.request(rank, receive).landing = Landing::Collected(bytes);
    }
}
