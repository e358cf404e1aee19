//! Short cuts for collectives that cross between shards once.

use super::{DONE, Plain, Shortcut, plain};
use crate::arguments::StatusOut;
use crate::buffer::Blocks;
use crate::collective::Topic;
use crate::datatype::Basic;
use crate::dispatch::{Arguments, Finish};
use crate::mpi;
use crate::objects::Comm;
use crate::request::{Owner, Undo};
use crate::state::Rank;
use std::mem::ManuallyDrop;
use std::rc::Rc;

#[inline(always)]
fn blocks(
    r: &Rank,
    [address, count, datatype]: [i64; 3],
    peers: u32,
) -> Option<ManuallyDrop<Blocks>> {
    r.plain_blocks(address as u32, count, datatype as i32, peers).map(ManuallyDrop::new)
}

#[inline(always)]
pub fn alltoall(r: &mut Rank, a: &Arguments) -> Shortcut {
    let [from, sent, send_type, to, room, receive_type, handle, ..] = *a;
    let comm = r.comm(handle as i32).filter(|comm| r.can_exchange_at_once(comm) && from != to)?;
    let send = blocks(r, [from, sent, send_type], comm.size())?;
    let receive = blocks(r, [to, room, receive_type], comm.size())?;
    let comm = r.requests.has_room().then(|| comm.clone())?;
    let request = r.request_on(comm.named(handle as i32), Owner::Engine, Undo::Forbidden);
    r.exchange_at_once(&comm, Topic::Alltoall, request, &send, &receive);
    Some(Finish::own(request, StatusOut::IGNORE).or_wait(r))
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
    match r.meet_at_once(&comm, handle as i32, topic, (op, datatype), &send, &receive) {
        Some(request) => Some(Finish::own(request, StatusOut::IGNORE).or_wait(r)),
        None => DONE,
    }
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
    (!r.state.spans_machines()).then(|| reduce(r, Topic::Scan, a))?
}
