//! Decides which rank runs on which thread, and keeps messages moving.
//!
//! Each worker has a station: one shard of the engine, and the queue of its ranks that can run.
//! A station is a role. Whoever runs one of its ranks claims it for the length of a call, and an
//! idle worker claims it to move its messages or to take a rank. State never migrates, so there
//! are no old rings to drain.

mod host;
mod idle;
mod mesh;
mod station;

pub use station::{Claimed, Local, Station};

use crate::shared::Core;
use mesh::Mesh;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use wasmpi_engine::{Config, Placement};

pub struct Scheduler {
    stations: Box<[Arc<Station>]>,
    placement: Placement,
    mesh: Arc<Mesh>,
    is_dedicated: bool,
    stopping: AtomicBool,
    /// The engine's memory in each station, when the supervisor last could look.
    engine_bytes: Box<[AtomicU64]>,
}

impl Scheduler {
    pub fn new(config: Config, core: &Arc<Core>) -> Self {
        let (placement, mesh) =
            (config.placement.clone(), Arc::new(Mesh::new(config.placement.shards())));
        let station = |index| {
            let (outbox, inbox) = mesh.ends(index);
            let shard = core.shard(
                index,
                config.clone(),
                Box::new(host::NativeHost::new(core.clone(), outbox)),
                Box::new(inbox),
            );
            Arc::new(Station::new(index, shard, placement.ranks_of(index), mesh.clone()))
        };
        let stations: Box<[_]> = (0..placement.shards()).map(station).collect();
        let engine_bytes = stations.iter().map(|_| AtomicU64::new(0)).collect();
        let is_dedicated =
            placement.ranks() == placement.shards() && core.observation.schedule.is_none();
        Self {
            stations,
            placement,
            mesh,
            is_dedicated,
            stopping: AtomicBool::new(false),
            engine_bytes,
        }
    }

    pub fn stations(&self) -> &[Arc<Station>] {
        &self.stations
    }

    #[inline]
    pub fn station_of(&self, rank: u32) -> &Arc<Station> {
        &self.stations[self.placement.shard_of(rank) as usize]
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
            .get(self.placement.shard_of(rank) as usize + 1)
            .unwrap_or(&self.stations[0])
            .ring();
    }

    /// Whether some rank has yet to end, and none of those can ever go on. This is exact: with all
    /// stations claimed and no frame under way, nothing is left that could wake a waiting rank.
    pub fn is_deadlocked(&self) -> bool {
        if !self.stations.iter().all(|station| self.mesh.bell(station.index).is_asleep()) {
            return false;
        }
        let Some(claims) =
            self.stations.iter().map(|station| station.try_claim()).collect::<Option<Vec<_>>>()
        else {
            return false;
        };
        !self.stations.iter().any(|station| station.has_work())
            && claims.iter().all(|claim| claim.all_wait_in_mpi())
            && claims.iter().any(|claim| claim.has_live_ranks())
    }

    pub fn engine_bytes(&self) -> u64 {
        let look = |(station, known): (&Arc<Station>, &AtomicU64)| {
            station.try_claim().inspect(|claim| known.store(claim.shard.host_bytes(), Relaxed));
            known.load(Relaxed)
        };
        self.stations.iter().zip(&self.engine_bytes).map(look).sum()
    }
}
