//! Asking about datatypes, committing and freeing them.

use super::prelude::*;
use super::type_create::Draft;
use crate::datatype::{Basic, Class, Origin, Recipe};

pub fn get_address(r: &mut Rank, location: Arg, address: Out) -> Result {
    address.set(r, location.address());
    Ok(())
}

pub fn aint_add(_: &mut Rank, base: i32, displacement: i32) -> Result<i32> {
    Ok(base.wrapping_add(displacement))
}

pub fn aint_diff(_: &mut Rank, first: i32, second: i32) -> Result<i32> {
    Ok(first.wrapping_sub(second))
}

pub fn type_commit(r: &mut Rank, datatype: Arg) -> Result {
    datatype.slot(r)?.1.decode::<Rc<Datatype>>(r).map(|datatype| datatype.committed.set(true))
}

pub fn type_free(r: &mut Rank, datatype: Arg) -> Result<Flow> {
    let (slot, datatype) = datatype.slot(r)?;
    let handle = datatype.value as i32;
    if r.datatypes.get(handle).is_none()
        || r.rare.fortran_types.values().any(|&kept| kept == handle)
    {
        return Err(datatype.not_freeable(Handle::Datatype));
    }
    r.later(async move |task| {
        super::attributes::strip(&task, handle).await?;
        task.with(|r| {
            r.datatypes.remove(handle);
            slot.set(r, mpi::DATATYPE_NULL);
        });
        Ok(())
    })
}

pub fn type_size(r: &mut Rank, datatype: Rc<Datatype>, size: Out) -> Result {
    size.set_or_undefined(r, Some(datatype.size()));
    Ok(())
}

pub fn type_get_extent(
    r: &mut Rank,
    datatype: Rc<Datatype>,
    lower_bound: Out,
    extent: Out,
) -> Result {
    lower_bound.set_or_undefined(r, Some(datatype.lower_bound));
    extent.set_or_undefined(r, Some(datatype.extent()));
    Ok(())
}

pub fn type_get_true_extent(
    r: &mut Rank,
    datatype: Rc<Datatype>,
    lower_bound: Out,
    extent: Out,
) -> Result {
    lower_bound.set_or_undefined(r, Some(datatype.data.start));
    extent.set_or_undefined(r, Some(datatype.data.end - datatype.data.start));
    Ok(())
}

pub use {
    type_get_extent as type_get_extent_x, type_get_true_extent as type_get_true_extent_x,
    type_size as type_size_x,
};

/// `None` for a predefined type. Only the large calls can tell of a type that a large call made.
fn recipe_of(datatype: &Datatype, is_large: bool) -> Result<Option<&Recipe>> {
    let Origin::Derived(recipe) = &datatype.origin else { return Ok(None) };
    ensure!(
        is_large || recipe.large_counts.is_empty(),
        ERR_TYPE,
        "the datatype was made with large counts, so use the _c form"
    );
    Ok(Some(recipe))
}

fn envelope(r: &mut Rank, datatype: &Datatype, counts: [Option<Out>; 4], combiner: Out) -> Result {
    let named = Recipe { combiner: mpi::COMBINER_NAMED, ..Recipe::default() };
    let recipe = recipe_of(datatype, counts[2].is_some())?.unwrap_or(&named);
    let lengths = [
        recipe.integers.len(),
        recipe.addresses.len(),
        recipe.large_counts.len(),
        recipe.datatypes.len(),
    ];
    counts
        .into_iter()
        .zip(lengths)
        .for_each(|(out, length)| _ = out.inspect(|out| out.set(r, length as i64)));
    combiner.set(r, recipe.combiner);
    Ok(())
}

pub fn type_get_envelope(
    r: &mut Rank,
    datatype: Rc<Datatype>,
    integers: Out,
    addresses: Out,
    datatypes: Out,
    combiner: Out,
) -> Result {
    envelope(r, &datatype, [Some(integers), Some(addresses), None, Some(datatypes)], combiner)
}

pub fn type_get_envelope_c(
    r: &mut Rank,
    datatype: Rc<Datatype>,
    integers: Out,
    addresses: Out,
    counts: Out,
    datatypes: Out,
    combiner: Out,
) -> Result {
    envelope(r, &datatype, [integers, addresses, counts, datatypes].map(Some), combiner)
}

/// Each array comes with the room that it has.
fn contents(
    r: &mut Rank,
    datatype: &Datatype,
    numbers: &[(Arg, Arg)],
    (room, types): (Arg, Arg),
) -> Result {
    let recipe = recipe_of(datatype, numbers.len() == 3)?
        .ok_or_else(|| Error::new(mpi::ERR_TYPE, "a predefined datatype has no contents"))?;
    let fits = |room: Arg, length: usize| {
        room.require(room.value >= length as i64, mpi::ERR_ARG, "the datatype has more than that")
    };
    for (&(room, array), values) in
        numbers.iter().zip([&recipe.integers, &recipe.addresses, &recipe.large_counts])
    {
        fits(room, values.len())?;
        array.set_array(r, values.iter().copied())?;
    }
    fits(room, recipe.datatypes.len())?;
    let out = types.numbers(r, recipe.datatypes.len() as u64)?;
    for (index, part) in recipe.datatypes.iter().enumerate() {
        let kept = r
            .rare
            .fortran_types
            .values()
            .find(|&&handle| r.datatype(handle).is_some_and(|kept| Rc::ptr_eq(kept, part)));
        let handle = match (&part.origin, kept) {
            (&Origin::Predefined(handle), _) | (_, Some(&handle)) => handle,
            (Origin::Derived(_), None) => r.datatypes.insert(part.clone())?,
        };
        out.at(index).set(r, handle);
    }
    Ok(())
}

