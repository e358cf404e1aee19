//! The datatype constructors.

use super::attributes::{attributes_of, copy_all};
use super::prelude::*;
use crate::budget::Charge;
use crate::datatype::{Builder, Origin, Recipe};

/// A type in the making, with the record of its arguments.
pub struct Draft {
    builder: Builder,
    recipe: Recipe,
    charge: Charge,
}

impl Draft {
    pub fn new(r: &Rank, combiner: i32, blocks: u64) -> Result<Self> {
        // A count beyond the guest's memory is a bad argument, not a passed limit.
        let charge =
            r.state.budget.charge((blocks.min(r.memory_bytes() / 4) + 4) * Builder::BLOCK_BYTES)?;
        Ok(Self {
            builder: Builder::default(),
            recipe: Recipe { combiner, ..Recipe::default() },
            charge,
        })
    }

    /// Records numbers where `MPI_Type_get_contents` wants them. The large forms have their own place.
    fn note(&mut self, like: Arg, is_address: bool, values: &[i64]) {
        let Recipe { integers, addresses, large_counts, .. } = &mut self.recipe;
        if like.wide {
            large_counts
        } else if is_address {
            addresses
        } else {
            integers
        }
        .extend(values);
    }

    pub fn number(&mut self, number: Arg) -> i64 {
        self.note(number, false, &[number.value]);
        number.value
    }

    fn address(&mut self, address: Arg) -> i64 {
        self.note(address, true, &[address.value]);
        address.value
    }

    fn array(&mut self, r: &Rank, array: Arg, length: i64, is_address: bool) -> Result<Vec<i64>> {
        array.array(r, length as u64).inspect(|values| self.note(array, is_address, values))
    }

    /// Makes the type the same as another.
    pub fn copying(mut self, old: &Rc<Datatype>) -> Result<Self> {
        self.builder.block(0, 1, old).map(|()| self)
    }

    pub fn finish(
        mut self,
        r: &mut Rank,
        parts: Vec<Rc<Datatype>>,
        out: Out,
    ) -> Result<Rc<Datatype>> {
        self.recipe.datatypes = parts;
        let datatype = Rc::new(self.builder.finish(Origin::Derived(self.recipe), self.charge)?);
        let handle = r.datatypes.insert(datatype.clone())?;
        out.set(r, handle);
        Ok(datatype)
    }
}

pub fn type_contiguous(r: &mut Rank, count: Arg, old: Rc<Datatype>, out: Out) -> Result {
    let mut draft = Draft::new(r, mpi::COMBINER_CONTIGUOUS, 1)?;
    let count = draft.number(count);
    draft.builder.block(0, count, &old)?;
    draft.finish(r, vec![old], out).map(drop)
}

fn strided(
    r: &mut Rank,
    combiner: i32,
    count: Arg,
    length: Arg,
    stride: Arg,
    old: Rc<Datatype>,
    out: Out,
) -> Result {
    let mut draft = Draft::new(r, combiner, 1)?;
    let (count, length) = (draft.number(count), draft.number(length));
    let stride = match combiner {
        mpi::COMBINER_HVECTOR => draft.address(stride),
        _ => Builder::scale(draft.number(stride), old.extent())?,
    };
    draft.builder.blocks(0, count, stride, length, &old)?;
    draft.finish(r, vec![old], out).map(drop)
}

pub fn type_vector(
    r: &mut Rank,
    count: Arg,
    length: Arg,
    stride: Arg,
    old: Rc<Datatype>,
    out: Out,
) -> Result {
    strided(r, mpi::COMBINER_VECTOR, count, length, stride, old, out)
}

pub fn type_create_hvector(
    r: &mut Rank,
    count: Arg,
    length: Arg,
    stride: Arg,
    old: Rc<Datatype>,
    out: Out,
) -> Result {
    strided(r, mpi::COMBINER_HVECTOR, count, length, stride, old, out)
}

