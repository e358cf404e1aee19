//! Sessions, and the two process sets that every job has.

use super::info::hand_out;
use super::prelude::*;
use crate::objects::{Errhandler, Session};

const PROCESS_SETS: [&str; 2] = ["mpi://WORLD", "mpi://SELF"];

pub fn session_init(r: &mut Rank, _: Hints, errhandler: Errhandler, session: Out) -> Result {
    let handler = Handler::new(mpi::SESSION_NULL, errhandler.suited_to(Handle::Session)?);
    handler.object.set(r.rare.sessions.insert(Rc::new(Session { handler: handler.clone() }))?);
    session.set(r, handler.object.get());
    Ok(())
}

pub fn session_finalize(r: &mut Rank, session: Arg) -> Result {
    let (slot, session) = session.slot(r)?;
    r.rare
        .sessions
        .remove(session.value as i32)
        .ok_or_else(|| session.unknown_handle(Handle::Session))?;
    r.rare.pools.remove(&(session.value as i32));
    slot.set(r, mpi::SESSION_NULL);
    Ok(())
}

pub fn session_get_info(r: &mut Rank, _: Rc<Session>, info: Out) -> Result {
    let hints =
        [("thread_level", "MPI_THREAD_SERIALIZED"), ("mpi_memory_alloc_kinds", "mpi,system")];
    hand_out(r, Info::of(&r.state.budget, hints)?, info)
}

pub fn session_get_num_psets(r: &mut Rank, _: Rc<Session>, _: Hints, count: Out) -> Result {
    count.set(r, PROCESS_SETS.len() as i32);
    Ok(())
}

pub fn session_get_nth_pset(
    r: &mut Rank,
    _: Rc<Session>,
    _: Hints,
    n: Arg,
    length: Out,
    name: Arg,
) -> Result {
    let text = PROCESS_SETS[n.below(PROCESS_SETS.len(), mpi::ERR_ARG)?];
    name.set_string(r, text.as_bytes(), length.get(r) as i32)?;
    length.set(r, text.len() as i32 + 1);
    Ok(())
}

fn process_set(r: &Rank, name: Arg) -> Result<Group> {
    let text = name.string(r, mpi::MAX_PSET_NAME_LEN, mpi::ERR_ARG)?;
    let mut sets = PROCESS_SETS.iter().zip([&r.world, &r.rare.own]);
    let found = sets
        .find(|(name, _)| name.as_bytes().eq_ignore_ascii_case(&text))
        .map(|(_, comm)| comm.group.clone());
    found.ok_or_else(|| {
        name.invalid_pointer(
            mpi::ERR_ARG,
            format_args!("{:?} is no process set", String::from_utf8_lossy(&text)),
        )
    })
}

pub fn session_get_pset_info(r: &mut Rank, _: Rc<Session>, name: Arg, info: Out) -> Result {
    let size = process_set(r, name)?.size().to_string();
    hand_out(r, Info::of(&r.state.budget, [("mpi_size", size)])?, info)
}

pub fn group_from_session_pset(r: &mut Rank, session: AnyObject, name: Arg, group: Out) -> Result {
    super::group::hand_out(r, process_set(r, name)?.in_session(session.handle), group)
}
