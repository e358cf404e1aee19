//! Records calls and messages, as the JSON of the Trace Event Format and as totals.

mod stats;

pub use stats::{CallStats, PairStats, RankStats, Stats, Totals};

use crate::{Frame, Guests};
use foldhash::HashMap;
use serde_json::json;
use std::cell::RefCell;
use std::fmt::{self, Write};
use std::rc::Rc;
use wasmpi_engine::observe::Observer;
use wasmpi_engine::{Envelope, Key, Lane};

/// The text goes to the sink in pieces of about this size.
const PIECE_BYTES: usize = 256 << 10;
const MAX_PAIRS: usize = 1 << 20;

pub type Sink = Box<dyn Fn(&str)>;

/// The calls of one function from one site.
struct Site {
    /// The fields that all of its events share.
    json: String,
    place: Option<Frame>,
    calls: u64,
    nanoseconds: u64,
}

#[derive(Default)]
struct Record {
    text: String,
    /// By program, function and site.
    sites: HashMap<(usize, usize, u32), Site>,
    /// Each rank's time in calls.
    in_calls: HashMap<u32, u64>,
    /// Messages and bytes, by sender and receiver.
    pairs: HashMap<(u32, u32), (u64, u64)>,
}

/// Serves one shard. A file is [`Tracer::header`], the pieces of all tracers in any order, and
/// [`Tracer::FOOTER`]. Times are in nanoseconds since the job's start.
pub struct Tracer {
    guests: Rc<dyn Guests>,
    sink: Option<Sink>,
    record: RefCell<Record>,
}

/// The format counts microseconds.
struct Micros(u64);

impl fmt::Display for Micros {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:03}", self.0 / 1000, self.0 % 1000)
    }
}

fn id_of(envelope: &Envelope) -> u64 {
    u64::from(envelope.from) << 44 | envelope.serial
}

impl Tracer {
    pub const VERSION: u32 = 1;
    pub const FOOTER: &str = "\n]}\n";

    pub fn header(ranks: u32, is_simulated: bool) -> String {
        let clock = if is_simulated { "simulated" } else { "real" };
        let about =
            json!({ "wasmpi_trace_version": Self::VERSION, "ranks": ranks, "clock": clock });
        let mut text =
            format!("{{\"displayTimeUnit\":\"ns\",\"otherData\":{about},\"traceEvents\":[\n");
        let name = |kind, tid, name| json!({ "ph": "M", "name": kind, "pid": 1, "tid": tid, "args": { "name": name } });
        text += &name("process_name", 0, format!("wasmpi, in {clock} time")).to_string();
        // Viewers keep thread 0 for the idle task.
        (0..ranks).for_each(|rank| {
            _ = write!(text, ",\n{}", name("thread_name", rank + 1, format!("rank {rank}")))
        });
        text
    }

    /// Without a sink it keeps only totals.
    pub fn new(guests: Rc<dyn Guests>, sink: Option<Sink>) -> Self {
        Self { guests, sink, record: RefCell::default() }
    }

    fn emit(&self, text: &mut String, rank: u32, time: u64, fields: fmt::Arguments<'_>) {
        let Some(sink) = &self.sink else { return };
        let _ = write!(
            text,
            ",\n{{\"ph\":\"X\",\"pid\":1,\"tid\":{},\"ts\":{},{fields}}}",
            rank + 1,
            Micros(time)
        );
        if text.len() >= PIECE_BYTES {
            sink(text);
            text.clear();
        }
    }

    /// A call that has ended. One that is `nested` ran in a callback, inside another.
    pub fn call(
        &self,
        rank: u32,
        function: usize,
        site: u32,
        span: std::ops::Range<u64>,
        is_nested: bool,
    ) {
        let Record { text, sites, in_calls, .. } = &mut *self.record.borrow_mut();
        let site =
            sites.entry((self.guests.program_of(rank), function, site)).or_insert_with(|| {
                let (name, place) =
                    (&wasmpi_abi::functions()[function].name, self.guests.locate(rank, site));
                let arguments = place.as_ref().map_or(json!({}), |place| json!(place));
                let json = format!("\"name\":\"{name}\",\"cat\":\"call\",\"args\":{arguments}");
                Site { json, place, calls: 0, nanoseconds: 0 }
            });
        let nanoseconds = span.end - span.start;
        (site.calls, site.nanoseconds) = (site.calls + 1, site.nanoseconds + nanoseconds);
        *in_calls.entry(rank).or_default() += if is_nested { 0 } else { nanoseconds };
        self.emit(
            text,
            rank,
            span.start,
            format_args!("\"dur\":{},{}", Micros(nanoseconds), site.json),
        );
    }