/// The five constructors that list their blocks. The combiner says which arguments are arrays.
fn listed(
    r: &mut Rank,
    combiner: i32,
    count: Arg,
    lengths: Arg,
    displacements: Arg,
    types: Arg,
    out: Out,
) -> Result {
    let mut draft = Draft::new(r, combiner, count.value as u64)?;
    let count = draft.number(count);
    let lengths = match combiner {
        mpi::COMBINER_INDEXED_BLOCK | mpi::COMBINER_HINDEXED_BLOCK => vec![draft.number(lengths)],
        _ => draft.array(r, lengths, count, false)?,
    };
    let counts_bytes = !matches!(combiner, mpi::COMBINER_INDEXED | mpi::COMBINER_INDEXED_BLOCK);
    let displacements = draft.array(r, displacements, count, counts_bytes)?;
    let types: Vec<Rc<Datatype>> = match combiner {
        mpi::COMBINER_STRUCT => types.array_of(r, count as u64, |handle| handle.decode(r))?,
        _ => vec![types.decode(r)?],
    };
    for ((displacement, &length), old) in
        displacements.into_iter().zip(lengths.iter().cycle()).zip(types.iter().cycle())
    {
        draft.builder.block(
            Builder::scale(displacement, if counts_bytes { 1 } else { old.extent() })?,
            length,
            old,
        )?;
    }
    if combiner == mpi::COMBINER_STRUCT {
        draft.builder.pad();
    }
    draft.finish(r, types, out).map(drop)
}

macro_rules! listed {
    ($($name:ident: $combiner:ident),+) => {$(
        pub fn $name(r: &mut Rank, count: Arg, lengths: Arg, displacements: Arg, types: Arg, out: Out) -> Result {
            listed(r, mpi::$combiner, count, lengths, displacements, types, out)
        }
    )+};
}

listed!(
    type_indexed: COMBINER_INDEXED,
    type_create_hindexed: COMBINER_HINDEXED,
    type_create_indexed_block: COMBINER_INDEXED_BLOCK,
    type_create_hindexed_block: COMBINER_HINDEXED_BLOCK,
    type_create_struct: COMBINER_STRUCT
);

pub fn type_create_resized(
    r: &mut Rank,
    old: Rc<Datatype>,
    lower_bound: Arg,
    extent: Arg,
    out: Out,
) -> Result {
    let mut draft = Draft::new(r, mpi::COMBINER_RESIZED, 1)?.copying(&old)?;
    let (lower_bound, extent) = (draft.address(lower_bound), draft.address(extent));
    draft.builder.resize(lower_bound, extent)?;
    draft.finish(r, vec![old], out).map(drop)
}

pub fn type_dup(r: &mut Rank, original: Arg, out: Out) -> Result<Flow> {
    let old: Rc<Datatype> = original.decode(r)?;
    Draft::new(r, mpi::COMBINER_DUP, 1)?
        .copying(&old)?
        .finish(r, vec![old.clone()], out)?
        .committed
        .set(old.committed.get());
    let (old, new) = (original.value as i32, out.get(r) as i32);
    let attributes = attributes_of(r, old);
    r.later(async move |task| {
        copy_all(&task, attributes, old, new).await.inspect_err(|_| {
            task.with(|r| {
                r.datatypes.remove(new);
                out.set(r, mpi::DATATYPE_NULL);
            });
        })
    })
}

/// The indices that a part takes in one dimension of an array: blocks at equal steps from `start`.
struct Cut {
    size: i64,
    start: i64,
    length: i64,
    step: i64,
}

/// Builds a part of an array, from the dimension that varies fastest outwards.
fn array_part(
    r: &mut Rank,
    mut draft: Draft,
    mut cuts: Vec<Cut>,
    order: Arg,
    old: Rc<Datatype>,
    out: Out,
) -> Result {
    order.require(
        order.is(mpi::ORDER_C) || order.is(mpi::ORDER_FORTRAN),
        mpi::ERR_ARG,
        "that is no order",
    )?;
    if draft.number(order) == mpi::ORDER_C.into() {
        cuts.reverse();
    }
    let mut inner = old.clone();
    for (dimension, &Cut { size, start, length, step }) in cuts.iter().enumerate() {
        if dimension > 0 {
            inner = Rc::new(
                std::mem::take(&mut draft.builder)
                    .finish(Origin::intermediate(), Charge::default())?,
            );
        }
        let bytes = |indices| Builder::scale(indices, inner.extent());
        let whole = if size - start >= length { (size - start - length) / step + 1 } else { 0 };
        let rest = start.saturating_add(whole.saturating_mul(step)).min(size);
        draft.builder.blocks(
            bytes(start.min(size))?,
            whole,
            bytes(step.min(size))?,
            length,
            &inner,
        )?;
        draft.builder.block(bytes(rest)?, size - rest, &inner)?;
        draft.builder.resize(0, bytes(size)?)?;
    }
    draft.finish(r, vec![old], out).map(drop)
}

