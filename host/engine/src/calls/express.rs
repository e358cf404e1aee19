//! Short cuts for the calls whose cost is a message's latency.
//!
//! Each knows only the usual case: a plain array, a real peer, nothing to report. For anything else
//! it gives `None` before it has changed anything, and the function's body takes over. Holding
//! nothing that needs dropping lets the compiler keep all of it in registers.

use super::completion::conclude;
use super::point_to_point::Route;
use crate::arguments::{Out, StatusOut};
use crate::buffer::Buffer;
use crate::collective::Topic;
use crate::datatype::Basic;
use crate::dispatch::{Arguments, Finish, Flow};
use crate::error::Result;
use crate::handles::Table;
use crate::mpi;
use crate::objects::{Comm, Window};
use crate::protocol::{Key, Update};
use crate::request::{Landing, Owner, Request, Undo};
use crate::state::Rank;
use std::mem::ManuallyDrop;
use std::rc::Rc;

type Shortcut = Option<Result<Flow>>;

const DONE: Shortcut = Some(Ok(Flow::DONE));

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

/// A send that is sure to be eager.
#[inline(always)]
fn outgoing(
    r: &Rank,
    [address, count, datatype, dest, tag, comm]: [i64; 6],
) -> Option<(Route, Plain)> {
    let (buffer, comm) = (plain(r, address, count, datatype)?, r.comm(comm as i32)?);
    let key = Key {
        context: comm.context,
        source: comm.rank as i32,
        tag: Some(tag as i32).filter(|&tag| tag >= 0)?,
    };
    let to = comm.peers.member(peer(comm, dest)?);
    r.can_send_eagerly(buffer.bytes).then_some((Route { to, key }, buffer))
}

#[inline(always)]
fn start_send(r: &mut Rank, (route, buffer): (Route, Plain)) {
    let envelope = route.envelope(r, buffer.bytes);
    r.send_plain(envelope, buffer.address, buffer.bytes);
}

/// A receive that has room for its request.
#[inline(always)]
fn incoming(
    r: &Rank,
    [address, count, datatype, source, tag, comm]: [i64; 6],
) -> Option<(Key, Plain)> {
    let (buffer, comm) = (plain(r, address, count, datatype)?, r.comm(comm as i32)?);
    let key = Key { context: comm.context, source: source as i32, tag: tag as i32 };
    let is_usual = (key.source == mpi::ANY_SOURCE || peer(comm, source).is_some())
        && (key.tag >= 0 || key.tag == mpi::ANY_TAG);
    (is_usual && r.requests.has_room()).then_some((key, buffer))
}

#[inline(always)]
fn start_receive(r: &mut Rank, (key, buffer): (Key, Plain), comm: i64, owner: Owner) -> i32 {
    let request = r.request_on(comm as i32, owner, Undo::Nothing);
    r.state.receive(r.id, key, Landing::Guest(ManuallyDrop::into_inner(buffer)), request);
    request
}

#[inline(always)]
fn statuses(r: &Rank, pointer: i64, count: u64) -> Option<StatusOut> {
    let is_usual = pointer == 0 || points_to(r, pointer, count * StatusOut::BYTES);
    is_usual.then_some(StatusOut::at_address(pointer as u32))
}

#[inline(always)]
pub fn send(r: &mut Rank, a: &Arguments) -> Shortcut {
    start_send(r, outgoing(r, *a.first_chunk()?)?);
    DONE
}

#[inline(always)]
pub fn isend(r: &mut Rank, a: &Arguments) -> Shortcut {
    let [_, _, _, _, _, comm, request, ..] = *a;
    (points_to(r, request, 4) && r.requests.has_room()).then_some(())?;
    let (route, buffer) = outgoing(r, *a.first_chunk()?)?;
    let envelope = route.envelope(r, buffer.bytes);
    // Stores that follow the frame's would have to wait until its cache line has come.
    let handle = r.request_on(comm as i32, Owner::Guest, Undo::Sent(envelope));
    r.set_word(request as u32, handle as u32);
    r.send_plain(envelope, buffer.address, buffer.bytes);
    DONE
}

