//! Short cuts for the calls whose cost is a message's latency.
//!
//! Each knows only the usual case: a plain array, a real peer, nothing to report. For anything else
//! it gives `None` before it has changed anything, and the function's body takes over. Holding
//! nothing that needs dropping lets the compiler keep all of it in registers.

use crate::arguments::StatusOut;
use crate::buffer::Buffer;
use crate::collective::Topic;
use crate::datatype::Basic;
use crate::dispatch::{Arguments, Finish, Flow};
use crate::mpi;
use crate::objects::Comm;
use crate::protocol::{Envelope, Key};
use crate::request::{Landing, Owner, Undo};
use crate::state::Rank;
use std::mem::ManuallyDrop;
use std::rc::Rc;

/// Without a layout there is nothing to drop.
type Plain = ManuallyDrop<Buffer>;

#[inline(always)]
fn plain(r: &Rank, address: i64, count: i64, datatype: i64) -> Option<Plain> {
    r.plain_array(address as u32, count, datatype as i32).map(ManuallyDrop::new)
}

#[inline(always)]
fn peer(comm: &Comm, rank: i64) -> Option<u32> {
    u32::try_from(rank).ok().filter(|&peer| peer < comm.peers.size())
}

/// Whether the pointer is to that many bytes at hand.
#[inline(always)]
fn points_to(r: &Rank, pointer: i64, bytes: u64) -> bool {
    pointer != 0 && u64::from(pointer as u32) + bytes <= r.lent_bytes()
}

#[inline(always)]
fn outgoing(
    r: &mut Rank,
    &[address, count, datatype, dest, tag, comm, ..]: &Arguments,
) -> Option<(Envelope, Plain)> {
    let (buffer, comm) = (plain(r, address, count, datatype)?, r.comm(comm as i32)?);
    let key = Key {
        context: comm.context,
        source: comm.rank as i32,
        tag: Some(tag as i32).filter(|&tag| tag >= 0)?,
    };
    let to = comm.peers.member(peer(comm, dest)?);
    r.can_send_eagerly(buffer.bytes).then_some(())?;
    Some((r.envelope(to, key, buffer.bytes), buffer))
}

#[inline(always)]
pub fn send(r: &mut Rank, a: &Arguments) -> Option<Flow> {
    let (envelope, buffer) = outgoing(r, a)?;
    r.send_plain(envelope, buffer.address, buffer.bytes);
    Some(Flow::DONE)
}

#[inline(always)]
pub fn isend(r: &mut Rank, a: &Arguments) -> Option<Flow> {
    let [_, _, _, _, _, comm, request, ..] = *a;
    (points_to(r, request, 4) && r.requests.has_room()).then_some(())?;
    let (envelope, buffer) = outgoing(r, a)?;
    let handle = r.request_on(comm as i32, Owner::Guest, Undo::Sent(envelope));
    r.send_plain(envelope, buffer.address, buffer.bytes);
    r.set_word(request as u32, handle as u32);
    Some(Flow::DONE)
}

#[inline(always)]
fn incoming(
    r: &mut Rank,
    &[address, count, datatype, source, tag, handle, ..]: &Arguments,
    owner: Owner,
) -> Option<i32> {
    let (buffer, comm) = (plain(r, address, count, datatype)?, r.comm(handle as i32)?);
    let key = Key { context: comm.context, source: source as i32, tag: tag as i32 };
    let is_usual = (key.source == mpi::ANY_SOURCE || peer(comm, source).is_some())
        && (key.tag >= 0 || key.tag == mpi::ANY_TAG);
    (is_usual && r.requests.has_room()).then_some(())?;
    let request = r.request_on(handle as i32, owner, Undo::Nothing);
    r.state.receive(r.id, key, Landing::Guest(ManuallyDrop::into_inner(buffer)), request);
    Some(request)
}

#[inline(always)]
pub fn recv(r: &mut Rank, a: &Arguments) -> Option<Flow> {
    let [_, _, _, _, _, _, status, ..] = *a;
    (status == 0 || points_to(r, status, StatusOut::BYTES)).then_some(())?;
    let request = incoming(r, a, Owner::Engine)?;
    Some(Flow::Finish(Finish { request, slot: None, status: StatusOut::at_address(status as u32) }))
}

#[inline(always)]
pub fn irecv(r: &mut Rank, a: &Arguments) -> Option<Flow> {
    let [_, _, _, _, _, _, request, ..] = *a;
    points_to(r, request, 4).then_some(())?;
    let handle = incoming(r, a, Owner::Guest)?;
    r.set_word(request as u32, handle as u32);
    Some(Flow::DONE)
}

/// A small reduction, or with empty buffers a barrier.
#[inline(always)]
fn meet(
    r: &mut Rank,
    handle: i64,
    topic: Topic,
    (op, datatype): (i32, i32),
    send: Plain,
    receive: Plain,
) -> Option<Flow> {
    let comm: Rc<Comm> = r
        .comm(handle as i32)
        .filter(|comm| r.can_meet_at_once(comm, send.bytes) && r.requests.has_room())?
        .clone();
    let request = r.request_on(handle as i32, Owner::Engine, Undo::Forbidden);
    r.meet_at_once(&comm, topic, (op, datatype), &send, ManuallyDrop::into_inner(receive), request);
    Some(Flow::Finish(Finish { request, slot: None, status: StatusOut::IGNORE }))
}

#[inline(always)]
pub fn barrier(r: &mut Rank, &[comm, ..]: &Arguments) -> Option<Flow> {
    meet(r, comm, Topic::Barrier, (0, 0), Plain::default(), Plain::default())
}

#[inline(always)]
pub fn allreduce(
    r: &mut Rank,
    &[from, to, count, datatype, op, comm, ..]: &Arguments,
) -> Option<Flow> {
    crate::reduce::kernel(op as i32, Basic::of(datatype as i32)?).filter(|_| from != to)?;
    let from = if from == mpi::IN_PLACE.into() { to } else { from };
    let (send, receive) = (plain(r, from, count, datatype)?, plain(r, to, count, datatype)?);
    meet(r, comm, Topic::Allreduce, (op as i32, datatype as i32), send, receive)
}
