//! The exports that `src/runner/engine.ts` calls, in the order that `Simulation` describes.
//!
//! Numbers cross as they are. Anything longer goes through one buffer, mostly as JSON.

mod job;
mod page;

use job::{Job, Run};
use serde_json::json;
use std::cell::RefCell;
use std::time::Duration;
use wasmpi_abi::ValueType;
use wasmpi_engine::{MAX_ARGUMENTS, Service, Step};
use wasmpi_insight::{Fate, Fault, Hit, Next, Simulation};
use wasmpi_instrument::{INITIAL_FUEL, export};

#[derive(Default)]
struct State {
    job: Option<Job>,
    run: Option<Run>,
    buffer: Vec<u8>,
    /// A call's arguments, and then in the first its result.
    words: [i64; MAX_ARGUMENTS],
}

thread_local!(static STATE: RefCell<State> = RefCell::default());

#[repr(i32)]
enum Turn {
    Returned,
    Wait,
    /// The buffer says what the guest is to do.
    Ask,
    /// The rank has ended, and must never be resumed.
    Ended,
}

impl State {
    fn run(&mut self) -> &mut Run {
        self.run.as_mut().expect("a schedule is running")
    }

    fn give(&mut self, value: &serde_json::Value) {
        self.buffer = value.to_string().into_bytes();
    }

    fn follow(&mut self, rank: u32, step: Step) -> Turn {
        let run = self.run();
        match step {
            Step::Wait => return Turn::Wait,
            Step::Return(value) | Step::Yield(value) => {
                if matches!(step, Step::Yield(_)) {
                    run.simulation.polled(rank);
                }
                run.simulation.returned(&run.shard, rank, Ok(value));
                self.words[0] = value;
            }
            Step::Fail(failure) => {
                let fault = Fault::from(*failure);
                run.simulation.returned(&run.shard, rank, Err(Some(&fault)));
                run.end(rank, Fate::Failed(fault), None);
                return Turn::Ended;
            }
            Step::Ask(service) => {
                self.give(&match *service {
                    Service::Callback { function, arguments, .. } => {
                        json!({ "callback": function, "arguments": arguments[..] })
                    }
                    Service::Allocate { bytes } => {
                        json!({ "allocate": bytes, "alignment": Service::ALIGNMENT })
                    }
                    Service::Free { address } => json!({ "free": address }),
                });
                return Turn::Ask;
            }
        }
        Turn::Returned
    }
}

macro_rules! exports {
    ($state:ident; $($(#[$doc:meta])* fn $name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)? $body:block)+) => {$(
        $(#[$doc])*
        #[unsafe(export_name = concat!("wasmpi_", stringify!($name)))]
        extern "C" fn $name($($parameter: $type),*) $(-> $result)? {
            STATE.with_borrow_mut(|$state| $body)
        }
    )+};
}

exports! {
    state;

    /// Keeps what the buffer holds, up to that length, and gives its address.
    fn resize_buffer(length: usize) -> *mut u8 {
        state.buffer.resize(length, 0);
        state.buffer.as_mut_ptr()
    }

    fn buffer_length() -> usize {
        state.buffer.len()
    }

    fn words() -> *mut i64 {
        state.words.as_mut_ptr()
    }

    /// Gives the functions, and what the rewriting adds to a module.
    fn describe() {
        let function = |each: &wasmpi_abi::Function| json!([each.name, each.result_type() == ValueType::F64]);
        state.give(&json!({
            "functions": wasmpi_abi::functions().iter().map(function).collect::<Vec<_>>(),
            "site": export::SITE,
            "fuel": export::FUEL,
            "tick": export::TICK,
            "shadow": export::SHADOW,
            "hit": [export::HIT, export::HIT_ADDRESS, export::HIT_CALLER],
            "initialFuel": INITIAL_FUEL.to_string(),
            "quantum": Simulation::QUANTUM,
            "epochSeconds": Simulation::EPOCH.as_secs(),
        }));
    }

    /// Takes options of that length and then a valid module. Gives the rewritten module, or why not.
    fn load(options_length: usize) -> bool {
        let (options, module) = state.buffer.split_at(options_length);
        let options = serde_json::from_slice(options).map_err(|error| error.to_string());
        match options.and_then(|options| Job::new(options, module).map_err(|error| error.to_string())) {
            Ok(job) => state.buffer = state.job.insert(job).rewriting.take_binary(),
            Err(why) => state.buffer = why.into_bytes(),
        }
        state.job.is_some()
    }

    /// Starts the next schedule, if there is one.
    fn begin() -> bool {
        state.run = state.job.as_mut().and_then(Job::next_run);
        state.run.is_some()
    }

    /// The rank to run, or -1 once the schedule is over.
    fn next() -> i32 {
        let run = state.run();
        match run.simulation.next(&mut run.shard) {
            Next::Run(rank) => return rank as i32,
            end => state.job.iter_mut().zip(state.run.take()).for_each(|(job, run)| job.record(run, end)),
        }
        -1
    }

    /// Gives the report and the explanation.
    fn conclude() {
        let outcome = state.job.take().and_then(Job::outcome).expect("a schedule has run");
        state.give(&json!({ "report": outcome, "explanation": outcome.to_string() }));
    }

    fn instantiated(rank: u32) {
        let null_bytes = state.job.as_ref().map_or(0, |job| job.null_bytes);
        state.run().simulation.guard_null(rank, null_bytes);
    }

    fn spend(rank: u32, instructions: u64) {
        state.run().simulation.spend(rank, instructions);
    }

    fn hit(rank: u32, hit: u32, address: u32, caller: u32) {
        state.run().simulation.hit(rank, Hit::from_globals([hit, address, caller]));
    }

    fn polled(rank: u32) {
        state.run().simulation.polled(rank);
    }

    fn sleep(rank: u32, nanoseconds: u64) {
        state.run().simulation.sleep(rank, Duration::from_nanos(nanoseconds));
    }

    fn nanoseconds(rank: u32) -> u64 {
        state.run().simulation.elapsed(rank).as_nanos() as u64
    }

    fn fill_random(rank: u32) {
        state.run.iter_mut().for_each(|run| run.simulation.fill_random(rank, &mut state.buffer));
    }

    fn prepare(rank: u32, function: usize) {
        state.run().simulation.prepare(rank, function);
    }

    fn must_wait(rank: u32) -> bool {
        let run = state.run();
        run.simulation.must_wait(&mut run.shard, rank)
    }

    fn start(rank: u32, site: u32, function: usize) -> Turn {
        let (arguments, run) = (state.words, state.run());
        run.sites[rank as usize] = site;
        let step = run.simulation.start(&mut run.shard, rank, site, function, &arguments);
        state.follow(rank, step)
    }

    fn resume(rank: u32) -> Turn {
        let step = state.run().shard.resume(rank);
        state.follow(rank, step)
    }

    fn answer(rank: u32, has_answer: bool, answer: i32) -> Turn {
        let step = state.run().shard.answer(rank, has_answer.then_some(answer));
        state.follow(rank, step)
    }

    /// Takes a [`job::Exit`].
    fn exit(rank: u32) {
        let exit = serde_json::from_slice(&state.buffer).expect("the runner says how the rank ended");
        if let (Some(job), Some(run)) = (&state.job, &mut state.run) {
            job.exit(run, rank, exit);
        }
    }

    fn flush_trace() {
        state.run.iter().flat_map(|run| &run.tracer).for_each(|tracer| tracer.flush());
    }
}
