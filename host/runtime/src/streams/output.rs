//! Merges the ranks' output, a whole line at a time.

use super::terminal::Filter;
use crate::cluster::{Channel, FIRST, Hub, JobNote, Note};
use crate::limits::{Limits, size};
use crate::outcome::Cause;
use crate::shared::Event;
use crossbeam_channel::Sender;
use parking_lot::{Condvar, Mutex};
use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::time::Duration;

/// Ranks wait while this much is queued for a slow reader.
const MAX_QUEUED_BYTES: usize = 4 << 20;
/// A line goes out unfinished once it is this long, or once all unfinished lines are that long.
const MAX_LINE_BYTES: usize = 1 << 20;
const MAX_UNFINISHED_BYTES: usize = 32 << 20;
/// The writer lets lines gather for this long, so that a rank seldom pays for waking it.
const GATHERING: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stream {
    Out,
    Error,
}

pub struct Output {
    state: Mutex<State>,
    changed: Condvar,
    inherited: bool,
    discards: bool,
    /// For each stream that goes to a terminal.
    filters: [Option<Mutex<Filter>>; 2],
    tagged: bool,
    /// With one rank, there is nothing to keep its lines apart from.
    waits_for_newline: bool,
    limit_bytes: Option<u64>,
    events: Sender<Event>,
    /// The way to the first machine, which writes for the others.
    superior: Option<Arc<Hub>>,
}

#[derive(Default)]
struct State {
    unfinished: BTreeMap<(u32, Stream), Vec<u8>>,
    unfinished_bytes: usize,
    queue: Vec<(Stream, Vec<u8>)>,
    queued_bytes: usize,
    total_bytes: u64,
    /// Whether each stream has sent an escape character towards a terminal.
    has_escapes: [bool; 2],
    ends_mid_line: bool,
    has_writer: bool,
    is_closed: bool,
    notices: Vec<String>,
}

impl Output {
    pub fn new(job: &crate::Job, ranks: u32) -> Arc<Self> {
        let superior = Hub::to_superior(&job.hub).cloned();
        // A launcher gives its processes pipes or terminals, wherever its own output goes.
        let terminals = job.hub.as_ref().and_then(|_| wasmpi_transport::launcher_terminals());
        let terminals =
            terminals.unwrap_or([io::stdout().is_terminal(), io::stderr().is_terminal()]);
        let filter = |is_terminal| {
            (job.inherits_output && superior.is_none() && is_terminal).then(Mutex::default)
        };
        Arc::new(Self {
            filters: terminals.map(filter),
            state: Mutex::default(),
            changed: Condvar::new(),
            inherited: job.inherits_output || superior.is_some(),
            discards: job.discards_output,
            tagged: job.tags_output,
            waits_for_newline: ranks > 1 || job.tags_output,
            limit_bytes: job
                .limits
                .output_bytes
                .or((!job.inherits_output).then_some(Limits::CAPTURED_BYTES)),
            events: job.events.0.clone(),
            superior,
        })
    }

    pub fn is_terminal(&self, stream: Stream) -> bool {
        self.filters[stream as usize].is_some()
    }

    pub fn write(self: &Arc<Self>, rank: u32, stream: Stream, bytes: &[u8]) {
        for bytes in bytes.chunks(MAX_LINE_BYTES).filter(|_| !self.discards) {
            self.admit(stream, bytes, |state, bytes| self.add(state, (rank, stream), bytes));
        }
    }

    /// For the lines that another machine has already merged and tagged.
    pub fn write_merged(self: &Arc<Self>, stream: Stream, bytes: &[u8]) {
        self.admit(stream, bytes, |state, bytes| self.enqueue(state, stream, bytes));
    }

