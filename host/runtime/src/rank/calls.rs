//! Carries an MPI call from the guest to the engine, and does what the engine asks until it returns.

use super::suspend::switch;
use super::{Guest, Halt, Mode, memory_of, services};
use crate::outcome::Position;
use crate::scheduler::Claimed;
use std::borrow::Borrow;
use std::cell::Cell;
use std::future::poll_fn;
use std::task::Poll;
use wasmpi_engine::{Callee, MAX_ARGUMENTS, Service, Step, describe_call};
use wasmtime::{Caller, Result};

pub type Arguments = [i64; MAX_ARGUMENTS];

#[cold]
pub(super) fn stopped_calling(function: usize, arguments: &Arguments) -> wasmtime::Error {
    Halt::Stopped(Position::Calling { call: describe_call(function, arguments) }).into()
}

#[cold]
fn stopped_waiting(guest: &Guest) -> wasmtime::Error {
    let call = guest.station.claim().shard.current_call(guest.rank);
    let waiting = |(function, arguments): (usize, Arguments)| Position::Waiting {
        call: describe_call(function, &arguments),
    };
    Halt::Stopped(call.map_or(Position::Computing, waiting)).into()
}

/// The rank's memory as last published.
#[derive(Default)]
pub struct Lent {
    pub address: usize,
    pub bytes: usize,
}

impl Guest {
    /// Takes a step in the engine. A rank with its own thread also does its waiting here.
    /// [`Step::Wait`] comes back only to a fiber, or if the job stops.
    #[inline(always)]
    fn step(&self, take: impl FnOnce(&mut Claimed<'_>) -> Step) -> Step {
        let mut claimed = self.station.claim();
        let step = take(&mut claimed);
        match step {
            Step::Return(value) => {
                claimed.leave();
                Step::Return(value)
            }
            Step::Wait if self.mode == Mode::Threads => self.wait(claimed),
            Step::Wait if !claimed.has_runnable() && !self.is_simulated() => self.linger(claimed),
            step => step,
        }
    }

    /// The memory must have been published.
    #[inline(always)]
    fn lent(&self) -> &[Cell<u32>] {
        let start = std::ptr::with_exposed_provenance::<Cell<u32>>(self.lent.address);
        // SAFETY: this is the rank's own memory, which is aligned to a page and cannot shrink. Cells
        // allow for the engine reaching the same bytes through its host.
        unsafe { std::slice::from_raw_parts(start, self.lent.bytes / 4) }
    }

    #[inline(never)]
    fn linger(&self, mut claimed: Claimed<'_>) -> Step {
        while !claimed.has_runnable()
            && !self.shared.scheduler.is_stopping()
            && claimed.linger(self.rank)
        {
            match claimed.shard.resume_lending(self.rank, self.lent()) {
                Step::Wait => {}
                step => return step,
            }
        }
        Step::Wait
    }

    #[inline(never)]
    fn wait<'a>(&'a self, mut claimed: Claimed<'a>) -> Step {
        loop {
            if !claimed.spin_until_woken() {
                match self.shared.scheduler.next_rank(&self.station, Some(claimed)) {
                    Some((_, again)) => claimed = again,
                    None => return Step::Wait,
                }
            }
            match claimed.shard.resume_lending(self.rank, self.lent()) {
                Step::Wait => {}
                step => return step,
            }
        }
    }
}

#[inline(always)]
fn begin_here<A: Borrow<Arguments>>(
    caller: &mut Caller<'_, Guest>,
    callee: impl Callee,
    arguments: impl Fn() -> A + Copy,
) -> Result<Step> {
    if caller.data().is_memory_stale {
        memory_of(caller)?;
    }
    let guest = caller.data();
    match guest.step(
        #[inline(always)]
        |claimed| claimed.shard.start_lending(guest.rank, guest.lent(), callee, arguments),
    ) {
        Step::Yield(_) if guest.shared.scheduler.is_stopping() => {
            Err(stopped_calling(callee.function(), arguments().borrow()))
        }
        step => Ok(step),
    }
}

#[inline(never)]
pub(super) fn begin(
    caller: &mut Caller<'_, Guest>,
    function: usize,
    arguments: &Arguments,
) -> Result<Step> {
    begin_here(caller, function, || arguments)
}

/// A short cut is compiled into its import. All other functions share one copy of the code.
#[inline(always)]
fn begin_quickly<C: Callee>(
    caller: &mut Caller<'_, Guest>,
    callee: C,
    arguments: impl Fn() -> Arguments + Copy,
) -> Result<Step> {
    if const { C::ARITY.is_some() } {
        begin_here(caller, callee, arguments)
    } else {
        begin(caller, callee.function(), &arguments())
    }
}

pub(super) async fn follow(caller: &mut Caller<'_, Guest>, mut step: Step) -> Result<i64> {
    loop {
        let guest = caller.data();
        step = match step {
            Step::Return(value) => return Ok(value),
            Step::Yield(value) => {
                caller.data_mut().give_way().await;
                return Ok(value);
            }
            Step::Wait => {
                if guest.mode == Mode::Fibers {
                    switch().await;
                }
                let guest = caller.data();
                if guest.shared.scheduler.is_stopping() {
                    return Err(stopped_waiting(guest));
                }
                let memory = if guest.is_simulated() { &[] } else { guest.lent() };
                guest.step(|claimed| claimed.shard.resume_lending(guest.rank, memory))
            }
            Step::Ask(service) => Box::pin(serve(caller, service)).await?,
            Step::Fail(failure) => return Err(Halt::from(*failure).into()),
        };
    }
}

async fn serve(caller: &mut Caller<'_, Guest>, service: Box<Service>) -> Result<Step> {
    let answer = services::serve(caller, *service).await?;
    memory_of(caller)?;
    let guest = caller.data();
    Ok(guest.step(|claimed| claimed.shard.answer(guest.rank, answer)))
}

/// A whole call that cannot suspend a fiber, or any call of a rank with its own thread.
#[inline(always)]
pub fn plain(
    caller: &mut Caller<'_, Guest>,
    callee: impl Callee,
    arguments: impl Fn() -> Arguments + Copy,
) -> Result<i64> {
    match begin_quickly(caller, callee, arguments)? {
        Step::Return(value) => Ok(value),
        step => follow_now(caller, step),
    }
}

#[inline(never)]
fn follow_now(caller: &mut Caller<'_, Guest>, step: Step) -> Result<i64> {
    super::run_now(follow(caller, step))
}

/// Begins a fiber's call at once, so that the future, which wasmtime wants boxed, stays small.
#[inline(always)]
pub fn suspending<'a, T: Send + 'a>(
    mut caller: Caller<'a, Guest>,
    callee: impl Callee,
    arguments: impl Fn() -> Arguments + Copy,
    mut convert: impl FnMut(i64) -> T + Send + 'a,
) -> Box<dyn Future<Output = Result<T>> + Send + 'a> {
    match begin_quickly(&mut caller, callee, arguments) {
        // This future holds nothing, so its box takes no allocation.
        Ok(Step::Return(0)) => Box::new(poll_fn(move |_| Poll::Ready(Ok(convert(0))))),
        step => Box::new(async move { follow(&mut caller, step?).await.map(convert) }),
    }
}
