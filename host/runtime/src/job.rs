//! Describing a job.

use crate::shared::Event;
use crate::{Cause, Error, Grant, Input, Limits, Outcome, Program};
use crossbeam_channel::{Receiver, Sender};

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
    pub(crate) input: Input,
    pub(crate) inherits_output: bool,
    pub(crate) tags_output: bool,
    pub(crate) owns_process: bool,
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
            input: Input::Bytes(Vec::new()),
            inherits_output: false,
            tags_output: false,
            owns_process: false,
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
        Self { input, ..self }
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

    pub fn stopper(&self) -> Stopper {
        Stopper(self.events.0.clone())
    }

    /// Runs the job on threads of its own, and returns when it has ended in any way.
    pub fn run(self) -> Result<Outcome, Error> {
        crate::supervisor::run(self)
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
