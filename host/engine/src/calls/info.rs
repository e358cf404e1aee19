//! Info objects, and the hints that communicators, windows and files keep.

use super::prelude::*;

pub fn hand_out(r: &mut Rank, info: Info, out: Out) -> Result {
    let handle = r.rare.infos.insert(info)?;
    out.set(r, handle);
    Ok(())
}

fn key_of(r: &Rank, key: Arg) -> Result<Vec<u8>> {
    let text = key.string(r, mpi::MAX_INFO_KEY, mpi::ERR_INFO_KEY)?;
    if text.is_empty() {
        Err(key.invalid_pointer(mpi::ERR_INFO_KEY, "the key is empty"))
    } else {
        Ok(text)
    }
}

/// The key's value, with `flag` set to whether it has one.
fn value_of(r: &mut Rank, info: Arg, key: Arg, flag: Out) -> Result<Option<Vec<u8>>> {
    let value = info.info(r)?.get(&key_of(r, key)?).map(<[u8]>::to_vec);
    flag.set(r, value.is_some());
    Ok(value)
}

fn changeable<'a>(r: &'a mut Rank, info: Arg) -> Result<&'a mut Info> {
    r.rare.infos.get_mut(info.value as i32).ok_or_else(|| info.not_freeable(Handle::Info))
}

pub fn info_create(r: &mut Rank, info: Out) -> Result {
    hand_out(r, Info::default(), info)
}

pub fn info_create_env(r: &mut Rank, _: Arg, argv: Arg, info: Out) -> Result {
    info_dup(r, argv.with(mpi::INFO_ENV), info)
}

pub fn info_dup(r: &mut Rank, info: Arg, copy: Out) -> Result {
    hand_out(r, Info::of(&r.state.budget, info.info(r)?.pairs())?, copy)
}

pub fn info_free(r: &mut Rank, info: Arg) -> Result {
    let (slot, info) = info.slot(r)?;
    r.rare.infos.remove(info.value as i32).ok_or_else(|| info.not_freeable(Handle::Info))?;
    slot.set(r, mpi::INFO_NULL);
    Ok(())
}

pub fn info_set(r: &mut Rank, info: Arg, key: Arg, value: Arg) -> Result {
    let (key, value, budget) =
        (key_of(r, key)?, value.string(r, mpi::MAX_INFO_VAL, mpi::ERR_INFO_VALUE)?, r.budget());
    changeable(r, info)?.set(&budget, &key, &value)
}

pub fn info_delete(r: &mut Rank, info: Arg, key: Arg) -> Result {
    let key = key_of(r, key)?;
    ensure!(
        changeable(r, info)?.delete(&key),
        ERR_INFO_NOKEY,
        "the key {:?} is not set",
        String::from_utf8_lossy(&key)
    );
    Ok(())
}

pub fn info_get(r: &mut Rank, info: Arg, key: Arg, length: Arg, value: Arg, flag: Out) -> Result {
    let room = (length.not_negative(mpi::ERR_ARG)? as i32).saturating_add(1);
    value_of(r, info, key, flag)?.map_or(Ok(()), |text| value.set_string(r, &text, room).map(drop))
}

pub fn info_get_string(
    r: &mut Rank,
    info: Arg,
    key: Arg,
    length: Arg,
    value: Arg,
    flag: Out,
) -> Result {
    let (slot, room) = length.slot(r)?;
    room.not_negative(mpi::ERR_ARG)?;
    if let Some(text) = value_of(r, info, key, flag)? {
        value.set_string(r, &text, room.value as i32)?;
        slot.set(r, text.len() as i32 + 1);
    }
    Ok(())
}

pub fn info_get_valuelen(r: &mut Rank, info: Arg, key: Arg, length: Out, flag: Out) -> Result {
    value_of(r, info, key, flag)?.inspect(|text| length.set(r, text.len() as i32));
    Ok(())
}

pub fn info_get_nkeys(r: &mut Rank, info: Arg, count: Out) -> Result {
    let keys = info.info(r)?.pairs().len();
    count.set(r, keys as i32);
    Ok(())
}

pub fn info_get_nthkey(r: &mut Rank, info: Arg, n: Arg, key: Arg) -> Result {
    let info = info.info(r)?;
    let text =
        info.pairs().nth(n.below(info.pairs().len(), mpi::ERR_ARG)?).map(|(key, _)| key.to_vec());
    key.set_string(r, &text.unwrap_or_default(), mpi::MAX_INFO_KEY).map(drop)
}

/// The hints that the standard defines for each kind of object, with their defaults. None of
/// them changes what wasmpi does, but a program can read back what it asked for.
pub const COMM_HINTS: &[(&str, &str)] = &[
    ("mpi_assert_no_any_tag", "false"),
    ("mpi_assert_no_any_source", "false"),
    ("mpi_assert_exact_length", "false"),
    ("mpi_assert_allow_overtaking", "false"),
    ("mpi_assert_strict_persistent_collective_ordering", "false"),
];
pub const WINDOW_HINTS: &[(&str, &str)] = &[
    ("no_locks", "false"),
    ("accumulate_ordering", "rar,raw,war,waw"),
    ("accumulate_ops", "same_op_no_op"),
    ("mpi_accumulate_granularity", "0"),
    ("same_size", "false"),
    ("same_disp_unit", "false"),
    ("alloc_shared_noncontig", "false"),
];

pub fn set_hints(r: &Rank, comm: &Comm, known: &[(&str, &str)], Hints(given): &Hints) -> Result {
    let mut chosen =
        known.iter().filter_map(|(key, _)| Some((key.as_bytes(), given.get(key.as_bytes())?)));
    chosen.try_for_each(|(key, value)| comm.hints.borrow_mut().set(&r.state.budget, key, value))
}

pub fn get_hints(r: &mut Rank, comm: &Comm, known: &[(&str, &str)], out: Out) -> Result {
    let hints = comm.hints.borrow();
    let known = known.iter().chain(&[("mpi_memory_alloc_kinds", "mpi,system")]);
    let in_use =
        known.map(|(key, default)| (key, hints.get(key.as_bytes()).unwrap_or(default.as_bytes())));
    hand_out(r, Info::of(&r.state.budget, in_use)?, out)
}

pub fn comm_set_info(r: &mut Rank, comm: Rc<Comm>, hints: Hints) -> Result {
    set_hints(r, &comm, COMM_HINTS, &hints)
}

pub fn comm_get_info(r: &mut Rank, comm: Rc<Comm>, info: Out) -> Result {
    get_hints(r, &comm, COMM_HINTS, info)
}
