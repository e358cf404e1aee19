//! The threads that run a job's ranks: one for each station, and more while ranks hold those.

use crate::limits::Limits;
use crate::mappings::Mappings;
use crate::outcome::Cause;
use crate::program::HOST_STACK_BYTES;
use crate::rank::Crew;
use crate::shared::Event;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::JoinHandle;

/// Each time that this many more relief threads run, a station must be stuck a tick longer to get
/// one. Otherwise ranks that compute for a few ticks between calls would all come to have a thread.
const RELIEF_THREADS_PER_TICK: usize = 16;

pub struct Threads {
    crew: Arc<Crew>,
    handles: Vec<JoinHandle<()>>,
    /// Those whose end has not been heard of.
    pub running: usize,
    /// For each station, its turns at the last tick and for how many ticks they have been so.
    progress: Vec<(u64, usize)>,
}

impl Threads {
    pub fn start(crew: Arc<Crew>) -> Self {
        let progress = vec![(u64::MAX, 0); crew.shared.scheduler.stations().len()];
        let mut threads = Self { crew, handles: Vec::new(), running: 0, progress };
        let started =
            (0..threads.progress.len()).try_for_each(|station| threads.spawn(station, Crew::work));
        if let Err(error) = started {
            let message = format!("cannot start a worker thread: {error}");
            threads.crew.shared.tell(Event::Stop(Cause::Host { message }));
        }
        threads
    }

    fn spawn(
        &mut self,
        station: usize,
        work: impl FnOnce(&Crew, usize) + Send + 'static,
    ) -> std::io::Result<()> {
        let crew = self.crew.clone();
        let life = move || {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| work(&crew, station))) {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or(panic.downcast_ref::<&str>().copied());
                let message = format!("internal error: {}", text.unwrap_or("a thread panicked"));
                crew.shared.tell(Event::Stop(Cause::Host { message }));
            }
            crew.shared.tell(Event::ThreadEnded);
        };
        let handle = std::thread::Builder::new()
            .name(format!("wasmpi-{station}"))
            .stack_size(Limits::STACK_BYTES + HOST_STACK_BYTES)
            .spawn(life)?;
        self.handles.retain(|handle| !handle.is_finished());
        self.handles.push(handle);
        self.running += 1;
        Ok(())
    }

    /// Finds another thread for the work of each station whose own has been in one rank for a tick.
    pub fn relieve_stuck_stations(&mut self) {
        let shared = self.crew.shared.clone();
        let scheduler = &shared.scheduler;
        for (index, station) in scheduler.stations().iter().enumerate() {
            let (turns, ticks) = self.progress[index];
            let ticks = if turns == station.turns() { ticks + 1 } else { 0 };
            self.progress[index] = (station.turns(), ticks);
            if ticks == 0 {
                continue;
            }
            if station.has_sleepers()
                && let Some(mut claimed) = station.try_claim()
            {
                claimed.wake_sleepers();
            }
            let is_shared = !scheduler.is_dedicated();
            let needs_thread = is_shared && station.has_runnable() || station.has_frames_to_move();
            if needs_thread && !scheduler.wake_a_worker() && is_shared {
                self.relieve(index, ticks);
            }
        }
    }

    /// If no thread can be had, a later tick tries again.
    fn relieve(&mut self, station: usize, stuck_ticks: usize) {
        let relief_threads = self.running.saturating_sub(self.progress.len());
        if stuck_ticks > relief_threads / RELIEF_THREADS_PER_TICK
            && let Some(mappings) = Mappings::reserve(Mappings::PER_THREAD)
        {
            let _ = self.spawn(station, move |crew, station| {
                crew.relieve(station);
                drop(mappings);
            });
        }
    }

    pub fn join(self) {
        self.handles.into_iter().for_each(|handle| _ = handle.join());
    }
}