pub fn type_get_contents(
    r: &mut Rank,
    datatype: Rc<Datatype>,
    integer_room: Arg,
    address_room: Arg,
    type_room: Arg,
    integers: Arg,
    addresses: Arg,
    types: Arg,
) -> Result {
    contents(
        r,
        &datatype,
        &[(integer_room, integers), (address_room, addresses)],
        (type_room, types),
    )
}

pub fn type_get_contents_c(
    r: &mut Rank,
    datatype: Rc<Datatype>,
    integer_room: Arg,
    address_room: Arg,
    count_room: Arg,
    type_room: Arg,
    integers: Arg,
    addresses: Arg,
    counts: Arg,
    types: Arg,
) -> Result {
    contents(
        r,
        &datatype,
        &[(integer_room, integers), (address_room, addresses), (count_room, counts)],
        (type_room, types),
    )
}

pub fn type_get_value_index(r: &mut Rank, value: AnyObject, index: AnyObject, pair: Out) -> Result {
    let is_pair = |handle: &i32| {
        Basic::of(*handle)
            .is_some_and(|basic| basic.class == Class::Pair(value.handle, index.handle))
    };
    pair.set(r, (mpi::FLOAT_INT..=mpi::TWO_INTEGER).find(is_pair).unwrap_or(mpi::DATATYPE_NULL));
    Ok(())
}

/// Fortran's types by size, each with its decimal precision and range.
const INTEGERS: &[(i32, i64, i64)] = &[
    (mpi::INTEGER1, 0, 2),
    (mpi::INTEGER2, 0, 4),
    (mpi::INTEGER4, 0, 9),
    (mpi::INTEGER8, 0, 18),
    (mpi::INTEGER16, 0, 38),
];
const REALS: &[(i32, i64, i64)] =
    &[(mpi::REAL4, 6, 37), (mpi::REAL8, 15, 307), (mpi::REAL16, 33, 4931)];
const COMPLEXES: &[(i32, i64, i64)] =
    &[(mpi::COMPLEX8, 6, 37), (mpi::COMPLEX16, 15, 307), (mpi::COMPLEX32, 33, 4931)];

pub fn type_match_size(r: &mut Rank, class: Arg, size: Arg, datatype: Out) -> Result {
    let kinds = match class.value as i32 {
        mpi::TYPECLASS_INTEGER => INTEGERS,
        mpi::TYPECLASS_REAL => REALS,
        mpi::TYPECLASS_COMPLEX => COMPLEXES,
        _ => return Err(class.invalid(mpi::ERR_ARG, "that is no type class")),
    };
    let found = kinds
        .iter()
        .filter_map(|kind| Basic::of(kind.0))
        .find(|basic| size.value == basic.size.into());
    datatype.set(
        r,
        found
            .ok_or_else(|| size.invalid(mpi::ERR_ARG, "no type of the class has that size"))?
            .handle,
    );
    Ok(())
}

/// These count as predefined: the same arguments give the same handle, which cannot be freed.
fn fortran_type(
    r: &mut Rank,
    combiner: i32,
    kinds: &[(i32, i64, i64)],
    precision: Option<Arg>,
    range: Arg,
    out: Out,
) -> Result {
    let digits = precision.map_or(0, |precision| precision.value);
    let key = [combiner.into(), digits, range.value];
    if let Some(&handle) = r.rare.fortran_types.get(&key) {
        out.set(r, handle);
        return Ok(());
    }
    let is_enough = |kind: &&(i32, i64, i64)| {
        [(digits, kind.1), (range.value, kind.2)]
            .iter()
            .all(|&(asked, has)| asked == mpi::UNDEFINED.into() || (0..=has).contains(&asked))
    };
    let old = kinds.iter().find(is_enough).and_then(|kind| r.datatype(kind.0)).cloned();
    let old =
        old.ok_or_else(|| range.invalid(mpi::ERR_ARG, "no type has that precision and range"))?;
    let mut draft = Draft::new(r, combiner, 1)?.copying(&old)?;
    precision.into_iter().chain([range]).for_each(|number| _ = draft.number(number));
    draft.finish(r, Vec::new(), out)?.committed.set(true);
    let handle = out.get(r) as i32;
    r.rare.fortran_types.insert(key, handle);
    Ok(())
}

pub fn type_create_f90_integer(r: &mut Rank, range: Arg, out: Out) -> Result {
    fortran_type(r, mpi::COMBINER_F90_INTEGER, INTEGERS, None, range, out)
}

pub fn type_create_f90_real(r: &mut Rank, precision: Arg, range: Arg, out: Out) -> Result {
    fortran_type(r, mpi::COMBINER_F90_REAL, REALS, Some(precision), range, out)
}

pub fn type_create_f90_complex(r: &mut Rank, precision: Arg, range: Arg, out: Out) -> Result {
    fortran_type(r, mpi::COMBINER_F90_COMPLEX, COMPLEXES, Some(precision), range, out)
}
