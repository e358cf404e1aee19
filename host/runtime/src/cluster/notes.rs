//! What the processes of a job tell each other, beside their engines' frames.
//!
//! Notes go between the first machine and each other one, in order. Each is two lengths, its JSON
//! and then plain bytes, cut into as many frames as it needs.

use crate::outcome::{Cause, Ending, Part};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const MAX_BYTES: usize = 1 << 30;

/// Raise this with any change here. Only [`Talk::Proposal`] and [`Talk::Decision`] must stay as
/// they are, since they carry the versions.
pub const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub enum Note {
    Talk(Talk),
    Job(JobNote),
    Alive,
    /// The bytes are for the first machine to write, which then answers `Written`.
    Write(Channel),
    Written,
}

/// Before and after a job.
#[derive(Serialize, Deserialize)]
pub enum Talk {
    Proposal(Result<Value, String>),
    Decision(Result<Value, String>),
    /// Each is its sender's last note.
    Leaving,
    Exit(u8),
}

/// Between the supervisors.
#[derive(Serialize, Deserialize)]
pub enum JobNote {
    Ended(u32, Box<Ending>),
    Stop(Cause),
    Notice(String),
    Count,
    /// `None` unless the machine is at rest.
    Counted(Option<Frames>),
    /// Stop all ranks, and give an account.
    Halt(Cause),
    Account(Box<Part>),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Channel {
    Out,
    Error,
    Trace,
}

/// How many of the engines' frames have left and reached a machine.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frames {
    pub sent: u64,
    pub received: u64,
}

impl Note {
    pub fn encode(&self, bytes: &[u8]) -> Vec<u8> {
        let json = serde_json::to_vec(self).expect("all keys are strings");
        let lengths = [json.len(), bytes.len()].map(|length| (length as u32).to_le_bytes());
        [lengths.as_flattened(), &json, bytes].concat()
    }

    /// Takes the note that the frames so far make up, if it is whole. No frame holds parts of two.
    pub fn take(received: &mut Vec<u8>) -> Result<Option<(Self, Vec<u8>)>, &'static str> {
        const UNREADABLE: &str = "a note that cannot be read; is it another version of wasmpi?";
        let (&[json, bytes], rest) = match received.split_first_chunk::<8>() {
            Some((lengths, rest)) => (lengths.as_chunks().0.as_array().ok_or(UNREADABLE)?, rest),
            None => return Err(UNREADABLE),
        };
        let [json, bytes] = [json, bytes].map(|length| u32::from_le_bytes(length) as usize);
        if json + bytes > MAX_BYTES || rest.len() > json + bytes {
            return Err(UNREADABLE);
        } else if rest.len() < json + bytes {
            return Ok(None);
        }
        let note =
            (serde_json::from_slice(&rest[..json]).or(Err(UNREADABLE))?, rest[json..].to_vec());
        *received = Vec::new();
        Ok(Some(note))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_is_taken_once_it_is_whole_and_nothing_else_is() {
        let whole = Note::Write(Channel::Out).encode(b"text");
        assert!(matches!(Note::take(&mut whole[..whole.len() - 1].to_vec()), Ok(None)));
        let taken = Note::take(&mut whole.clone());
        assert!(matches!(taken, Ok(Some((Note::Write(Channel::Out), bytes))) if bytes == b"text"));
        let too_long = [&whole[..], b"!"].concat();
        for broken in [&whole[..5], &too_long, &[0xff; 8], b"\x01\0\0\0\0\0\0\0{"] {
            assert!(Note::take(&mut broken.to_vec()).is_err());
        }
    }
}
