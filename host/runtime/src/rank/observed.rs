//! A rank whose module was rewritten: its calls have sites, and in a simulation it keeps time.

use super::calls::{Arguments, begin, follow, stopped_calling};
use super::suspend::switch;
use super::{Guest, Halt, memory_of};

use std::time::Duration;
use wasmpi_engine::Shard;
use wasmpi_insight::{Hit, Simulation};
use wasmpi_instrument::{INITIAL_FUEL, export};
use wasmtime::{AsContextMut, Caller, Func, Global, Instance, Ref, Result, Store, Val, format_err};

/// What the rewriting has added to the instance.
#[derive(Clone, Copy)]
pub struct Probe {
    site: Global,
    fuel: Global,
    hit: [Global; 3],
    /// The fuel when it was last filled.
    filled: i64,
}

fn word(global: Global, store: impl AsContextMut) -> u32 {
    global.get(store).unwrap_i32() as u32
}

impl Guest {
    pub fn is_simulated(&self) -> bool {
        self.shared.observation.is_simulated()
    }

    /// `None` in a job that runs in real time.
    pub fn simulate<T>(&self, act: impl FnOnce(&mut Simulation, &mut Shard) -> T) -> Option<T> {
        let local = &mut *self.is_simulated().then(|| self.station.claim())?;
        Some(act(local.insight.simulation.as_mut()?, &mut local.shard))
    }

    /// Since the job's start.
    pub fn elapsed(&self) -> Duration {
        self.simulate(|simulation, _| simulation.elapsed(self.rank))
            .unwrap_or_else(|| self.shared.clock.elapsed())
    }

    /// In a simulation, lets all that is due earlier happen.
    pub async fn await_turn(&mut self) -> Result<()> {
        if self.simulate(|simulation, shard| simulation.must_wait(shard, self.rank)) == Some(true) {
            switch().await;
        }
        self.check_stop()
    }
}

/// Comes after the memory is published.
pub fn attach(store: &mut Store<Guest>, instance: Instance) -> Result<()> {
    let Some(null_bytes) = store.data().image.null_bytes() else {
        return Ok(());
    };
    let mut global = |name| {
        instance.get_global(&mut *store, name).ok_or_else(|| format_err!("no export {name}"))
    };
    let hit = [global(export::HIT)?, global(export::HIT_ADDRESS)?, global(export::HIT_CALLER)?];
    let probe = Probe {
        site: global(export::SITE)?,
        fuel: global(export::FUEL)?,
        hit,
        filled: INITIAL_FUEL,
    };
    store.data_mut().probe = Some(probe);
    if let Some(table) =
        instance.get_table(&mut *store, export::TICK).filter(|_| store.data().is_simulated())
    {
        let tick = Func::wrap_async(&mut *store, |mut caller: Caller<'_, Guest>, ()| {
            Box::new(async move { catch_up(&mut caller).await })
        });
        table.set(&mut *store, 0, Ref::Func(Some(tick)))?;
    }
    let guest = store.data();
    guest.simulate(|simulation, _| simulation.guard_null(guest.rank, null_bytes));
    account(store)
}

/// Tells a simulation what the rank has done since it last came to the host.
pub fn account(mut store: impl AsContextMut<Data = Guest>) -> Result<()> {
    let mut store = store.as_context_mut();
    let Some(probe) = store.data().probe.filter(|_| store.data().is_simulated()) else {
        return Ok(());
    };
    let instructions = probe.filled.saturating_sub(probe.fuel.get(&mut store).unwrap_i64()) as u64;
    let filled = Simulation::QUANTUM as i64;
    probe.fuel.set(&mut store, Val::I64(filled))?;
    store.data_mut().probe = Some(Probe { filled, ..probe });
    let hit = (word(probe.hit[0], &mut store) != 0)
        .then(|| probe.hit.map(|global| word(global, &mut store)));
    if hit.is_some() {
        probe.hit[0].set(&mut store, Val::I32(0))?;
    }
    let guest = store.data();
    guest.simulate(|simulation, _| {
        simulation.spend(guest.rank, instructions);
        hit.inspect(|&words| simulation.hit(guest.rank, Hit::from_globals(words)));
    });
    Ok(())
}

/// In a simulation, brings the rank's clock up to date, and the rest of the job up to that.
pub async fn catch_up(caller: &mut Caller<'_, Guest>) -> Result<()> {
    account(&mut *caller)?;
    caller.data_mut().await_turn().await
}

pub async fn call(
    caller: &mut Caller<'_, Guest>,
    function: usize,
    arguments: Arguments,
) -> Result<i64> {
    memory_of(caller)?;
    let site = caller.data().probe.map_or(0, |probe| word(probe.site, &mut *caller));
    if caller.data().is_simulated() {
        simulated_call(caller, site, function, &arguments).await
    } else {
        traced_call(caller, site, function, &arguments).await
    }
}

async fn simulated_call(
    caller: &mut Caller<'_, Guest>,
    site: u32,
    function: usize,
    arguments: &Arguments,
) -> Result<i64> {
    account(&mut *caller)?;
    let (rank, guest) = (caller.data().rank, caller.data_mut());
    guest.simulate(|simulation, _| simulation.prepare(rank, function));
    guest.await_turn().await.map_err(|_| stopped_calling(function, arguments))?;
    let step = guest
        .simulate(|simulation, shard| simulation.start(shard, rank, site, function, arguments));
    let result = follow(caller, step.expect("the job is simulated")).await;
    let value = result.as_ref().copied().map_err(|error| match error.downcast_ref() {
        Some(Halt::Failed(fault)) => Some(fault),
        _ => None,
    });
    caller.data().simulate(|simulation, shard| simulation.returned(shard, rank, value));
    result
}

async fn traced_call(
    caller: &mut Caller<'_, Guest>,
    site: u32,
    function: usize,
    arguments: &Arguments,
) -> Result<i64> {
    let guest = caller.data_mut();
    let (began, is_nested) =
        (guest.elapsed().as_nanos() as u64, std::mem::replace(&mut guest.is_in_call, true));
    let step = begin(caller, function, arguments)?;
    let result = follow(caller, step).await;
    let guest = caller.data_mut();
    guest.is_in_call = is_nested;
    let span = began..guest.elapsed().as_nanos() as u64;
    guest
        .station
        .claim()
        .insight
        .tracer
        .as_ref()
        .inspect(|tracer| tracer.call(guest.rank, function, site, span, is_nested));
    result
}
