//! What a worker does when it has no rank to run: spin, then help the others, then sleep.

use super::{Claimed, Scheduler, Station};
use std::time::{Duration, Instant};

/// Looks at the own station between two readings of the clock.
const SPINS: u32 = 1000;
/// Another station that has not moved for this long is held by a rank that computes.
const PATIENCE: Duration = Duration::from_micros(20);
/// Waking a thread takes tens of microseconds, so sleeping pays only after much longer.
const WAKEFULNESS: Duration = Duration::from_millis(1);
/// While all workers sleep, the network is polled only now and then.
const NETWORK_WAKEFULNESS: Duration = Duration::from_millis(30);
/// Looking at a station reads all its rings, and this worker's own frames wait meanwhile.
const STATIONS_PER_LOOK: usize = 4;

impl Scheduler {
    /// Waits for a rank to run, and gives it with its station still claimed. `None` once the job stops.
    #[inline(always)]
    pub fn next_rank<'a>(
        &'a self,
        home: &'a Station,
        mut claimed: Option<Claimed<'a>>,
    ) -> Option<(u32, Claimed<'a>)> {
        let mut idle = None;
        while !self.is_stopping() {
            let mut local = claimed.take().unwrap_or_else(|| home.claim());
            local.progress();
            if let Some(rank) = local.next_runnable() {
                return Some((rank, local));
            }
            let alarm = local.next_alarm();
            drop(local);
            let has_news = |_| {
                self.hub.as_ref().inspect(|hub| hub.poll());
                home.has_frames() || home.has_runnable()
            };
            while !home.looks(SPINS).any(has_news) {
                let idle = idle.get_or_insert_with(Idle::new);
                if let Some(taken) = self.pass_time(home, idle, alarm) {
                    return Some(taken);
                }
                if self.is_stopping() || alarm.is_some() || home.has_work() || home.has_sleepers() {
                    break;
                }
            }
        }
        None
    }

    #[cold]
    fn pass_time<'a>(
        &'a self,
        home: &Station,
        idle: &mut Idle,
        alarm: Option<Instant>,
    ) -> Option<(u32, Claimed<'a>)> {
        let now = Instant::now();
        if now < idle.last_look + PATIENCE {
            return None;
        }
        idle.last_look = now;
        idle.turns.resize(self.stations.len(), u64::MAX);
        let mut is_needed = home.has_work();
        idle.looks += 1;
        // It takes two looks at a station to find it stuck.
        for station in self.others(home, (idle.looks - 1) / 2) {
            let seen = &mut idle.turns[station.index as usize];
            let is_stuck = std::mem::replace(seen, station.turns()) == station.turns();
            let may_take = !self.is_dedicated() && station.has_runnable();
            is_needed |= may_take || station.has_frames_to_move();
            if is_stuck
                && (may_take || station.has_frames_to_move())
                && let Some(mut claimed) = station.try_claim()
            {
                claimed.progress();
                if let Some(rank) =
                    (!self.is_dedicated()).then(|| claimed.next_runnable()).flatten()
                {
                    return Some((rank, claimed));
                }
            }
        }
        if is_needed {
            idle.needed = now;
        }
        if now < idle.needed + if self.hub.is_some() { NETWORK_WAKEFULNESS } else { WAKEFULNESS } {
            // The thread that this one waits for may be waiting for its core.
            match &self.cores {
                Some(cores) => cores.give_way(home.index as usize),
                None => std::thread::yield_now(),
            }
        } else {
            self.cores.as_ref().inspect(|cores| cores.vacate(home.index as usize));
            let has_work =
                || self.is_stopping() || home.has_work() || home.has_sleepers() != alarm.is_some();
            self.mesh
                .bell(home.index)
                .sleep_unless(has_work, alarm.map(|alarm| alarm.saturating_duration_since(now)));
            *idle = Idle::new();
        }
        None
    }

    /// A few other stations, and the next few in the next round. Starts after `home`, so that idle
    /// workers do not all go for the same ones.
    fn others(&self, home: &Station, round: usize) -> impl Iterator<Item = &Station> {
        let (first, count) = (home.index as usize + 1, self.stations.len() - 1);
        let skipped = round % count.div_ceil(STATIONS_PER_LOOK).max(1) * STATIONS_PER_LOOK;
        (skipped..count.min(skipped + STATIONS_PER_LOOK))
            .map(move |place| &*self.stations[(first + place) % self.stations.len()])
    }

    /// Moves the messages of stations whose ranks compute, for a rank that polls and so is never idle.
    pub fn help_others(&self, home: &Station, round: usize) {
        self.others(home, round).for_each(help_if_neglected);
    }

    /// The same for a thread that has no station.
    pub fn move_neglected_frames(&self) {
        self.stations.iter().for_each(|station| help_if_neglected(station));
    }
}

fn help_if_neglected(station: &Station) {
    // Frames that outlast a short spin have no worker waiting for them.
    if (0..SPINS).all(|_| station.has_frames_to_move())
        && let Some(mut claimed) = station.try_claim()
    {
        claimed.progress();
    }
}

struct Idle {
    last_look: Instant,
    looks: usize,
    /// When there last was something that this worker might have to do.
    needed: Instant,
    /// The other stations' turns at the last look.
    turns: Vec<u64>,
}

impl Idle {
    fn new() -> Self {
        let now = Instant::now();
        Self { last_look: now - PATIENCE / 2, looks: 0, needed: now, turns: Vec::new() }
    }
}
