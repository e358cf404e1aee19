//! The thread that keeps the network moving while all workers compute or sleep.
//!
//! MPI cannot be slept on, so it polls: the less often, the longer nothing has come.

use super::hub::Hub;
use super::notes::Note;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const SHORTEST_PAUSE: Duration = Duration::from_micros(200);
const LONGEST_PAUSE: Duration = Duration::from_millis(2);
/// A pause is this much shorter than the silence before it.
const PAUSES_PER_SILENCE: u32 = 32;
/// A transfer in place moves only while it is polled, but its other end may be late.
const TRANSFER_PAUSE: Duration = Duration::from_micros(20);

const BEAT: Duration = Duration::from_secs(1);
/// Counted in beats, so that a job that was suspended as a whole goes on.
const MAX_SILENT_BEATS: u32 = 30;

pub struct Pump {
    is_stopping: Arc<AtomicBool>,
    thread: JoinHandle<()>,
}

impl Pump {
    pub fn start(hub: Arc<Hub>) -> std::io::Result<Self> {
        let is_stopping = Arc::new(AtomicBool::new(false));
        let own = is_stopping.clone();
        let life = move || {
            if catch_unwind(AssertUnwindSafe(|| run(&hub, &own))).is_err() {
                hub.lock().give_up("internal error: the network's thread panicked");
            }
        };
        let thread = std::thread::Builder::new().name("wasmpi-network".to_owned()).spawn(life)?;
        Ok(Self { is_stopping, thread })
    }

    pub fn stop(self) {
        self.is_stopping.store(true, Relaxed);
        self.thread.thread().unpark();
        let _ = self.thread.join();
    }
}

fn run(hub: &Hub, is_stopping: &AtomicBool) {
    let (mut last_beat, mut last_delivery, mut deliveries) = (Instant::now(), Instant::now(), 0);
    while !is_stopping.load(Relaxed) {
        let has_help = hub.was_polled();
        let mut line = hub.lock();
        if !has_help {
            line.poll(hub);
        }
        let (job, counts) = (line.desk.job.clone(), line.wire.counts());
        let has_news = std::mem::replace(&mut deliveries, line.desk.deliveries) != deliveries;
        drop(line);
        job.inspect(|job| job.scheduler.move_neglected_frames());

        let now = Instant::now();
        if now >= last_beat + BEAT {
            last_beat = now;
            beat(hub);
        }
        if has_news {
            last_delivery = now;
        }
        std::thread::park_timeout(match counts.cells + counts.sending + counts.receiving {
            _ if has_help => LONGEST_PAUSE,
            _ if has_news => continue,
            0 => ((now - last_delivery) / PAUSES_PER_SILENCE).clamp(SHORTEST_PAUSE, LONGEST_PAUSE),
            _ => TRANSFER_PAUSE,
        });
    }
}

/// Not every launcher ends the other processes when one is killed.
fn beat(hub: &Hub) {
    let (mut line, alive) = (hub.lock(), Note::Alive.encode(&[]));
    let has_left = line.desk.peers[hub.machine as usize].has_left;
    for machine in hub.correspondents() {
        let peer = &mut line.desk.peers[machine as usize];
        peer.silent_beats += u32::from(!peer.has_left);
        if peer.silent_beats > MAX_SILENT_BEATS {
            line.give_up(format_args!(
                "machine {machine} has been silent for {:?}",
                BEAT * MAX_SILENT_BEATS
            ));
        }
        if !has_left {
            line.send(machine, &alive);
        }
    }
}
