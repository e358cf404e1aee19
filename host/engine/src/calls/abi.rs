//! Questions about the ABI, and what a Fortran layer tells about itself.

use super::info::hand_out;
use super::prelude::*;

pub fn abi_get_version(r: &mut Rank, major: Out, minor: Out) -> Result {
    major.set(r, mpi::ABI_VERSION);
    minor.set(r, mpi::ABI_SUBVERSION);
    Ok(())
}

pub fn abi_get_info(r: &mut Rank, info: Out) -> Result {
    let sizes = [("mpi_aint_size", "4"), ("mpi_count_size", "8"), ("mpi_offset_size", "8")];
    hand_out(r, Info::of(&r.state.budget, sizes)?, info)
}

pub fn abi_set_fortran_info(r: &mut Rank, Hints(info): Hints) -> Result {
    ensure!(r.rare.fortran_info.is_none(), ERR_ABI, "the Fortran information was already set");
    r.rare.fortran_info = Some(info);
    Ok(())
}

pub fn abi_get_fortran_info(r: &mut Rank, info: Out) -> Result {
    let Some(known) = &r.rare.fortran_info else {
        info.set(r, mpi::INFO_NULL);
        return Ok(());
    };
    hand_out(r, Info::of(&r.state.budget, known.pairs())?, info)
}

fn logical(r: &Rank, size: Arg, value: Arg) -> Result<Buffer> {
    size.require(
        matches!(size.value, 1 | 2 | 4 | 8 | 16),
        mpi::ERR_ARG,
        "no LOGICAL has that size",
    )?;
    Ok(Buffer {
        rank: r.id,
        address: value.bytes(r, size.value as u64, mpi::ERR_ARG)?,
        bytes: size.value as u32,
        layout: None,
    })
}

pub fn abi_set_fortran_booleans(r: &mut Rank, size: Arg, truth: Arg, falsehood: Arg) -> Result {
    let values = [logical(r, size, truth)?, logical(r, size, falsehood)?]
        .map(|value| value.to_vec(r.host()));
    ensure!(
        !r.rare.fortran_booleans.contains_key(&(size.value as i32)),
        ERR_ABI,
        "those values were already set"
    );
    r.rare.fortran_booleans.insert(size.value as i32, values);
    Ok(())
}

pub fn abi_get_fortran_booleans(
    r: &mut Rank,
    size: Arg,
    truth: Arg,
    falsehood: Arg,
    is_set: Out,
) -> Result {
    let places = [logical(r, size, truth)?, logical(r, size, falsehood)?];
    let values = r.rare.fortran_booleans.get(&(size.value as i32)).cloned();
    is_set.set(r, values.is_some());
    places
        .iter()
        .zip(values.into_iter().flatten())
        .for_each(|(place, value)| place.write(r.host(), 0, &value));
    Ok(())
}