#[inline(always)]
pub fn recv(r: &mut Rank, a: &Arguments) -> Shortcut {
    let [_, _, _, _, _, comm, status, ..] = *a;
    let status = statuses(r, status, 1)?;
    let request = start_receive(r, incoming(r, *a.first_chunk()?)?, comm, Owner::Engine);
    Some(Finish::own(request, status).or_wait(r))
}

#[inline(always)]
pub fn irecv(r: &mut Rank, a: &Arguments) -> Shortcut {
    let [_, _, _, _, _, comm, request, ..] = *a;
    points_to(r, request, 4).then_some(())?;
    let handle = start_receive(r, incoming(r, *a.first_chunk()?)?, comm, Owner::Guest);
    r.set_word(request as u32, handle as u32);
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
        .filter(|(route, buffer)| !r.is_better_announced(route.to, buffer.bytes))?;
    let receive = incoming(r, [to, room, receive_type, source, tag, comm])?;
    let status = statuses(r, status, 1)?;
    start_send(r, send);
    let request = start_receive(r, receive, comm, Owner::Engine);
    Some(Finish::own(request, status).or_wait(r))
}

/// An active request that will need no callback, and that has not failed.
#[inline(always)]
fn uneventful(requests: &mut Table<Request>, handle: i32) -> Option<&mut Request> {
    requests.get_mut(handle).filter(|request| {
        request.owner == Owner::Guest
            && request.active
            && request.error.is_none()
            && request.generalized().is_none()
    })
}

#[inline(always)]
pub fn waitall(r: &mut Rank, &[count, requests, status, ..]: &Arguments) -> Shortcut {
    let count = u32::try_from(count).ok().filter(|&count| count > 0 && requests != 0)?;
    let (slots, status) =
        (r.lent_words(requests as u32, count)?, statuses(r, status, count.into())?);
    let handles = || slots.iter().map(|slot| u32::from_le(slot.get()) as i32);
    // A shard's only rank would look at the frames next, and doing so now often saves a second pass.
    // A call with one request loses by it: its look takes the cache line that its peer is writing.
    let is_pending = |handle| r.requests.get(handle).is_some_and(|request| request.pending > 0);
    if r.state.processes.count() == 1 && handles().any(is_pending) {
        r.state.exchange_frames();
    }
    let (waiter, mut pending) = (r.begin_counting(), 0);
    let table = &mut r.requests;
    for handle in handles().filter(|&handle| handle != mpi::REQUEST_NULL) {
        let request = uneventful(table, handle)?;
        if request.pending > 0 {
            pending += u32::from(std::mem::replace(&mut request.waiter, waiter) != waiter);
        }
    }
    if pending > 0 {
        r.awaited = pending;
        return Some(Ok(Flow::Again));
    }
    for (index, request) in handles().enumerate() {
        let (slot, status) = (Some(Out::int_at(requests as u32).at(index)), status.at(index));
        // The array is the guest's, and may have changed since the first look.
        if uneventful(&mut r.requests, request).is_some_and(|request| request.pending == 0) {
            let _ = conclude(r, Finish { request, slot, status });
        } else if request == mpi::REQUEST_NULL {
            status.set_empty(r);
        }
    }
    DONE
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
) -> Shortcut {
    let comm: Rc<Comm> = r
        .comm(handle as i32)
        .filter(|comm| r.can_meet_at_once(comm, send.bytes) && r.requests.has_room())?
        .clone();
    let receive = ManuallyDrop::into_inner(receive);
    let request = r.meet_at_once(&comm, handle as i32, topic, (op, datatype), &send, receive);
    Some(Finish::own(request, StatusOut::IGNORE).or_wait(r))
}

#[inline(always)]
pub fn barrier(r: &mut Rank, &[comm, ..]: &Arguments) -> Shortcut {
    meet(r, comm, Topic::Barrier, (0, 0), Plain::default(), Plain::default())
}

