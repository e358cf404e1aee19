//! Buffered sends. The copy is kept in host memory, and the attached buffer only sets how much.

use super::prelude::*;
use crate::forms::Background;
use crate::protocol::{Envelope, Outgoing};
use crate::request::{Owner, Request, Tally, Undo};

/// Stands for the process where a communicator's or a session's handle would.
const PROCESS: i32 = 0;

pub struct Pool {
    address: u32,
    /// `None` for `MPI_BUFFER_AUTOMATIC`.
    bytes: Option<u64>,
    /// The bytes in use. A flush starts a new tally, so that it does not wait for later sends.
    tallies: Vec<Rc<Tally>>,
}

impl Pool {
    fn free_bytes(&self) -> u64 {
        let used: u64 = self.tallies.iter().map(|tally| tally.outstanding.get()).sum();
        self.bytes.map_or(u64::MAX, |bytes| bytes - used)
    }
}

pub fn send(r: &mut Rank, comm: &Comm, envelope: Envelope, buffer: &Buffer) -> Result {
    let needed = u64::from(buffer.bytes) + mpi::BSEND_OVERHEAD as u64;
    let owners = [comm.handle(), comm.group.session, PROCESS];
    let Some(owner) = owners.into_iter().find(|owner| r.rare.pools.contains_key(owner)) else {
        return Err(Error::new(mpi::ERR_BUFFER, "no buffer is attached for buffered sends"));
    };
    if r.rare.pools[&owner].free_bytes() < needed {
        r.state.exchange_frames();
    }
    let (pool, free) = (&r.rare.pools[&owner], r.rare.pools[&owner].free_bytes());
    ensure!(
        needed <= free,
        ERR_BUFFER,
        "the message needs {needed} bytes of the attached buffer, and {free} are free"
    );
    let tally = pool.tallies.last().cloned().unwrap_or_default();
    if r.state.send_eagerly(&envelope, Outgoing::Guest(buffer)) {
        return Ok(());
    }
    let copy = r.snapshot(buffer)?;
    let handle = r
        .requests
        .insert(Request { undo: Undo::Sent(envelope), ..Request::new(Owner::Engine, None) })?;
    r.state.announce(envelope, Outgoing::Bytes(&copy), handle);
    r.abandon_to(handle, &tally, needed);
    Ok(())
}

fn attach(r: &mut Rank, owner: i32, buffer: Arg, size: Arg) -> Result {
    ensure!(!r.rare.pools.contains_key(&owner), ERR_BUFFER, "a buffer is already attached");
    let bytes =
        (!buffer.is(mpi::BUFFER_AUTOMATIC)).then(|| size.not_negative(mpi::ERR_ARG)).transpose()?;
    buffer.bytes(r, bytes.unwrap_or(0), mpi::ERR_BUFFER)?;
    r.rare
        .pools
        .insert(owner, Pool { address: buffer.address(), bytes, tallies: vec![Rc::default()] });
    Ok(())
}

async fn drain(task: Task, tallies: Vec<Rc<Tally>>) -> Result {
    for tally in tallies {
        tally.settled(&task).await?;
    }
    Ok(())
}

fn detach(r: &mut Rank, owner: i32, address: Out, size: Out) -> Result<Flow> {
    let pool = r.rare.pools.remove(&owner);
    address.set(r, pool.as_ref().map_or(0, |pool| pool.address));
    size.set_or_undefined(r, Some(pool.as_ref().and_then(|pool| pool.bytes).unwrap_or(0)));
    r.later(|task| drain(task, pool.map_or_default(|pool| pool.tallies)))
}

fn flush(r: &mut Rank, owner: i32) -> Result<impl Operation + use<>> {
    let mut sent = Vec::new();
    if let Some(pool) = r.rare.pools.get_mut(&owner) {
        pool.tallies.retain(|tally| !tally.is_settled());
        sent.clone_from(&pool.tallies);
        pool.tallies.push(Rc::default());
    }
    let charge = r.state.budget.charge(size_of_val(&sent[..]) as u64)?;
    Ok(Background {
        handler: None,
        work: async move |task, _| drain(task, sent).await.map(|()| drop(charge)),
    })
}

pub fn buffer_attach(r: &mut Rank, buffer: Arg, size: Arg) -> Result {
    attach(r, PROCESS, buffer, size)
}

pub fn buffer_detach(r: &mut Rank, address: Out, size: Out) -> Result<Flow> {
    detach(r, PROCESS, address, size)
}

pub fn buffer_flush(r: &mut Rank) -> Result<impl Operation + use<>> {
    flush(r, PROCESS)
}

pub fn comm_attach_buffer(r: &mut Rank, owner: AnyObject, buffer: Arg, size: Arg) -> Result {
    attach(r, owner.handle, buffer, size)
}

pub fn comm_detach_buffer(r: &mut Rank, owner: AnyObject, address: Out, size: Out) -> Result<Flow> {
    detach(r, owner.handle, address, size)
}

pub fn comm_flush_buffer(r: &mut Rank, owner: AnyObject) -> Result<impl Operation + use<>> {
    flush(r, owner.handle)
}

pub use {
    comm_attach_buffer as session_attach_buffer, comm_detach_buffer as session_detach_buffer,
    comm_flush_buffer as session_flush_buffer,
};
