//! Carries an MPI call from the guest to the engine, and does what the engine asks until it returns.

use super::suspend::switch;
use super::{Guest, Halt, Mode, memory_of, services};
use crate::outcome::Position;
use crate::scheduler::Claimed;
use wasmpi_engine::{MAX_ARGUMENTS, Step, describe_call};
use wasmtime::{Caller, Result};

pub type Arguments = [i64; MAX_ARGUMENTS];

#[cold]
fn stopped(function: usize, arguments: &Arguments, is_waiting: bool) -> wasmtime::Error {
    let call = describe_call(function, arguments);
    Halt::Stopped(if is_waiting { Position::Waiting { call } } else { Position::Calling { call } })
        .into()
}

impl Guest {
    /// Takes a step in the engine. A rank with its own thread also does its waiting here.
    /// [`Step::Wait`] comes back only to a fiber, or if the job stops.
    #[inline]
    fn step(&self, take: impl FnOnce(&mut Claimed<'_>) -> Step) -> Step {
        let mut claimed = self.shared.scheduler.station_of(self.rank).claim();
        let mut step = take(&mut claimed);
        while matches!(step, Step::Wait) && self.mode == Mode::Threads {
            let Some(again) = self.shared.block(self.rank, Some(claimed)) else { break };
            claimed = again;
            step = claimed.shard.resume(self.rank);
        }
        step
    }
}

#[inline]
pub fn begin(
    caller: &mut Caller<'_, Guest>,
    function: usize,
    arguments: &Arguments,
) -> Result<Step> {
    memory_of(caller)?;
    let guest = caller.data();
    if guest.shared.scheduler.is_stopping() {
        return Err(stopped(function, arguments, false));
    }
    Ok(guest.step(|claimed| claimed.shard.start(guest.rank, function, arguments)))
}

pub async fn follow(
    caller: &mut Caller<'_, Guest>,
    function: usize,
    arguments: &Arguments,
    mut step: Step,
) -> Result<i64> {
    let rank = caller.data().rank;
    loop {
        step = match step {
            Step::Return(value) => return Ok(value),
            Step::Yield(value) => {
                caller.data_mut().give_way().await;
                return if caller.data().shared.scheduler.is_stopping() {
                    Err(stopped(function, arguments, false))
                } else {
                    Ok(value)
                };
            }
            Step::Wait => {
                if caller.data().mode == Mode::Fibers {
                    switch().await;
                }
                if caller.data().shared.scheduler.is_stopping() {
                    return Err(stopped(function, arguments, true));
                }
                caller.data().step(|claimed| claimed.shard.resume(rank))
            }
            Step::Ask(service) => {
                let answer = Box::pin(services::serve(caller, *service)).await?;
                memory_of(caller)?;
                caller.data().step(|claimed| claimed.shard.answer(rank, answer))
            }
            Step::Fail(failure) => return Err(Halt::from(*failure).into()),
        };
    }
}

/// A whole call that cannot suspend a fiber, or any call of a rank with its own thread.
#[inline(never)]
pub fn plain(
    caller: &mut Caller<'_, Guest>,
    function: usize,
    arguments: &Arguments,
) -> Result<i64> {
    match begin(caller, function, arguments)? {
        Step::Return(value) => Ok(value),
        step => super::run_now(follow(caller, function, arguments, step)),
    }
}

#[inline]
pub async fn suspending(
    mut caller: Caller<'_, Guest>,
    function: usize,
    arguments: Arguments,
) -> Result<i64> {
    let step = begin(&mut caller, function, &arguments)?;
    follow(&mut caller, function, &arguments, step).await
}
