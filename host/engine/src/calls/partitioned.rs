//! Partitioned communication. The message leaves whole, when its last partition is ready.

use super::point_to_point::{Mode, Receive, Route, Send, pattern};
use super::prelude::*;
use crate::budget::Charge;

use crate::protocol::Key;
use crate::request::{Special, Undo};
use std::cell::{Cell, RefCell};

pub struct Partitions {
    count: usize,
    /// `None` on the receiving side.
    send: Option<Send>,
    ready: RefCell<Vec<bool>>,
    missing: Cell<usize>,
    _charge: Charge,
}

#[derive(Clone)]
struct Partitioned {
    handler: Rc<Handler>,
    partitions: Rc<Partitions>,
    receive: Option<Receive>,
}

impl Operation for Partitioned {
    fn handler(&self) -> Option<Rc<Handler>> {
        Some(self.handler.clone())
    }

    fn start(self, r: &mut Rank, request: i32) -> Result {
        if let Some(receive) = self.receive {
            receive.start(r, request)?;
        } else {
            self.partitions.ready.replace(vec![false; self.partitions.count]);
            self.partitions.missing.set(self.partitions.count);
            r.request(request).pending += 1;
            self.partitions.send_if_ready(r, request)?;
        }
        r.request(request).undo = Undo::Forbidden;
        Ok(())
    }
}

impl Partitions {
    fn send_if_ready(&self, r: &mut Rank, request: i32) -> Result {
        if let Some(send) = self.send.clone().filter(|_| self.missing.get() == 0) {
            send.start(r, request)?;
            r.request(request).undo = Undo::Forbidden;
            r.state.finish_part(r.id, request);
        }
        Ok(())
    }
}

/// Requests match in the order in which they were made, not started. So each pair gets a key of
/// its own, by their count.
fn paired(r: &mut Rank, key: Key, peer: Arg, is_send: bool) -> Result<Key> {
    let charge = r.state.budget.charge(128)?;
    let (made, _) = r
        .rare
        .partitioned
        .entry((key.context, peer.value as u32, key.tag, is_send))
        .or_insert((0, charge));
    *made = made.wrapping_add(1);
    Ok(Key { context: key.context.partitioned(*made), ..key })
}

fn whole(start: Arg, partitions: u64, count: Arg, datatype: Arg) -> Result<Data> {
    let total = count.not_negative(mpi::ERR_COUNT)?.saturating_mul(partitions).min(i64::MAX as u64);
    Ok(Data { start, count: count.with(total as i64), datatype })
}

fn create(
    r: &mut Rank,
    count: u64,
    comm: &Comm,
    send: Option<Send>,
    receive: Option<Receive>,
    request: Out,
) -> Result {
    let (ready, missing, charge) =
        (RefCell::default(), Cell::new(0), r.state.budget.charge(count)?);
    let partitions =
        Rc::new(Partitions { count: count as usize, send, ready, missing, _charge: charge });
    let operation =
        Partitioned { handler: comm.handler.clone(), partitions: partitions.clone(), receive };
    crate::forms::partitioned(r, operation, Some(partitions), request)
}

pub fn psend_init(
    r: &mut Rank,
    start: Arg,
    partitions: u64,
    count: Arg,
    datatype: Arg,
    dest: Arg,
    tag: Arg,
    comm: Rc<Comm>,
    _: Hints,
    request: Out,
) -> Result {
    let mut send = Send::new(
        r,
        whole(start, partitions, count, datatype)?,
        dest,
        tag,
        comm.clone(),
        Mode::Standard,
    )?;
    if let Some(Route { key, .. }) = &mut send.route {
        *key = paired(r, *key, dest, true)?;
    }
    create(r, partitions, &comm, Some(send), None, request)
}

pub fn precv_init(
    r: &mut Rank,
    start: Arg,
    partitions: u64,
    count: Arg,
    datatype: Arg,
    source: Arg,
    tag: Arg,
    comm: Rc<Comm>,
    _: Hints,
    request: Out,
) -> Result {
    let buffer = whole(start, partitions, count, datatype)?.buffer(r)?;
    tag.tag()?;
    comm.peer_or_null(source)?;
    let key = pattern(&comm, source, tag)?.map(|key| paired(r, key, source, false)).transpose()?;
    create(r, partitions, &comm, None, Some(Receive { comm: comm.clone(), key, buffer }), request)
}

fn partitions_of(r: &mut Rank, request: Arg, is_send: bool) -> Result<Rc<Partitions>> {
    match request.request(r)?.special.as_deref() {
        Some(Special::Persistent { partitions: Some(partitions), .. })
            if partitions.send.is_some() == is_send =>
        {
            Ok(partitions.clone())
        }
        _ => Err(request.invalid_handle(
            Handle::Request,
            if is_send { "it is no partitioned send" } else { "it is no partitioned receive" },
        )),
    }
}

fn mark_ready(r: &mut Rank, request: Arg, marked: impl Iterator<Item = Arg>) -> Result {
    let partitions = partitions_of(r, request, true)?;
    if !request.request(r)?.active {
        return Err(request.invalid_handle(Handle::Request, "it was not started"));
    }
    for partition in marked {
        let index = partition.below(partitions.count, mpi::ERR_ARG)?;
        let was_ready = std::mem::replace(&mut partitions.ready.borrow_mut()[index], true);
        partition.require(!was_ready, mpi::ERR_ARG, "that partition is already ready")?;
        partitions.missing.set(partitions.missing.get() - 1);
        partitions.send_if_ready(r, request.value as i32)?;
    }
    Ok(())
}

pub fn pready(r: &mut Rank, partition: Arg, request: Arg) -> Result {
    mark_ready(r, request, std::iter::once(partition))
}

pub fn pready_range(r: &mut Rank, low: Arg, high: Arg, request: Arg) -> Result {
    mark_ready(r, request, (low.value..=high.value).map(|partition| high.with(partition)))
}

pub fn pready_list(r: &mut Rank, length: u64, partitions: Arg, request: Arg) -> Result {
    let marked = partitions.array_of(r, length, Ok)?;
    mark_ready(r, request, marked.into_iter())
}

pub fn parrived(r: &mut Rank, request: Arg, partition: Arg, flag: Out) -> Result<Flow> {
    let mut arrived = true;
    if !request.is(mpi::REQUEST_NULL) {
        partition.below(partitions_of(r, request, false)?.count, mpi::ERR_ARG)?;
        r.state.exchange_frames();
        arrived = request.request(r)?.pending == 0;
    }
    flag.set(r, arrived);
    Ok(Flow::POLLED)
}
