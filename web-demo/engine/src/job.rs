//! A job in the playground: one schedule, or those of a check.

use crate::page::{self, Page, Ranks};
use serde::Deserialize;
use std::rc::Rc;
use std::time::Duration;
use wasmpi_engine::{Config, Shard, describe_call};
use wasmpi_insight::{
    Ending, Explorer, Fate, Fault, Frame, Model, Next, Outcome, Position, RankReport, Schedule,
    Simulation, Tracer,
};
use wasmpi_instrument::{Level, Lines, Rewritten, instrument};

/// The engine's own memory is 32-bit too.
const HOST_BYTES: u64 = 512 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Options {
    ranks: u32,
    seed: u64,
    latency_nanoseconds: f64,
    bytes_per_second: f64,
    eager_bytes: u32,
    checks: bool,
    traces: bool,
}

/// How a rank ended outside an MPI call.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Exit {
    Code(i32),
    /// With the offsets of the calls that it was in, innermost first.
    Trap(String, Vec<u32>),
}

pub struct Job {
    options: Options,
    lines: Rc<Lines>,
    pub rewriting: Rewritten,
    pub null_bytes: u32,
    explorer: Option<Explorer>,
    /// That of the first schedule.
    outcome: Option<Outcome>,
}

/// One schedule while it runs.
pub struct Run {
    pub simulation: Simulation,
    pub shard: Shard,
    pub tracer: Option<Rc<Tracer>>,
    /// Each rank's latest call.
    pub sites: Vec<u32>,
    lines: Rc<Lines>,
    endings: Vec<(u32, Ending)>,
}

impl Job {
    /// The module must have been validated.
    pub fn new(options: Options, module: &[u8]) -> Result<Self, wasmpi_instrument::Error> {
        let lines = Rc::new(Lines::new(module.into()));
        let rewriting =
            instrument(&lines, if options.checks { Level::Watched } else { Level::Counted })?;
        let explorer = options.checks.then(|| Explorer::new(options.seed, None));
        let null_bytes = wasmpi_instrument::null_bytes(lines.binary());
        Ok(Self { options, lines, rewriting, null_bytes, explorer, outcome: None })
    }

    pub fn next_run(&mut self) -> Option<Run> {
        let (options, is_first) = (&self.options, self.outcome.is_none());
        let schedule = match &mut self.explorer {
            Some(explorer) => explorer.next_schedule(),
            None => is_first.then(|| Schedule::seeded(options.seed)),
        }?;
        let (mut model, mut config) = (Model::default(), Config::new(options.ranks, 1));
        model.latency = Duration::from_nanos(options.latency_nanoseconds as u64);
        (model.bandwidth, model.eager_bytes) =
            (options.bytes_per_second as u64, options.eager_bytes);
        config.limits.host_bytes = HOST_BYTES;
        let guests = Rc::new(Ranks(self.lines.clone()));
        let tracer = (is_first && options.traces)
            .then(|| Rc::new(Tracer::new(guests.clone(), Some(Box::new(page::take_trace)))));
        let (simulation, shard) =
            Simulation::new(config, (model, schedule), Box::new(Page), guests, tracer.clone());
        Some(Run {
            simulation,
            shard,
            tracer,
            sites: vec![0; options.ranks as usize],
            lines: self.lines.clone(),
            endings: Vec::new(),
        })
    }

    pub fn record(&mut self, mut run: Run, end: Next) {
        let ranks = 0..self.options.ranks;
        for rank in ranks.clone() {
            if let Some((function, arguments)) =
                run.shard.current_call(rank).filter(|_| run.shard.is_waiting(rank))
            {
                run.simulation.returned(&run.shard, rank, Err(None));
                run.end(
                    rank,
                    Fate::Stopped(Position::Waiting { call: describe_call(function, &arguments) }),
                    None,
                );
            }
        }
        run.tracer.inspect(|tracer| tracer.flush());
        let reports = ranks
            .clone()
            .map(|rank| RankReport::new(rank, 0.0, page::bytes_of(rank), run.shard.traffic(rank)));
        let standings = || ranks.map(|rank| run.shard.standing(rank)).collect();
        let outcome =
            Outcome::new(end.cause(), reports.collect(), run.endings, |_| true, standings);
        if let Some((explorer, review)) =
            self.explorer.as_mut().zip(run.simulation.review(&run.shard, Some(end)))
        {
            explorer.record(review, &outcome);
        }
        self.outcome.get_or_insert(outcome);
    }

    pub fn exit(&self, run: &mut Run, rank: u32, exit: Exit) {
        match exit {
            Exit::Code(code) => run.end(rank, Fate::of_exit(code, run.shard.lifecycle(rank)), None),
            Exit::Trap(message, offsets) => {
                let frames = offsets
                    .into_iter()
                    .flat_map(|offset| self.lines.frames(self.rewriting.site(offset)));
                run.end(rank, Fate::Failed(Fault::Trap { message }), Some(frames.collect()));
            }
        }
    }

    pub fn outcome(self) -> Option<Outcome> {
        let mut outcome = self.outcome?;
        self.explorer.into_iter().for_each(|explorer| explorer.conclude(&mut outcome));
        Some(outcome)
    }
}

impl Run {
    /// Without frames, the rank's latest MPI call stands for them.
    pub fn end(&mut self, rank: u32, fate: Fate, frames: Option<Vec<Frame>>) {
        let frames = || {
            frames
                .unwrap_or_else(|| Vec::from_iter(self.lines.own_frame(self.sites[rank as usize])))
        };
        let mut ending = Ending::new(fate, self.shard.lifecycle(rank), frames, 0.0);
        self.simulation.end(rank, &mut ending);
        self.endings.push((rank, ending));
    }
}
