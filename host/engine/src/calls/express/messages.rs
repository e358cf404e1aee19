//! Short cuts for sends and receives.

use super::{DONE, Plain, Shortcut, peer, plain, set_handle, statuses, word_at};
use crate::arguments::StatusOut;
use crate::calls::point_to_point::Route;
use crate::dispatch::{Arguments, Finish};
use crate::mpi;
use crate::protocol::Key;
use crate::request::{CommName, Landing, Owner, Undo};
use crate::state::Rank;
use std::mem::ManuallyDrop;

/// A send that is sure to be eager.
#[inline(always)]
fn outgoing(
    r: &Rank,
    [address, count, datatype, dest, tag, handle]: [i64; 6],
) -> Option<(Route, Plain, CommName)> {
    let (buffer, comm) = (plain(r, address, count, datatype)?, r.comm(handle as i32)?);
    let key = Key {
        context: comm.context,
        source: comm.rank as i32,
        tag: Some(tag as i32).filter(|&tag| tag >= 0)?,
    };
    let to = comm.peers.member(peer(comm, dest)?);
    r.can_send_eagerly(buffer.bytes).then_some((
        Route { to, key },
        buffer,
        comm.named(handle as i32),
    ))
}

#[inline(always)]
fn start_send(r: &mut Rank, (route, buffer, _): (Route, Plain, CommName)) {
    let envelope = route.envelope(r, buffer.bytes);
    r.send_plain(&envelope, buffer.address, buffer.bytes);
}

/// A receive that has room for its request.
#[inline(always)]
fn incoming(
    r: &Rank,
    [address, count, datatype, source, tag, handle]: [i64; 6],
) -> Option<(Key, Plain, CommName)> {
    let (buffer, comm) = (plain(r, address, count, datatype)?, r.comm(handle as i32)?);
    let key = Key { context: comm.context, source: source as i32, tag: tag as i32 };
    let is_usual = (key.source == mpi::ANY_SOURCE || peer(comm, source).is_some())
        && (key.tag >= 0 || key.tag == mpi::ANY_TAG);
    (is_usual && r.requests.has_room()).then_some((key, buffer, comm.named(handle as i32)))
}

#[inline(always)]
fn start_receive(r: &mut Rank, (key, buffer, comm): (Key, Plain, CommName), owner: Owner) -> i32 {
    let request = r.request_on(comm, owner, Undo::Nothing);
    r.state.receive(r.id, key, Landing::Guest(ManuallyDrop::into_inner(buffer)), request);
    request
}

#[inline(always)]
fn receive_now(r: &mut Rank, receive: (Key, Plain, CommName), status: StatusOut) -> Shortcut {
    if let Some(found) = r.catch_message(receive.0, &receive.1) {
        status.set(r, found);
        return DONE;
    }
    let request = start_receive(r, receive, Owner::Engine);
    Some(Finish::own(request, status).or_wait(r))
}

#[inline(always)]
pub fn send(r: &mut Rank, a: &Arguments) -> Shortcut {
    start_send(r, outgoing(r, *a.first_chunk()?)?);
    DONE
}

#[inline(always)]
pub fn isend(r: &mut Rank, a: &Arguments) -> Shortcut {
    let slot = word_at(r, a[6]).filter(|_| r.requests.has_room())?;
    let (route, buffer, comm) = outgoing(r, *a.first_chunk()?)?;
    let envelope = route.envelope(r, buffer.bytes);
    // Stores that follow the frame's would have to wait until its cache line has come.
    let handle = r.request_on(comm, Owner::Guest, Undo::Sent(envelope));
    set_handle(slot, handle);
    r.send_plain(&envelope, buffer.address, buffer.bytes);
    DONE
}

#[inline(always)]
pub fn recv(r: &mut Rank, a: &Arguments) -> Shortcut {
    let status = statuses(r, a[6], 1)?;
    receive_now(r, incoming(r, *a.first_chunk()?)?, status)
}

#[inline(always)]
pub fn irecv(r: &mut Rank, a: &Arguments) -> Shortcut {
    let slot = word_at(r, a[6])?;
    set_handle(slot, start_receive(r, incoming(r, *a.first_chunk()?)?, Owner::Guest));
    DONE
}

#[inline(always)]
pub fn sendrecv(r: &mut Rank, a: &Arguments) -> Shortcut {
    let [
        from,
        sent,
        send_type,
        dest,
        send_tag,
        to,
        room,
        receive_type,
        source,
        tag,
        comm,
        status,
        _,
    ] = *a;
    let send = outgoing(r, [from, sent, send_type, dest, send_tag, comm])
        .filter(|(route, buffer, _)| !r.is_better_announced(route.to, buffer.bytes))?;
    let receive = incoming(r, [to, room, receive_type, source, tag, comm])?;
    let status = statuses(r, status, 1)?;
    start_send(r, send);
    receive_now(r, receive, status)
}
