//! The collectives that combine data.

use super::collective::{require_distinct, root_of};
use super::prelude::*;
use crate::collective::{Combiner, Root, Team, Topic, Vectors, reduction};

/// The vector that a rank brings, which is its `receive` buffer if it passed `MPI_IN_PLACE`.
#[inline(always)]
fn contribution(r: &Rank, send: Arg, data: Data, receive: &Buffer, comm: &Comm) -> Result<Buffer> {
    if send.is(mpi::IN_PLACE) && !comm.is_inter {
        return data.buffer(r);
    }
    let buffer = data.at(send).buffer(r)?;
    require_distinct(send, &buffer, receive).map(|()| buffer)
}

#[inline(always)]
pub fn reduce(
    r: &mut Rank,
    send: Arg,
    data: Data,
    op: Arg,
    root: Arg,
    comm: Rc<Comm>,
) -> Result<impl Operation + Clone + use<>> {
    let root = root_of(&comm, root)?;
    let combiner =
        if root == Root::Beside { Combiner::Nothing } else { Combiner::new(r, op, data)? };
    let receive = if root == Root::Here { data.buffer(r)? } else { Buffer::default() };
    let send = match root {
        Root::Peer(_) => data.at(send).buffer(r)?,
        Root::Here if !comm.is_inter => contribution(r, send, data, &receive, &comm)?,
        Root::Here | Root::Beside => Buffer::default(),
    };
    let schedule = async move |team: Team, own: Vectors| {
        team.reduce(root, &own.combiner, &own.send, &own.receive).await
    };
    let only = Some(if let Root::Peer(root) = root { root } else { comm.rank });
    Ok(reduction(
        comm,
        Topic::Reduce,
        Vectors { combiner, send, receive, start: Some(0), root: only },
        schedule,
    ))
}

#[inline(always)]
pub fn allreduce(
    r: &mut Rank,
    send: Arg,
    data: Data,
    op: Arg,
    comm: Rc<Comm>,
) -> Result<impl Operation + Clone + use<>> {
    let (receive, combiner) = (data.buffer(r)?, Combiner::new(r, op, data)?);
    let send = contribution(r, send, data, &receive, &comm)?;
    let schedule = async |team: Team, own: Vectors| {
        team.allreduce(&own.combiner, &own.send, &own.receive).await
    };
    Ok(reduction(
        comm,
        Topic::Allreduce,
        Vectors { combiner, send, receive, start: Some(0), root: None },
        schedule,
    ))
}

/// `before(i)` is the number of elements that the members before `i` get. It holds that many bytes.
fn scatter_result<B: Fn(u32) -> u64 + Clone + 'static>(
    r: &Rank,
    send: Arg,
    data: Data,
    op: Arg,
    comm: Rc<Comm>,
    (before, held_bytes): (B, u64),
) -> Result<impl Operation + Clone + use<B>> {
    let with_count =
        |count: u64| Data { count: data.count.with(count.min(i64::MAX as u64) as i64), ..data };
    let receive = with_count(before(comm.rank + 1) - before(comm.rank)).buffer(r)?;
    let is_in_place = send.is(mpi::IN_PLACE);
    let send = contribution(r, send, with_count(before(comm.size())), &receive, &comm)?;
    let (combiner, size) = (Combiner::new(r, op, data)?, data.datatype.committed(r)?.size());
    let start = move |member| (before(member) * size) as u32;
    // In place, one shard's result would overwrite input that another has yet to read.
    let first = (!is_in_place).then(|| start(comm.rank));
    let schedule = async move |team: Team, own: Vectors| {
        team.reduce_scatter(&own.combiner, &own.send, &own.receive, start).await
    };
    reduction(
        comm,
        Topic::ReduceScatter,
        Vectors { combiner, send, receive, start: first, root: None },
        schedule,
    )
    .holding(r, held_bytes)
}

pub fn reduce_scatter_block(
    r: &mut Rank,
    send: Arg,
    data: Data,
    op: Arg,
    comm: Rc<Comm>,
) -> Result<impl Operation + Clone + use<>> {
    let count = data.count()?;
    scatter_result(
        r,
        send,
        data,
        op,
        comm,
        (move |member: u32| count.saturating_mul(member.into()), 0),
    )
}

pub fn reduce_scatter(
    r: &mut Rank,
    send: Arg,
    start: Arg,
    counts: Arg,
    datatype: Arg,
    op: Arg,
    comm: Rc<Comm>,
) -> Result<impl Operation + Clone + use<>> {
    let mut before = vec![0_u64];
    for count in
        counts.array_of(r, comm.size().into(), |count| count.not_negative(mpi::ERR_COUNT))?
    {
        before.push(count.saturating_add(before[before.len() - 1]));
    }
    let (data, held_bytes) =
        (Data { start, count: counts, datatype }, size_of_val(&*before) as u64);
    scatter_result(r, send, data, op, comm, (move |member| before[member as usize], held_bytes))
}

#[inline(always)]
fn prefix(
    r: &Rank,
    send: Arg,
    data: Data,
    op: Arg,
    comm: Rc<Comm>,
    inclusive: bool,
) -> Result<impl Operation + Clone + use<>> {
    comm.require_intra()?;
    // In an exclusive scan the first rank gets nothing, but refuses aliased buffers like the rest.
    let receive = if inclusive || comm.rank > 0 {
        data.buffer(r)?
    } else {
        data.buffer(r).unwrap_or_default()
    };
    let (send, combiner) =
        (contribution(r, send, data, &receive, &comm)?, Combiner::new(r, op, data)?);
    let receive = if inclusive || comm.rank > 0 { receive } else { Buffer::default() };
    let schedule = async move |team: Team, own: Vectors| {
        team.scan(&own.combiner, &own.send, &own.receive, inclusive).await
    };
    let vectors = Vectors { combiner, send, receive, start: Some(0), root: None };
    Ok(reduction(comm, if inclusive { Topic::Scan } else { Topic::Exscan }, vectors, schedule))
}

pub fn scan(
    r: &mut Rank,
    send: Arg,
    data: Data,
    op: Arg,
    comm: Rc<Comm>,
) -> Result<impl Operation + Clone + use<>> {
    prefix(r, send, data, op, comm, true)
}

pub fn exscan(
    r: &mut Rank,
    send: Arg,
    data: Data,
    op: Arg,
    comm: Rc<Comm>,
) -> Result<impl Operation + Clone + use<>> {
    prefix(r, send, data, op, comm, false)
}

pub fn reduce_local(r: &mut Rank, input: Arg, data: Data, op: Arg) -> Result<Flow> {
    let (lower, upper, combiner) =
        (data.at(input).buffer(r)?, data.buffer(r)?, Combiner::new(r, op, data)?);
    require_distinct(input, &lower, &upper)?;
    let charge = r.state.budget.charge(2 * u64::from(upper.bytes))?;
    let (mut result, operand) = (lower.to_vec(r.host()), upper.to_vec(r.host()));
    r.later(async move |task| {
        let _charge = charge;
        combiner.apply(&task, &mut result, &operand).await?;
        task.with(|r| upper.write(r.host(), 0, &result));
        Ok(())
    })
}
