//! Brings all machines' output and traces to the first. A launcher would mix parts of lines.

use super::{Channel, Hub, Note};
use crate::shared::Core;
use crate::streams::Stream;
use std::io::{self, Write};
use std::sync::Arc;

/// Another machine's trace file. Each write is a whole piece.
pub struct ForwardedTrace(pub Arc<Hub>);

impl Write for ForwardedTrace {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        self.0.forward(Channel::Trace, piece);
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Starts the thread that writes what the others forward, and so waits for a slow reader.
pub fn start(hub: Arc<Hub>, core: Arc<Core>) -> io::Result<()> {
    let life = move || {
        for (machine, channel, bytes) in &hub.forwarded {
            match channel {
                Channel::Out => core.output.write_merged(Stream::Out, &bytes),
                Channel::Error => core.output.write_merged(Stream::Error, &bytes),
                Channel::Trace => core.write_trace(&String::from_utf8_lossy(&bytes)),
            }
            hub.send(machine, &Note::Written);
        }
    };
    std::thread::Builder::new().name("wasmpi-relay".to_owned()).spawn(life).map(drop)
}
