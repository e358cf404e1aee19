//! Rank 0's standard input.

use parking_lot::Mutex;
use std::collections::VecDeque;
use std::io::Read;

pub enum Input {
    Bytes(Vec<u8>),
    /// The process's own, read only as the program asks for it.
    Inherit,
}

pub struct Reader(Mutex<State>);

struct State {
    bytes: VecDeque<u8>,
    has_ended: bool,
}

impl Reader {
    pub fn new(input: Input) -> Self {
        Self(Mutex::new(match input {
            Input::Bytes(bytes) => State { bytes: bytes.into(), has_ended: true },
            Input::Inherit => State { bytes: VecDeque::new(), has_ended: false },
        }))
    }

    /// Whether [`Reader::take`] has something to say without [`Reader::fetch`].
    pub fn is_ready(&self) -> bool {
        let state = self.0.lock();
        state.has_ended || !state.bytes.is_empty()
    }

    pub fn take(&self, into: &mut [u8]) -> usize {
        self.0.lock().bytes.read(into).unwrap_or(0)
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
