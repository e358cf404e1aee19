//! Groups.

use super::prelude::*;

pub fn hand_out(r: &mut Rank, group: Group, out: Out) -> Result {
    let handle = if group.size() == 0 { mpi::GROUP_EMPTY } else { r.rare.groups.insert(group)? };
    out.set(r, handle);
    Ok(())
}

fn derive(r: &mut Rank, from: &Group, members: Vec<u32>, out: Out) -> Result {
    hand_out(r, Group::new(&r.state.budget, members)?.in_session(from.session), out)
}

/// The members of `group` that are, or are not, in `other`.
pub fn filtered(group: &Group, other: &Group, inside: bool) -> Vec<u32> {
    let rank_in_other = other.ranks();
    group.members().filter(|&member| rank_in_other(member).is_some() == inside).collect()
}

pub fn compare(first: &Group, second: &Group) -> i32 {
    match first.size() == second.size() {
        true if first == second => mpi::IDENT,
        true if filtered(first, second, false).is_empty() => mpi::SIMILAR,
        _ => mpi::UNEQUAL,
    }
}

pub fn group_size(r: &mut Rank, group: Group, size: Out) -> Result {
    size.set(r, group.size());
    Ok(())
}

pub fn group_rank(r: &mut Rank, group: Group, rank: Out) -> Result {
    rank.set_or_undefined(r, group.rank_of(r.id));
    Ok(())
}

pub fn group_compare(r: &mut Rank, first: Group, second: Group, result: Out) -> Result {
    result.set(r, compare(&first, &second));
    Ok(())
}

pub fn group_translate_ranks(
    r: &mut Rank,
    from: Group,
    n: u64,
    ranks: Arg,
    to: Group,
    translated: Arg,
) -> Result {
    let rank_in_to = to.ranks();
    let translate = |rank: Arg| {
        if rank.is(mpi::PROC_NULL) {
            return Ok(mpi::PROC_NULL);
        }
        let member = from.member(rank.below(from.size() as usize, mpi::ERR_RANK)? as u32);
        Ok(rank_in_to(member).map_or(mpi::UNDEFINED, |rank| rank as i32))
    };
    let results = ranks.array_of(r, n, translate)?;
    translated.set_array(r, results.into_iter())
}

pub fn group_union(r: &mut Rank, first: Group, second: Group, out: Out) -> Result {
    derive(r, &first, first.members().chain(filtered(&second, &first, false)).collect(), out)
}

pub fn group_intersection(r: &mut Rank, first: Group, second: Group, out: Out) -> Result {
    derive(r, &first, filtered(&first, &second, true), out)
}

pub fn group_difference(r: &mut Rank, first: Group, second: Group, out: Out) -> Result {
    derive(r, &first, filtered(&first, &second, false), out)
}

/// Makes the group of the named ranks, or of all others. Stops at the first that is named twice.
fn select(
    r: &mut Rank,
    group: &Group,
    named: impl Iterator<Item = Arg>,
    keep: bool,
    out: Out,
) -> Result {
    let (mut is_named, mut members) = (vec![false; group.size() as usize], Vec::new());
    for rank in named {
        let index = rank.below(is_named.len(), mpi::ERR_RANK)?;
        rank.require(
            !std::mem::replace(&mut is_named[index], true),
            mpi::ERR_RANK,
            "that rank is named twice",
        )?;
        members.push(group.member(index as u32));
    }
    if !keep {
        members = group
            .members()
            .zip(is_named)
            .filter(|(_, is_named)| !is_named)
            .map(|(member, _)| member)
            .collect();
    }
    derive(r, group, members, out)
}

fn listed(r: &Rank, n: u64, ranks: Arg) -> Result<impl Iterator<Item = Arg> + use<>> {
    Ok(ranks.array(r, n)?.into_iter().map(move |rank| ranks.with(rank)))
}

fn ranged(r: &Rank, n: u64, ranges: Arg) -> Result<impl Iterator<Item = Arg> + use<>> {
    let triples = ranges.array(r, 3 * n)?.as_chunks::<3>().0.to_vec();
    for &[first, last, stride] in &triples {
        ensure!(
            stride != 0 && (last - first) * stride >= 0,
            ERR_ARG,
            "ranges: a stride of {stride} does not lead from {first} to {last}"
        );
    }
    let expand = |[first, last, stride]: [i64; 3]| {
        (0..=(last - first) / stride).map(move |step| first + step * stride)
    };
    Ok(triples.into_iter().flat_map(expand).map(move |rank| ranges.with(rank)))
}

pub fn group_incl(r: &mut Rank, group: Group, n: u64, ranks: Arg, out: Out) -> Result {
    select(r, &group, listed(r, n, ranks)?, true, out)
}

pub fn group_excl(r: &mut Rank, group: Group, n: u64, ranks: Arg, out: Out) -> Result {
    select(r, &group, listed(r, n, ranks)?, false, out)
}

pub fn group_range_incl(r: &mut Rank, group: Group, n: u64, ranges: Arg, out: Out) -> Result {
    select(r, &group, ranged(r, n, ranges)?, true, out)
}

pub fn group_range_excl(r: &mut Rank, group: Group, n: u64, ranges: Arg, out: Out) -> Result {
    select(r, &group, ranged(r, n, ranges)?, false, out)
}

pub fn group_free(r: &mut Rank, group: Arg) -> Result {
    let (slot, group) = group.slot(r)?;
    group.decode::<Group>(r)?;
    r.rare.groups.remove(group.value as i32);
    slot.set(r, mpi::GROUP_NULL);
    Ok(())
}
