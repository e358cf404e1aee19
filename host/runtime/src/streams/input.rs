//! Rank 0's standard input.

use parking_lot::Mutex;
use std::collections::VecDeque;
use std::io::Read;
use std::sync::Arc;

pub enum Input {
    Bytes(Vec<u8>),
    /// The process's own, read only as the program asks for it.
    Inherit,
}

pub struct Reader(Mutex<State>);

struct State {
    bytes: VecDeque<u8>,
    has_ended: bool,
    /// What the job has read, if it is to run again.
    kept: Option<Vec<u8>>,
}

impl Reader {
    pub fn new(input: Input) -> Arc<Self> {
        let (bytes, has_ended) = match input {
            Input::Bytes(bytes) => (bytes.into(), true),
            Input::Inherit => (VecDeque::new(), false),
        };
        Arc::new(Self(Mutex::new(State { bytes, has_ended, kept: None })))
    }

    /// Makes [`Reader::rewind`] work.
    pub fn keep(&self) {
        self.0.lock().kept = Some(Vec::new());
    }

    pub fn rewind(&self) {
        let state = &mut *self.0.lock();
        state
            .kept
            .iter_mut()
            .flat_map(|kept| kept.drain(..).rev())
            .for_each(|byte| state.bytes.push_front(byte));
    }

    /// Whether [`Reader::take`] has something to say without [`Reader::fetch`].
    pub fn is_ready(&self) -> bool {
        let state = self.0.lock();
        state.has_ended || !state.bytes.is_empty()
    }

    pub fn take(&self, into: &mut [u8]) -> usize {
        let state = &mut *self.0.lock();
        let count = state.bytes.read(into).unwrap_or(0);
        state.kept.iter_mut().for_each(|kept| kept.extend(&into[..count]));
        count
    }

    /// Blocks until it has a line or no more room. So what it gives does not depend on the pieces in
    /// which the input comes.
    pub fn take_line(&self, into: &mut [u8]) -> usize {
        let mut count = 0;
        while count < into.len() && !into[..count].ends_with(b"\n") {
            if !self.is_ready() {
                self.fetch();
            }
            let line = memchr::memchr(b'\n', self.0.lock().bytes.as_slices().0)
                .map_or(usize::MAX, |end| end + 1);
            let room = line.min(into.len() - count);
            match self.take(&mut into[count..][..room]) {
                0 => break,
                taken => count += taken,
            }
        }
        count
    }

    /// Blocks until the process's input has more, or has ended.
    pub fn fetch(&self) {
        let mut chunk = vec![0; 256 << 10];
        let count = std::io::stdin().read(&mut chunk).unwrap_or(0);
        let mut state = self.0.lock();
        state.bytes.extend(&chunk[..count]);
        state.has_ended = count == 0;
    }
}
