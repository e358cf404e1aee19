//! Short cuts for the calls whose cost is a message's latency.
//!
//! Each knows only the usual case: a plain array, a real peer, nothing to report. For anything else
//! it gives `None` before it has changed anything that the guest could see, and the function's
//! body takes over. Holding nothing that needs dropping lets the compiler keep all of it in
//! registers.

mod collective;
mod completion;
mod messages;
mod one_sided;

pub use {collective::*, completion::*, messages::*, one_sided::*};

use crate::arguments::StatusOut;
use crate::buffer::Buffer;
use crate::dispatch::Flow;
use crate::error::Result;
use crate::objects::Comm;
use crate::state::Rank;
use std::cell::Cell;
use std::mem::ManuallyDrop;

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

#[inline(always)]
fn word_at<'a>(r: &Rank<'a>, pointer: i64) -> Option<&'a Cell<u32>> {
    r.lent_words(pointer as u32, 1).filter(|_| pointer != 0)?.first()
}

#[inline(always)]
fn handle_in(slot: &Cell<u32>) -> i32 {
    u32::from_le(slot.get()) as i32
}

#[inline(always)]
fn set_handle(slot: &Cell<u32>, handle: i32) {
    slot.set((handle as u32).to_le());
}

#[inline(always)]
fn statuses(r: &Rank, pointer: i64, count: u64) -> Option<StatusOut> {
    let is_usual = pointer == 0 || points_to(r, pointer, count * StatusOut::BYTES);
    is_usual.then_some(StatusOut::at_address(pointer as u32))
}
