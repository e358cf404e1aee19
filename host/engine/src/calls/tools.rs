//! The tool interface, which has no variables, categories or events to offer.
//! Its functions return their codes without calling an error handler.

use super::prelude::*;

/// Sessions hold nothing, so one handle serves for all.
const SESSION: i32 = 0x7001;

fn answer(r: &mut Rank, act: impl FnOnce(&mut Rank) -> Result<i32>) -> Result<i32> {
    Ok(if r.rare.tool_sessions == 0 {
        mpi::T_ERR_NOT_INITIALIZED
    } else {
        act(r).unwrap_or(mpi::T_ERR_INVALID)
    })
}

fn store(r: &mut Rank, out: Arg, value: i32) -> Result<i32> {
    answer(r, |r| out.set_array(r, [value].into_iter()).map(|()| mpi::SUCCESS))
}

/// Only a profiler that wraps it gives this a meaning.
pub fn pcontrol(_: &mut Rank, _: Arg, _: Arg) -> Result {
    Ok(())
}

pub fn t_init_thread(r: &mut Rank, required: i32, provided: Arg) -> Result<i32> {
    r.rare.tool_sessions += 1;
    let code = store(r, provided, super::environment::thread_level(required))?;
    r.rare.tool_sessions -= u64::from(code != mpi::SUCCESS);
    Ok(code)
}

pub fn t_finalize(r: &mut Rank) -> Result<i32> {
    let code = answer(r, |_| Ok(mpi::SUCCESS));
    r.rare.tool_sessions = r.rare.tool_sessions.saturating_sub(1);
    code
}

pub fn none(r: &mut Rank, count: Arg) -> Result<i32> {
    store(r, count, 0)
}

pub fn unknown_name(r: &mut Rank, _: Arg) -> Result<i32> {
    answer(r, |_| Ok(mpi::T_ERR_INVALID_NAME))
}

pub fn unknown_index(r: &mut Rank, _: Arg) -> Result<i32> {
    answer(r, |_| Ok(mpi::T_ERR_INVALID_INDEX))
}

pub fn unknown_handle(r: &mut Rank, _: Arg) -> Result<i32> {
    answer(r, |_| Ok(mpi::T_ERR_INVALID_HANDLE))
}

fn with_session(r: &mut Rank, session: Arg, code: i32) -> Result<i32> {
    answer(r, |_| Ok(if session.is(SESSION) { code } else { mpi::T_ERR_INVALID_SESSION }))
}

pub fn in_session(r: &mut Rank, session: Arg) -> Result<i32> {
    with_session(r, session, mpi::T_ERR_INVALID_HANDLE)
}

pub fn t_pvar_session_create(r: &mut Rank, session: Arg) -> Result<i32> {
    store(r, session, SESSION)
}

pub fn t_pvar_session_free(r: &mut Rank, session: Arg) -> Result<i32> {
    answer(r, |r| match session.slot(r)? {
        (_, handle) if handle.is(SESSION) => store(r, session, mpi::T_PVAR_SESSION_NULL),
        _ => Ok(mpi::T_ERR_INVALID_SESSION),
    })
}

pub fn t_pvar_handle_alloc(
    r: &mut Rank,
    session: Arg,
    _: Arg,
    _: Arg,
    _: Arg,
    _: Arg,
) -> Result<i32> {
    with_session(r, session, mpi::T_ERR_INVALID_INDEX)
}

pub fn t_pvar_start(r: &mut Rank, session: Arg, handle: Arg) -> Result<i32> {
    with_session(
        r,
        session,
        if handle.is(mpi::T_PVAR_ALL_HANDLES) { mpi::SUCCESS } else { mpi::T_ERR_INVALID_HANDLE },
    )
}

pub use {t_pvar_start as t_pvar_reset, t_pvar_start as t_pvar_stop};
