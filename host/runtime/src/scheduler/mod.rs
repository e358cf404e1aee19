//! Decides which rank runs on which thread, and keeps messages moving.
//!
//! Each worker has a station: one shard of the engine, and the queue of its ranks that can run.
//! A station is a role. Whoever runs one of its ranks claims it for the length of a call, and an
//! idle worker claims it to move its messages or to take a rank. State never migrates, so there
//! are no old rings to drain.

mod cores;
mod ends;
mod host;
mod idle;
mod mesh;
mod station;

pub use mesh::Mesh;
pub use station::{CLAIMS_PER_BIAS, Claimed, Local, Station};

use crate::cluster::{Hub, Port};
use crate::shared::Core;
use cores::Cores;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use wasmpi_engine::{Arrivals, Config, Placement};

pub struct Scheduler {
    stations: Box<[Arc<Station>]>,
    placement: Placement,
    first_shard: u32,
    ranks: Range<u32>,
    mesh: Arc<Mesh>,
    /// If there are other machines.
    hub: Option<Arc<Hub>>,
    /// `None` under a launcher, whose other processes may have the cores that seem free.
    cores: Option<Cores>,
    is_dedicated: bool,
    stopping: AtomicBool,
    /// The engine's memory in each station, when the supervisor last could look.
    engine_bytes: Box<[AtomicU64]>,
}

impl Scheduler {
    pub fn new(config: Config, core: &Arc<Core>) -> Self {
        let (placement, machine) =
            (config.placement.clone(), core.hub.as_ref().map_or(0, |hub| hub.machine));
        let (shards, ranks) = (
            placement.shards_of(machine),
            Placement::share(placement.ranks(), placement.machines(), machine),
        );
        let hub = core.hub.clone().filter(|hub| hub.machines > 1);
        let mesh = Arc::new(Mesh::new(shards.len() as u32, hub.is_some()));
        let station = |(index, number)| {
            let (outbox, inbox) = ends::ends(&mesh, index);
            let host = host::NativeHost::new(core.clone(), outbox, shards.start);
            let (mut shard, insight) = core.shard(number, config.clone(), host, inbox);
            if let Some(hub) = hub.clone() {
                let (core, mesh, placement) = (core.clone(), mesh.clone(), placement.clone());
                shard.set_network(Box::new(Port {
                    hub,
                    core,
                    mesh,
                    placement,
                    shard: number,
                    station: index,
                    looks: 0,
                }));
            }
            Arc::new(Station::new(
                index,
                (shard, insight),
                placement.ranks_of(number),
                mesh.clone(),
                hub.is_some(),
            ))
        };
        let stations: Box<[_]> = (0..).zip(shards.clone()).map(station).collect();
        Self {
            engine_bytes: stations.iter().map(|_| AtomicU64::new(0)).collect(),
            is_dedicated: ranks.len() == shards.len() && !core.observation.is_simulated(),
            cores: core.hub.is_none().then(|| Cores::new(stations.len())),
            first_shard: shards.start,
            stopping: AtomicBool::new(false),
            stations,
            placement,
            ranks,
            mesh,
            hub,
        }
    }

    /// Those on this machine.
    pub fn ranks(&self) -> Range<u32> {
        self.ranks.clone()
    }

    /// Hands a shard what has come from another machine. Gives whether the shard is here.
    #[inline]
    pub fn deliver(&self, shard: u32, add: impl FnOnce(&mut Arrivals)) -> bool {
        self.mesh.deliver(shard.wrapping_sub(self.first_shard), add)
    }

    pub fn stations(&self) -> &[Arc<Station>] {
        &self.stations
    }

    #[inline]
    pub fn station_of(&self, rank: u32) -> &Arc<Station> {
        &self.stations[(self.placement.shard_of(rank) - self.first_shard) as usize]
    }

    /// Whether each rank has a thread of its own.
    pub fn is_dedicated(&self) -> bool {
        self.is_dedicated
    }

    #[inline]
    pub fn is_stopping(&self) -> bool {
        self.stopping.load(Relaxed)
    }

    pub fn stop(&self) {
        self.stopping.store(true, Relaxed);
        self.stations.iter().for_each(|station| _ = station.ring());
    }

    /// Gives whether a worker was asleep.
    pub fn wake_a_worker(&self) -> bool {
        self.stations.iter().any(|station| station.ring())
    }

    /// Wakes the next station's worker, if it sleeps while this rank's station has ranks waiting.
    #[inline]
    pub fn offer_work(&self, rank: u32) {
        self.stations
            .get((self.placement.shard_of(rank) - self.first_shard) as usize + 1)
            .unwrap_or(&self.stations[0])
            .ring();
    }

    /// Calls `look` if no rank here can go on until a frame comes from another machine. This is exact:
    /// with all stations claimed and no frame under way, nothing else could wake a waiting rank.
    pub fn at_rest<T>(&self, look: impl FnOnce() -> T) -> Option<T> {
        if !self.stations.iter().all(|station| self.mesh.bell(station.index).is_asleep()) {
            return None;
        }
        let claims: Vec<_> =
            self.stations.iter().map(|station| station.try_claim()).collect::<Option<_>>()?;
        let seen = look();
        let has_work = self.stations.iter().any(|station| station.has_work());
        (!has_work && claims.iter().all(|claim| claim.all_wait_in_mpi())).then_some(seen)
    }

    pub fn engine_bytes(&self) -> u64 {
        let look = |(station, known): (&Arc<Station>, &AtomicU64)| {
            station.try_claim().inspect(|claim| known.store(claim.shard.host_bytes(), Relaxed));
            known.load(Relaxed)
        };
        self.stations.iter().zip(&self.engine_bytes).map(look).sum()
    }
}