    /// An arrow needs a slice at each end, and a message can match while its rank computes.
    fn end_of_arrow(
        &self,
        time: u64,
        envelope: &Envelope,
        bytes: u32,
        matched: Option<(i32, bool)>,
    ) {
        let Envelope { from, to, tag, context, .. } = *envelope;
        let (rank, name, flow) =
            if matched.is_none() { (from, "send", "flow_out") } else { (to, "match", "flow_in") };
        let is_own = context.is_in(Lane::PointToPoint);
        let (category, tag) = if is_own {
            ("message", format!(",\"tag\":{tag}"))
        } else {
            ("collective", String::new())
        };
        let id = id_of(envelope);
        let matched = fmt::from_fn(|f| {
            matched.map_or(Ok(()), |(request, is_rendezvous)| {
                write!(f, ",\"request\":{request},\"rendezvous\":{is_rendezvous}")
            })
        });
        let fields = format_args!(
            "\"dur\":0,\"name\":\"{name}\",\"cat\":\"{category}\",\"bind_id\":\"{id:#x}\",\"{flow}\":true,\
            \"args\":{{\"from\":{from},\"to\":{to},\"bytes\":{bytes}{tag}{matched}}}"
        );
        self.emit(&mut self.record.borrow_mut().text, rank, time, fields);
    }

    pub(crate) fn sent_at(&self, time: u64, envelope: &Envelope, bytes: u32) {
        self.end_of_arrow(time, envelope, bytes, None);
        let (pairs, pair) = (&mut self.record.borrow_mut().pairs, (envelope.from, envelope.to));
        if pairs.len() < MAX_PAIRS || pairs.contains_key(&pair) {
            let (messages, total) = pairs.entry(pair).or_default();
            (*messages, *total) = (*messages + 1, *total + u64::from(bytes));
        }
    }

    pub(crate) fn matched_at(
        &self,
        time: u64,
        envelope: &Envelope,
        bytes: u32,
        request: i32,
        is_rendezvous: bool,
    ) {
        self.end_of_arrow(time, envelope, bytes, Some((request, is_rendezvous)));
    }

    fn in_queue(&self, time: u64, rank: u32, name: &str, arguments: fmt::Arguments<'_>) {
        let fields = format_args!(
            "\"dur\":0,\"name\":\"{name}\",\"cat\":\"queue\",\"args\":{{{arguments}}}"
        );
        self.emit(&mut self.record.borrow_mut().text, rank, time, fields);
    }

    fn at_receiver(&self, time: u64, name: &str, envelope: &Envelope) {
        if envelope.context.is_in(Lane::PointToPoint) {
            self.in_queue(
                time,
                envelope.to,
                name,
                format_args!("\"message\":\"{:#x}\"", id_of(envelope)),
            );
        }
    }

    pub(crate) fn arrived(&self, time: u64, envelope: &Envelope) {
        self.at_receiver(time, "arrive", envelope);
    }

    pub(crate) fn taken_back(&self, time: u64, envelope: &Envelope) {
        self.at_receiver(time, "withdraw", envelope);
    }

    pub(crate) fn posted(
        &self,
        time: u64,
        rank: u32,
        Key { context, source, tag }: Key,
        request: i32,
    ) {
        if context.is_in(Lane::PointToPoint) {
            self.in_queue(
                time,
                rank,
                "post",
                format_args!("\"request\":{request},\"source\":{source},\"tag\":{tag}"),
            );
        }
    }

    pub(crate) fn cancelled(&self, time: u64, rank: u32, request: i32, sent: Option<Envelope>) {
        let message = sent.map(|envelope| format!(",\"message\":\"{:#x}\"", id_of(&envelope)));
        self.in_queue(
            time,
            rank,
            "cancel",
            format_args!("\"request\":{request}{}", message.unwrap_or_default()),
        );
    }

    /// Hands over the rest of the text. The totals stay.
    pub fn flush(&self) {
        let text = std::mem::take(&mut self.record.borrow_mut().text);
        self.sink.as_ref().inspect(|sink| sink(&text));
    }
}

/// For a job in real time. A simulation tells the tracer itself.
impl Observer for Tracer {
    fn sent(&self, envelope: &Envelope, bytes: u32) {
        self.sent_at(self.guests.nanoseconds(), envelope, bytes);
    }

    fn matched(&self, envelope: &Envelope, bytes: u32, request: i32, is_rendezvous: bool) -> bool {
        self.matched_at(self.guests.nanoseconds(), envelope, bytes, request, is_rendezvous);
        false
    }
}