fn dimensions(r: &Rank, combiner: i32, ndims: Arg) -> Result<Draft> {
    Draft::new(
        r,
        combiner,
        8 * ndims.require(ndims.value > 0, mpi::ERR_ARG, "it must be positive")?.value as u64,
    )
}

pub fn type_create_subarray(
    r: &mut Rank,
    ndims: Arg,
    sizes: Arg,
    lengths: Arg,
    starts: Arg,
    order: Arg,
    old: Rc<Datatype>,
    out: Out,
) -> Result {
    let mut draft = dimensions(r, mpi::COMBINER_SUBARRAY, ndims)?;
    let count = draft.number(ndims);
    let (sizes, lengths) =
        (draft.array(r, sizes, count, false)?, draft.array(r, lengths, count, false)?);
    let mut cuts = Vec::new();
    for ((size, length), start) in
        sizes.into_iter().zip(lengths).zip(draft.array(r, starts, count, false)?)
    {
        let fits = size > 0 && (0..=size).contains(&length) && (0..=size - length).contains(&start);
        ensure!(
            fits,
            ERR_ARG,
            "{length} elements from index {start} do not fit in a dimension of {size}"
        );
        cuts.push(Cut { size, start, length, step: i64::MAX });
    }
    array_part(r, draft, cuts, order, old, out)
}

pub fn type_create_darray(
    r: &mut Rank,
    size: Arg,
    rank: Arg,
    ndims: Arg,
    sizes: Arg,
    distributions: Arg,
    arguments: Arg,
    grid: Arg,
    order: Arg,
    old: Rc<Datatype>,
    out: Out,
) -> Result {
    let mut draft = dimensions(r, mpi::COMBINER_DARRAY, ndims)?;
    let [mut ranks, mut place, count] = [size, rank, ndims].map(|number| draft.number(number));
    rank.below(size.not_negative(mpi::ERR_ARG)? as usize, mpi::ERR_RANK)?;
    let mut array = |array| draft.array(r, array, count, false);
    let (sizes, distributions, arguments, grid) =
        (array(sizes)?, array(distributions)?, array(arguments)?, array(grid)?);
    let mut cuts = Vec::new();
    for (((size, distribution), argument), shares) in
        sizes.into_iter().zip(distributions).zip(arguments).zip(grid)
    {
        ensure!(
            shares > 0 && ranks % shares == 0,
            ERR_ARG,
            "array_of_psizes: their product is not the number of ranks"
        );
        ensure!(size > 0, ERR_ARG, "array_of_gsizes: {size} is not positive");
        ranks /= shares;
        let (coordinate, is_default) =
            (place / ranks, argument == mpi::DISTRIBUTE_DFLT_DARG.into());
        place %= ranks;
        let length = match distribution as i32 {
            mpi::DISTRIBUTE_NONE if shares == 1 => size,
            mpi::DISTRIBUTE_BLOCK if is_default => (size - 1) / shares + 1,
            mpi::DISTRIBUTE_BLOCK if argument * shares >= size => argument,
            mpi::DISTRIBUTE_CYCLIC if is_default => 1,
            mpi::DISTRIBUTE_CYCLIC if argument > 0 => argument,
            _ => {
                return Err(Error::new(
                    mpi::ERR_ARG,
                    format!(
                        "distribution {distribution} with argument {argument} cannot spread {size} over {shares}"
                    ),
                ));
            }
        };
        cuts.push(Cut {
            size,
            start: coordinate.saturating_mul(length),
            length,
            step: shares.saturating_mul(length),
        });
    }
    ensure!(ranks == 1, ERR_ARG, "array_of_psizes: their product is not the number of ranks");
    array_part(r, draft, cuts, order, old, out)
}
