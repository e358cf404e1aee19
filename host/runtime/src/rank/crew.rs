//! All ranks of a job, and the loops of the threads that run them.

use super::ending::ending;
use super::{Guest, Mode, observed, publish_memory};
use crate::Error;
use crate::code::Image;
use crate::job::Part;
use crate::scheduler::{CLAIMS_PER_BIAS, Claimed, Local, Station};
use crate::shared::{Event, Shared};
use parking_lot::Mutex;
use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Wake, Waker};
use std::time::Instant;
use wasmpi_insight::Next;
use wasmpi_sync::Role;
use wasmtime::{InstancePre, Store, UpdateDeadline};

type Graveyard = Arc<Mutex<Vec<Store<Guest>>>>;

/// Only threads that hold the crew touch guest memory, and no store goes before the crew does.
pub struct Crew {
    pub shared: Arc<Shared>,
    /// Those on this machine.
    ranks: Box<[Slot]>,
    first_rank: u32,
    graveyard: Graveyard,
}

#[repr(align(64))]
struct Slot {
    /// Claimed while the rank runs. A thread that finds it so is only waiting for it to switch out.
    life: Role<Option<Pin<Box<dyn Future<Output = ()> + Send>>>>,
    part: Arc<Linked>,
    started: OnceLock<Instant>,
    waker: Waker,
}

/// wasmtime suspends a fiber by itself while it collects exceptions, and asks to be polled again.
struct Requeue(Arc<Shared>, u32);

impl Wake for Requeue {
    fn wake(self: Arc<Self>) {
        let Self(shared, rank) = &*self;
        let mut claimed = shared.scheduler.station_of(*rank).claim();
        match &mut claimed.insight.simulation {
            Some(simulation) => simulation.requeue(*rank),
            None => claimed.make_runnable(*rank),
        }
    }
}

struct Linked {
    image: Image,
    module: InstancePre<Guest>,
    arguments: Arc<[String]>,
    mode: Mode,
}

/// Buries the store however its rank ends, since other workers may still be copying.
struct Buried(Option<Store<Guest>>, Graveyard);

impl Drop for Buried {
    fn drop(&mut self) {
        self.1.lock().extend(self.0.take());
    }
}

impl Crew {
    pub fn new(parts: &[Part], shared: &Arc<Shared>) -> Result<Self, Error> {
        let mode = if shared.scheduler.is_dedicated() { Mode::Threads } else { Mode::Fibers };
        let (own, mut ranks, mut end) = (shared.scheduler.ranks(), Vec::new(), 0);
        for part in parts {
            let (image, module) = part.program.prepare(shared.observation.level(), mode)?;
            let linked =
                Arc::new(Linked { image, module, arguments: part.arguments.clone().into(), mode });
            let first = own.start.max(end);
            end += part.ranks;
            ranks.extend((first..own.end.min(end)).map(|rank| Slot {
                life: Role::biased_after(CLAIMS_PER_BIAS, None),
                part: linked.clone(),
                started: OnceLock::new(),
                waker: Arc::new(Requeue(shared.clone(), rank)).into(),
            }));
        }
        Ok(Self {
            shared: shared.clone(),
            ranks: ranks.into(),
            first_rank: own.start,
            graveyard: Graveyard::default(),
        })
    }

    #[inline]
    fn slot(&self, rank: u32) -> &Slot {
        &self.ranks[(rank - self.first_rank) as usize]
    }

    pub fn has_started(&self, rank: u32) -> bool {
        self.slot(rank).started.get().is_some()
    }

    pub fn seconds_of(&self, rank: u32) -> f64 {
        self.slot(rank).started.get().map_or(0.0, |started| started.elapsed().as_secs_f64())
    }

    /// Runs a rank until it waits or ends.
    #[inline]
    fn run(&self, rank: u32, claimed: Claimed<'_>) {
        let has_more = claimed.has_runnable();
        drop(claimed);
        let slot = self.slot(rank);
        let mut life = slot.life.claim();
        if life.is_none() && slot.started.set(Instant::now()).is_ok() {
            *life = Some(Box::pin(live(
                rank,
                self.shared.clone(),
                slot.part.clone(),
                self.graveyard.clone(),
            )));
        }
        if has_more {
            self.shared.scheduler.offer_work(rank);
        }
        life.take_if(|life| life.as_mut().poll(&mut Context::from_waker(&slot.waker)).is_ready());
    }

