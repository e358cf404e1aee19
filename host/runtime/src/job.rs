//! Describing a job.

use crate::cluster::{Cluster, Hub};
use crate::insight::{Observation, TraceFile};
use crate::shared::Event;
use crate::streams::Reader;
use crate::{Cause, Error, Grant, Input, Limits, Model, Outcome, Program, Search};
use crossbeam_channel::{Receiver, Sender};
use std::io::Write;
use std::sync::Arc;
use wasmpi_insight::Schedule;

/// Ranks of one program.
pub(crate) struct Part {
    pub ranks: u32,
    pub program: Program,
    pub arguments: Vec<String>,
}

/// Programs, their ranks and what they may use. Jobs cannot see each other.
pub struct Job {
    pub(crate) parts: Vec<Part>,
    pub(crate) grants: Vec<Grant>,
    pub(crate) environment: Vec<(String, String)>,
    pub(crate) limits: Limits,
    pub(crate) workers: Option<u32>,
    pub(crate) input: Arc<Reader>,
    pub(crate) observation: Observation,
    pub(crate) discards_output: bool,
    pub(crate) inherits_output: bool,
    pub(crate) tags_output: bool,
    pub(crate) owns_process: bool,
    pub(crate) hub: Option<Arc<Hub>>,
    pub(crate) events: (Sender<Event>, Receiver<Event>),
}

impl Default for Job {
    fn default() -> Self {
        Self::new()
    }
}

impl Job {
    pub fn new() -> Self {
        Self {
            parts: Vec::new(),
            grants: Vec::new(),
            environment: Vec::new(),
            limits: Limits::default(),
            workers: None,
            input: Reader::new(Input::Bytes(Vec::new())),
            observation: Observation::default(),
            discards_output: false,
            inherits_output: false,
            tags_output: false,
            owns_process: false,
            hub: None,
            events: crossbeam_channel::unbounded(),
        }
    }

    /// Adds ranks that run a program. Several programs share one `MPI_COMM_WORLD`, in this order.
    pub fn ranks(
        mut self,
        ranks: u32,
        program: &Program,
        arguments: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let arguments = [program.name.clone()]
            .into_iter()
            .chain(arguments.into_iter().map(Into::into))
            .collect();
        self.parts.push(Part { ranks, program: program.clone(), arguments });
        self
    }

    pub fn grant(mut self, grant: Grant) -> Self {
        self.grants.push(grant);
        self
    }

    pub fn env(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        let name = name.into();
        self.environment.retain(|(other, _)| *other != name);
        self.environment.push((name, value.into()));
        self
    }

    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The threads that run ranks. The default is one for each core that the process may use.
    pub fn workers(self, workers: u32) -> Self {
        Self { workers: Some(workers), ..self }
    }

    /// What rank 0 reads. The other ranks' input is empty.
    pub fn input(self, input: Input) -> Self {
        Self { input: Reader::new(input), ..self }
    }

    /// Writes to the process's standard output and error, instead of capturing.
    pub fn inherit_output(self) -> Self {
        Self { inherits_output: true, ..self }
    }

    /// Starts each line with its rank.
    pub fn tag_output(self) -> Self {
        Self { tags_output: true, ..self }
    }

    /// For a process that does nothing else, and ends with the job. All of its memory then counts
    /// as the job's, and the ranks' stays mapped so that it can end sooner.
    pub fn own_process(self) -> Self {
        Self { owns_process: true, ..self }
    }

    /// Spreads the ranks over the cluster's machines, each of which must describe the same job.
    /// Limits on memory and files then hold for each machine.
    pub fn across(self, cluster: &Cluster) -> Self {
        Self { hub: Some(cluster.hub.clone()), ..self.own_process() }
    }

    /// Runs the job on one thread in simulated time. The seed decides the order of events and the
    /// random bytes, so that the same seed gives the same run.
    pub fn seed(mut self, seed: u64) -> Self {
        self.observation.schedule = Some(Schedule::seeded(seed));
        self
    }

    /// The simulated machine of a seeded or checked job.
    pub fn model(mut self, model: Model) -> Self {
        self.observation.model = model;
        self
    }

    /// Writes the calls and messages while the job runs, as JSON that Perfetto opens.
    pub fn trace(mut self, writer: impl Write + Send + 'static) -> Self {
        self.observation.trace = Some(TraceFile::new(writer));
        self
    }

    /// Fills in [`Outcome::stats`].
    pub fn stats(mut self) -> Self {
        self.observation.keeps_stats = true;
        self
    }

    pub fn stopper(&self) -> Stopper {
        Stopper(self.events.0.clone())
    }

    /// Runs the job on threads of its own, and returns when it has ended in any way.
    pub fn run(self) -> Result<Outcome, Error> {
        crate::supervisor::run(&self).map(|run| run.outcome)
    }

    /// Runs the job with every check on, under several schedules, and fills in [`Outcome::findings`].
    /// Only one of them gives output, changes files and is traced.
    pub fn check(self, search: Search) -> Result<Outcome, Error> {
        crate::check::check(self, search)
    }
}

/// Stops a job from another thread.
#[derive(Clone)]
pub struct Stopper(Sender<Event>);

impl Stopper {
    /// A job that has not started stops when it does, and one that has ended is left alone.
    pub fn stop(&self) {
        let _ = self.0.send(Event::Stop(Cause::Stopped));
    }
}