#[inline(always)]
fn reduce(
    r: &mut Rank,
    topic: Topic,
    &[from, to, count, datatype, op, comm, ..]: &Arguments,
) -> Shortcut {
    crate::reduce::kernel(op as i32, Basic::of(datatype as i32)?).filter(|_| from != to)?;
    let from = if from == mpi::IN_PLACE.into() { to } else { from };
    let (send, receive) = (plain(r, from, count, datatype)?, plain(r, to, count, datatype)?);
    meet(r, comm, topic, (op as i32, datatype as i32), send, receive)
}

#[inline(always)]
pub fn allreduce(r: &mut Rank, a: &Arguments) -> Shortcut {
    reduce(r, Topic::Allreduce, a)
}

#[inline(always)]
pub fn scan(r: &mut Rank, a: &Arguments) -> Shortcut {
    // A scan across machines is no meeting.
    r.state.far.network.is_none().then(|| reduce(r, Topic::Scan, a))?
}

/// The origin's array, and one of the same length in a window that the rank can reach by itself.
#[inline(always)]
fn access<'a>(
    r: &'a Rank,
    [address, count, datatype, rank, displacement, target_count, target_type, window]: [i64; 8],
) -> Option<(Plain, Plain, &'a Rc<Window>)> {
    let origin = plain(r, address, count, datatype)?;
    let window = r
        .rare
        .windows
        .get(window as i32)
        .filter(|window| window.flavor != mpi::WIN_FLAVOR_DYNAMIC)?;
    let datatype = r.datatype(target_type as i32).filter(|datatype| datatype.committed.get())?;
    let rank = peer(&window.comm, rank)?;
    let (member, region) = (window.comm.group.member(rank), window.regions[rank as usize]);
    let (base, bounds) = region.locate(displacement.try_into().ok()?);
    let bounds = bounds.start..bounds.end.min(r.state.host.memory_bytes(member));
    let target = ManuallyDrop::new(Buffer::array_within(
        member,
        base,
        target_count as u64,
        datatype,
        bounds,
    )?);
    (origin.bytes == target.bytes && window.begin_access(rank)).then_some((origin, target, window))
}

#[inline(always)]
pub fn put(r: &mut Rank, a: &Arguments) -> Shortcut {
    let (origin, target, _) = access(r, *a.first_chunk()?)?;
    r.traffic.count_sent(origin.bytes);
    origin.copy_to(r.host(), &target);
    DONE
}

#[inline(always)]
pub fn get(r: &mut Rank, a: &Arguments) -> Shortcut {
    let (origin, target, _) = access(r, *a.first_chunk()?)?;
    r.traffic.count_received(origin.bytes);
    target.copy_to(r.host(), &origin);
    DONE
}

/// Combines two arrays of one predefined type, if the target's gate lets the rank do so itself.
#[inline(always)]
fn combine(r: &mut Rank, arguments: [i64; 8], op: i64, fetch: Option<&Buffer>) -> Shortcut {
    let [_, _, datatype, rank, _, _, target_type, _] = arguments;
    let basic = Basic::of(datatype as i32).filter(|_| datatype == target_type)?;
    let kernel = crate::reduce::kernel(op as i32, basic)?;
    let (origin, target, window) = access(r, arguments)?;
    let window = window.clone();
    let gate = window.gate_for_update(rank as u32)?;
    r.traffic.count_sent(origin.bytes);
    fetch.inspect(|_| r.traffic.count_received(target.bytes));
    let origin = ManuallyDrop::into_inner(origin);
    r.state.access(
        gate,
        &target,
        fetch,
        &Update::Combine { origin, kernel, element_bytes: basic.size },
    );
    DONE
}

#[inline(always)]
pub fn accumulate(r: &mut Rank, a: &Arguments) -> Shortcut {
    let [from, count, datatype, rank, displacement, target_count, target_type, op, window, ..] = *a;
    combine(
        r,
        [from, count, datatype, rank, displacement, target_count, target_type, window],
        op,
        None,
    )
}

#[inline(always)]
pub fn fetch_and_op(r: &mut Rank, a: &Arguments) -> Shortcut {
    let [from, to, datatype, rank, displacement, op, window, ..] = *a;
    let result = plain(r, to, 1, datatype).filter(|_| from != to)?;
    combine(r, [from, 1, datatype, rank, displacement, 1, datatype, window], op, Some(&result))
}
