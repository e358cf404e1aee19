//! Asking about communicators, and freeing them.

use super::group::{compare, hand_out};
use super::prelude::*;

pub fn comm_rank(r: &mut Rank, comm: Rc<Comm>, rank: Out) -> Result {
    rank.set(r, comm.rank);
    Ok(())
}

pub fn comm_size(r: &mut Rank, comm: Rc<Comm>, size: Out) -> Result {
    size.set(r, comm.size());
    Ok(())
}

pub fn comm_group(r: &mut Rank, comm: Rc<Comm>, group: Out) -> Result {
    hand_out(r, comm.group.clone(), group)
}

pub fn comm_test_inter(r: &mut Rank, comm: Rc<Comm>, flag: Out) -> Result {
    flag.set(r, comm.is_inter);
    Ok(())
}

pub fn comm_remote_size(r: &mut Rank, comm: Rc<Comm>, size: Out) -> Result {
    comm.require_inter().map(|()| size.set(r, comm.peers.size()))
}

pub fn comm_remote_group(r: &mut Rank, comm: Rc<Comm>, group: Out) -> Result {
    comm.require_inter()?;
    hand_out(r, comm.peers.clone(), group)
}

pub fn comm_compare(r: &mut Rank, first: Rc<Comm>, second: Rc<Comm>, result: Out) -> Result {
    let relation =
        match compare(&first.group, &second.group).max(compare(&first.peers, &second.peers)) {
            mpi::IDENT if !Rc::ptr_eq(&first, &second) => mpi::CONGRUENT,
            relation => relation,
        };
    result.set(r, relation);
    Ok(())
}

/// Operations under way keep what they need of it.
pub fn comm_free(r: &mut Rank, comm: Arg) -> Result<Flow> {
    let (slot, comm) = comm.slot(r)?;
    let handle = comm.value as i32;
    if !matches!(r.comms.get(handle), Some(Some(_))) {
        return Err(comm.not_freeable(Handle::Comm));
    }
    r.later(async move |task| {
        super::attributes::strip(&task, handle).await?;
        task.with(|r| {
            r.comms.remove(handle);
            r.rare.pools.remove(&handle);
            slot.set(r, mpi::COMM_NULL);
        });
        Ok(())
    })
}

pub use comm_free as comm_disconnect;
