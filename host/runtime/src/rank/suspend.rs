//! The ways in which a rank gives up its thread. Each is written once, as a future: a fiber
//! suspends in it, and a rank with its own thread blocks in it.

use super::{Guest, Halt, Mode};
use crate::outcome::Position;
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

/// A polling rank does the work of an idle one this often.
const POLLS_PER_HELP: u32 = 256;

/// Runs a future of a rank that has its own thread, and so never suspends.
#[inline]
pub fn run_now<T>(future: impl Future<Output = T>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => value,
        Poll::Pending => unreachable!("only fibers suspend"),
    }
}

/// Returns to the worker, which polls the rank again when its station says that it can run.
#[inline]
pub async fn switch() {
    let mut has_switched = false;
    std::future::poll_fn(|_| {
        if std::mem::replace(&mut has_switched, true) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}

impl Guest {
    pub fn check_stop(&self) -> wasmtime::Result<()> {
        if self.shared.scheduler.is_stopping() {
            Err(Halt::Stopped(Position::Computing).into())
        } else {
            Ok(())
        }
    }

    /// Waits until something makes the rank runnable. That must already be arranged.
    pub async fn suspend(&mut self) -> wasmtime::Result<()> {
        match self.mode {
            Mode::Threads => drop(self.shared.scheduler.next_rank(&self.station, None)),
            Mode::Fibers => switch().await,
        }
        self.check_stop()
    }

    pub async fn sleep(&mut self, duration: Duration) -> wasmtime::Result<()> {
        if self.simulate(|simulation, _| simulation.sleep(self.rank, duration)).is_some() {
            return self.await_turn().await;
        }
        self.station.claim().sleep(self.rank, Instant::now() + duration);
        self.suspend().await
    }

    /// Lets everything else that can move do so.
    pub async fn give_way(&mut self) {
        if self.simulate(|simulation, _| simulation.polled(self.rank)).is_some() {
            return;
        }
        let (scheduler, rank) = (&self.shared.scheduler, self.rank);
        let home = &self.station;
        self.polls = self.polls.wrapping_add(1);
        if self.polls.is_multiple_of(POLLS_PER_HELP) {
            scheduler.help_others(home, (self.polls / POLLS_PER_HELP) as usize);
            std::thread::yield_now();
        }
        let others_can_run = {
            let mut local = home.claim();
            local.progress();
            let others_can_run = local.has_runnable();
            if others_can_run {
                local.make_runnable(rank);
            }
            others_can_run
        };
        if others_can_run {
            switch().await;
        }
    }
}