    /// Waits for room, and hands over as many of the bytes as the job's limit allows.
    fn admit(self: &Arc<Self>, stream: Stream, bytes: &[u8], take: impl FnOnce(&mut State, &[u8])) {
        let mut state = self.state.lock();
        self.changed.wait_while(&mut state, |state| {
            self.inherited && state.queued_bytes > MAX_QUEUED_BYTES && !state.is_closed
        });
        if state.is_closed {
            return;
        }
        let room = self.limit_bytes.map_or(u64::MAX, |limit| limit - state.total_bytes);
        let allowed = &bytes[..(bytes.len() as u64).min(room) as usize];
        state.total_bytes += allowed.len() as u64;
        state.has_escapes[stream as usize] |= self.is_terminal(stream) && bytes.contains(&0x1b);
        take(&mut state, allowed);
        if allowed.len() < bytes.len() {
            let message = format!("more than {} of output (--max-output)", size(state.total_bytes));
            let _ = self.events.send(Event::Stop(Cause::Limit { message }));
            self.close_locked(&mut state);
        }
    }

    fn add(self: &Arc<Self>, state: &mut State, key: (u32, Stream), bytes: &[u8]) {
        let (lines, rest) =
            bytes.split_at(memchr::memrchr(b'\n', bytes).map_or(0, |last| last + 1));
        if !lines.is_empty() {
            self.release(state, key, lines);
        }
        if !rest.is_empty() {
            let line = state.unfinished.entry(key).or_default();
            line.extend_from_slice(rest);
            state.unfinished_bytes += rest.len();
            if !self.waits_for_newline
                || line.len() >= MAX_LINE_BYTES
                || state.unfinished_bytes >= MAX_UNFINISHED_BYTES
            {
                self.release(state, key, &[]);
            }
        }
    }

    /// Queues a rank's unfinished line, followed by more of its text.
    fn release(
        self: &Arc<Self>,
        state: &mut State,
        key @ (rank, stream): (u32, Stream),
        more: &[u8],
    ) {
        let start = state.unfinished.remove(&key).unwrap_or_default();
        state.unfinished_bytes -= start.len();
        if !self.tagged {
            return [&start[..], more]
                .into_iter()
                .for_each(|bytes| self.enqueue(state, stream, bytes));
        }
        for line in [&start[..], more].concat().split_inclusive(|&byte| byte == b'\n') {
            let end: &[u8] = if line.ends_with(b"\n") { b"" } else { b"\n" };
            self.enqueue(state, stream, &[format!("[{rank}] ").as_bytes(), line, end].concat());
        }
    }

    fn enqueue(self: &Arc<Self>, state: &mut State, stream: Stream, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        state.ends_mid_line = !bytes.ends_with(b"\n");
        // Captured streams are kept apart, so their order against each other does not matter.
        let reach = if self.inherited { 1 } else { 2 };
        match state.queue.iter_mut().rev().take(reach).find(|(other, _)| *other == stream) {
            Some((_, queued)) => queued.extend_from_slice(bytes),
            None => state.queue.push((stream, bytes.to_vec())),
        }
        state.queued_bytes += bytes.len() + usize::from(self.inherited) * 32;
        if self.inherited && !std::mem::replace(&mut state.has_writer, true) {
            let output = self.clone();
            if let Err(error) = std::thread::Builder::new()
                .name("wasmpi-output".to_owned())
                .spawn(move || output.write_out())
            {
                self.give_up(state, &error);
            }
        }
    }

    /// Runs for as long as output keeps coming.
    fn write_out(&self) {
        let mut state = self.state.lock();
        while !state.queue.is_empty() {
            let queue = std::mem::take(&mut state.queue);
            state.queued_bytes = 0;
            self.changed.notify_all();
            let written = parking_lot::MutexGuard::unlocked(&mut state, || {
                queue.iter().try_for_each(|(stream, bytes)| self.emit(*stream, bytes))
            });
            if let Err(error) = written {
                self.give_up(&mut state, &error);
            }
            if !state.is_closed && state.queued_bytes < MAX_QUEUED_BYTES / 64 {
                self.changed.wait_for(&mut state, GATHERING);
            }
        }
        state.has_writer = false;
        let _ = self.events.send(Event::OutputWritten);
    }