    /// The life of a station's own worker.
    pub fn work(&self, station: usize) {
        let scheduler = &self.shared.scheduler;
        let home = &scheduler.stations()[station];
        home.adopt();
        home.ranks.clone().for_each(|rank| self.slot(rank).life.adopt());
        if self.shared.observation.is_simulated() {
            self.simulate(home);
        }
        while let Some((rank, claimed)) = scheduler.next_rank(home, None) {
            self.run(rank, claimed);
        }
        // Each suspended rank now finds the job stopping, and unwinds to say where it was. Any
        // thread may have to do that, as a station's own can be held by a rank that spins.
        let (before, from_home) =
            self.ranks.split_at((home.ranks.start - self.first_rank) as usize);
        for mut life in from_home.iter().chain(before).filter_map(|slot| slot.life.try_claim()) {
            life.take_if(|life| {
                life.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready()
            });
        }
    }

    /// Runs the ranks in the order that the simulation chooses, and stops the job when that ends.
    fn simulate(&self, station: &Station) {
        while !self.shared.scheduler.is_stopping() {
            let mut claimed = station.claim();
            let Local { insight, shard, .. } = &mut *claimed;
            let Some(next) = insight.simulation.as_mut().map(|simulation| simulation.next(shard))
            else {
                return;
            };
            if let Next::Run(rank) = next {
                self.run(rank, claimed);
                continue;
            }
            insight.end = Some(next);
            next.cause().into_iter().for_each(|cause| self.shared.tell(Event::Stop(cause)));
            self.shared.scheduler.stop();
        }
    }

    /// Runs a station's other ranks for as long as its worker is held by one.
    pub fn relieve(&self, station: usize) {
        let scheduler = &self.shared.scheduler;
        let (station, mut expected_turns) = (&scheduler.stations()[station], None);
        while !scheduler.is_stopping()
            && expected_turns.is_none_or(|turns| turns == station.turns())
        {
            let mut claimed = station.claim();
            claimed.progress();
            let Some(rank) = claimed.next_runnable() else { return };
            expected_turns = Some(station.turns());
            self.run(rank, claimed);
        }
    }
}

async fn live(rank: u32, shared: Arc<Shared>, part: Arc<Linked>, graveyard: Graveyard) {
    let (started, guest) = (
        Instant::now(),
        Guest::new(rank, shared.clone(), part.arguments.clone(), part.image.clone(), part.mode),
    );
    let mut buried = Buried(None, graveyard);
    let store = buried.0.insert(Store::new(part.module.module().engine(), guest));
    store.limiter(|guest| guest);
    store.set_hostcall_fuel(crate::wasi::HOST_CALL_BYTES);
    // The engine bounds how deep callbacks nest, with an error that says so.
    store.set_max_fibers(u32::MAX);
    // The epoch belongs to the engine, and moves on when any of its jobs stops.
    store.set_epoch_deadline(1);
    store.epoch_deadline_callback(|store| {
        store.data().check_stop().map(|()| UpdateDeadline::Continue(1))
    });
    let result = execute(store, &part).await;
    let result = observed::account(&mut *store).and(result);
    store.data_mut().close_files();
    shared.output.flush(rank);
    let station = shared.scheduler.station_of(rank);
    let lifecycle = station.claim().shard.lifecycle(rank);
    let mut ending = ending(store.data(), result, lifecycle, started.elapsed().as_secs_f64());
    store.data().simulate(|simulation, _| simulation.end(rank, &mut ending));
    shared.tell(Event::Ended(rank, Box::new(ending)));
    // Only now, or the supervisor could find the others deadlocked before it knows why.
    station.claim().end(rank);
}

async fn execute(store: &mut Store<Guest>, part: &Linked) -> wasmtime::Result<()> {
    let instance = match part.mode {
        Mode::Threads => part.module.instantiate(&mut *store)?,
        Mode::Fibers => part.module.instantiate_async(&mut *store).await?,
    };
    store.data_mut().instance = Some(instance);
    if store.data().shared.observation.checks() {
        store.data_mut().shadow =
            instance.get_memory(&mut *store, wasmpi_instrument::export::SHADOW);
    }
    instance
        .get_memory(&mut *store, "memory")
        .inspect(|&memory| publish_memory(&mut *store, memory));
    observed::attach(store, instance)?;
    let start = instance.get_typed_func::<(), ()>(&mut *store, "_start")?;
    match part.mode {
        Mode::Threads => start.call(store, ()),
        Mode::Fibers => start.call_async(store, ()).await,
    }
}
