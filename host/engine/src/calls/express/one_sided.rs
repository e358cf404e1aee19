//! Short cuts for accesses to a window that the origin can make by itself.

use super::{DONE, Plain, Shortcut, peer, plain};
use crate::buffer::Buffer;
use crate::datatype::Basic;
use crate::dispatch::Arguments;
use crate::mpi;
use crate::objects::Window;
use crate::protocol::Update;
use crate::state::Rank;
use std::mem::ManuallyDrop;
use std::rc::Rc;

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