    fn emit(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        if let Some(hub) = &self.superior {
            hub.forward(if stream == Stream::Out { Channel::Out } else { Channel::Error }, bytes);
            return Ok(());
        }
        let filter = self.filters[stream as usize].as_ref();
        let filtered = filter.map(|filter| filter.lock().pass(bytes));
        let sink: &mut dyn Write =
            if stream == Stream::Out { &mut io::stdout() } else { &mut io::stderr() };
        sink.write_all(filtered.as_ref().map_or(bytes, String::as_bytes))?;
        sink.flush()
    }

    fn give_up(&self, state: &mut State, error: &io::Error) {
        let cause = match error.kind() {
            io::ErrorKind::BrokenPipe => Cause::OutputClosed,
            _ => Cause::Host { message: format!("cannot write the output: {error}") },
        };
        let _ = self.events.send(Event::Stop(cause));
        *state = State {
            is_closed: true,
            notices: std::mem::take(&mut state.notices),
            ..State::default()
        };
        self.changed.notify_all();
    }

    /// Lets out what a rank has written without a newline, such as a prompt.
    pub fn flush(self: &Arc<Self>, rank: u32) {
        let mut state = self.state.lock();
        [Stream::Out, Stream::Error]
            .into_iter()
            .for_each(|stream| self.release(&mut state, (rank, stream), &[]));
    }

    pub fn notice(self: &Arc<Self>, text: String) {
        if let Some(hub) = &self.superior {
            return hub.send(FIRST, &Note::Job(JobNote::Notice(text)));
        }
        let mut state = self.state.lock();
        // Several machines may have the same to say.
        if state.notices.contains(&text) {
            return;
        }
        self.begin_line(&mut state);
        if self.inherited {
            self.enqueue(&mut state, Stream::Error, format!("wasmpi: {text}\n").as_bytes());
        }
        state.notices.push(text);
    }

    /// wasmpi's own words start on a line of their own.
    fn begin_line(self: &Arc<Self>, state: &mut State) {
        if self.inherited && state.ends_mid_line && self.superior.is_none() {
            self.enqueue(state, Stream::Error, b"\n");
        }
    }

    /// Lets out all that was written, and takes no more.
    pub fn close(self: &Arc<Self>, has_more_to_say: bool) {
        let mut state = self.state.lock();
        self.close_locked(&mut state);
        if has_more_to_say {
            self.begin_line(&mut state);
        }
    }

    fn close_locked(self: &Arc<Self>, state: &mut State) {
        while let Some(&key) = state.unfinished.keys().next() {
            self.release(state, key, &[]);
        }
        // A guest's colours must not outlast it, nor hide what wasmpi says next.
        for stream in [Stream::Out, Stream::Error] {
            if std::mem::take(&mut state.has_escapes[stream as usize]) {
                let ends_mid_line = state.ends_mid_line;
                self.enqueue(state, stream, b"\x1b[0m");
                state.ends_mid_line = ends_mid_line;
            }
        }
        state.is_closed = true;
        self.changed.notify_all();
    }

    pub fn held_bytes(&self) -> u64 {
        let state = self.state.lock();
        (state.queued_bytes + state.unfinished_bytes) as u64
    }

    /// Whether writers have to wait for the reader.
    pub fn is_blocked(&self) -> bool {
        self.inherited && self.state.lock().queued_bytes > MAX_QUEUED_BYTES
    }

    pub fn is_written(&self) -> bool {
        !self.state.lock().has_writer
    }

    /// The captured standard output and error, and the notices.
    pub fn take(&self) -> (Vec<u8>, Vec<u8>, Vec<String>) {
        let mut state = self.state.lock();
        let mut captured = |stream| {
            state
                .queue
                .iter_mut()
                .find(|(other, _)| *other == stream && !self.inherited)
                .map(|(_, bytes)| std::mem::take(bytes))
        };
        (
            captured(Stream::Out).unwrap_or_default(),
            captured(Stream::Error).unwrap_or_default(),
            std::mem::take(&mut state.notices),
        )
    }
}
