//! Connects a job to the simulation, the checker and the tracer.

use crate::code::Image;
use crate::memory::Memories;
use crate::outcome::Cause;
use crate::shared::{Core, Event};
use parking_lot::Mutex;
use std::io::Write;
use std::rc::Rc;
use std::sync::Arc;
use wasmpi_engine::{Config, Host, Inbox, Shard};
use wasmpi_insight::{Frame, Guests, Model, Next, Schedule, Simulation, Tracer};
use wasmpi_instrument::Level;

/// What a job is to record, beyond how it ends.
#[derive(Clone, Default)]
pub struct Observation {
    pub model: Model,
    pub schedule: Option<Schedule>,
    pub trace: Option<Arc<TraceFile>>,
    pub keeps_stats: bool,
}

/// A station's part of that.
#[derive(Default)]
pub struct Insight {
    pub simulation: Option<Simulation>,
    /// How the simulation has ended, unless the job was stopped from outside.
    pub end: Option<Next>,
    pub tracer: Option<Rc<Tracer>>,
}

/// `Err` once it has failed, and `None` once it is complete.
pub struct TraceFile(Mutex<Result<Option<Box<dyn Write + Send>>, Cause>>);

impl TraceFile {
    pub fn new(writer: impl Write + Send + 'static) -> Arc<Self> {
        Arc::new(Self(Mutex::new(Ok(Some(Box::new(writer))))))
    }

    pub fn write(&self, text: &str, is_last: bool) -> Result<(), Cause> {
        let mut state = self.0.lock();
        if let Ok(Some(writer)) = &mut *state {
            match writer.write_all(text.as_bytes()).and_then(|()| writer.flush()) {
                Err(error) => {
                    *state =
                        Err(Cause::Host { message: format!("cannot write the trace: {error}") })
                }
                Ok(()) if is_last => *state = Ok(None),
                Ok(()) => {}
            }
        }
        state.as_ref().map(drop).map_err(Cause::clone)
    }
}

impl Observation {
    pub fn is_simulated(&self) -> bool {
        self.schedule.is_some()
    }

    pub fn checks(&self) -> bool {
        self.schedule.as_ref().is_some_and(Schedule::checks)
    }

    pub fn traces(&self) -> bool {
        self.trace.is_some() || self.keeps_stats
    }

    pub fn level(&self) -> Option<Level> {
        match self.schedule {
            Some(_) if self.checks() => Some(Level::Watched),
            Some(_) => Some(Level::Counted),
            None => self.traces().then_some(Level::Sites),
        }
    }
}

impl Core {
    pub fn write_trace(&self, text: &str) {
        if let Some(Err(cause)) =
            self.observation.trace.as_ref().map(|file| file.write(text, false))
        {
            self.tell(Event::Stop(cause));
        }
    }

    fn image_of(&self, rank: u32) -> (usize, &Image) {
        let index = self.images.partition_point(|(end, _)| *end <= rank);
        (index, &self.images[index].1)
    }

    /// A station's shard, with whatever observes it.
    pub fn shard(
        self: &Arc<Self>,
        index: u32,
        config: Config,
        host: impl Host + 'static,
        inbox: impl Inbox + 'static,
    ) -> (Shard, Insight) {
        let (Observation { model, schedule, trace, .. }, guests) =
            (&self.observation, Rc::new(NativeGuests(self.clone())));
        let tracer = self.observation.traces().then(|| {
            let core = self.clone();
            let sink =
                trace.as_ref().map(|_| Box::new(move |text: &str| core.write_trace(text)) as _);
            Rc::new(Tracer::new(guests.clone(), sink))
        });
        let Some(schedule) = schedule.clone() else {
            let mut shard = Shard::new(index, config, host, inbox);
            tracer.clone().into_iter().for_each(|tracer| shard.set_observer(tracer));
            return (shard, Insight { tracer, ..Insight::default() });
        };
        let (simulation, shard) =
            Simulation::new(config, (*model, schedule), Box::new(host), guests, tracer.clone());
        (shard, Insight { simulation: Some(simulation), end: None, tracer })
    }
}

struct NativeGuests(Arc<Core>);

/// A shadow can be shorter than its memory: during a module's start function, it is not known yet.
fn holds(memories: &Memories, rank: u32, address: u32, bytes: &[u8]) -> bool {
    u64::from(address) + bytes.len() as u64 <= memories.bytes(rank)
}

impl Guests for NativeGuests {
    fn program_of(&self, rank: u32) -> usize {
        self.0.image_of(rank).0
    }

    fn locate(&self, rank: u32, site: u32) -> Option<Frame> {
        self.0.image_of(rank).1.locate(site)
    }

    fn read(&self, rank: u32, address: u32, into: &mut [u8]) -> bool {
        holds(&self.0.memories, rank, address, into)
            .then(|| self.0.memories.read(rank, address, into))
            .is_some()
    }

    fn read_shadow(&self, rank: u32, address: u32, into: &mut [u8]) {
        if holds(&self.0.shadows, rank, address, into) {
            self.0.shadows.read(rank, address, into)
        } else {
            into.fill(0)
        }
    }

    fn write_shadow(&self, rank: u32, address: u32, bytes: &[u8]) {
        if holds(&self.0.shadows, rank, address, bytes) {
            self.0.shadows.write(rank, address, bytes);
        }
    }

    fn nanoseconds(&self) -> u64 {
        self.0.clock.elapsed().as_nanos() as u64
    }
}
