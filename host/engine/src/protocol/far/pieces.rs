//! Long work with another machine goes a piece at a time, and only so many are unanswered at once.
//!
//! That bounds the host memory on both sides. Chores for one shard start in order, as accumulates must.

use super::Checked;
use super::access::FarAccess;
use super::format::Verdict;
use super::tickets::{Awaits, Sink, Ticket};
use crate::request::Landing;
use crate::state::State;
use foldhash::HashMap;
use std::collections::VecDeque;

/// What a piece costs beyond its bytes.
const OVERHEAD_BYTES: u32 = 256;
/// What all shards together may have asked of one.
const ASKED_BYTES: u32 = 64 << 20;
const MAX_UNANSWERED_BYTES: u32 = 1 << 20;

/// A part of a request, which ends when its last piece is asked for. Each piece is one more part.
pub struct Chore {
    pub rank: u32,
    pub request: i32,
    pub sink: Sink,
    pub bytes: u32,
    pub what: What,
}

pub enum What {
    Pull { send: i32 },
    Access(Box<FarAccess>),
}

#[derive(Default)]
struct Line {
    chores: VecDeque<Chore>,
    /// How far the first chore has come.
    offset: u32,
    unanswered_bytes: u32,
}

/// By shard. One with nothing under way has no entry.
#[derive(Default)]
pub struct Lines(HashMap<u32, Line>);

impl State {
    /// The chore must have some bytes.
    pub(super) fn queue_chore(&mut self, shard: u32, chore: Chore) {
        self.far.lines.0.entry(shard).or_default().chores.push_back(chore);
        self.ask_for_pieces(shard);
    }

    fn ask_for_pieces(&mut self, shard: u32) {
        let Some(mut line) = self.far.lines.0.remove(&shard) else { return };
        let window = (ASKED_BYTES / self.config.placement.shards()).clamp(1, MAX_UNANSWERED_BYTES);
        let was_corked = self.cork();
        while line.unanswered_bytes < window
            && let Some(chore) = line.chores.front()
        {
            let bytes = match &chore.what {
                What::Pull { send } => self.pull_piece(shard, chore, *send, line.offset),
                What::Access(access) => self.access_piece(shard, chore, access, line.offset),
            };
            line.unanswered_bytes += bytes + OVERHEAD_BYTES;
            line.offset += bytes;
            if line.offset == chore.bytes {
                self.finish_part(chore.rank, chore.request);
                line.chores.pop_front();
                line.offset = 0;
            }
        }
        self.uncork(was_corked);
        if line.unanswered_bytes > 0 {
            self.far.lines.0.insert(shard, line);
        }
    }

    pub(super) fn ticket_for_piece(
        &mut self,
        shard: u32,
        chore: &Chore,
        offset: u32,
        bytes: u32,
    ) -> i32 {
        let (rank, request, sink) = (chore.rank, chore.request, chore.sink.clone());
        self.request(rank, request).pending += 1;
        let awaits = Awaits::Piece { sink, offset, bytes };
        self.far.tickets.issue(Ticket { shard, rank, request, awaits })
    }

    /// Stores what a reply brings. The piece's part of the request is left to finish.
    pub(super) fn take_piece(
        &mut self,
        ticket: &Ticket,
        verdict: &Verdict,
        payload: &[u8],
    ) -> Checked {
        let Awaits::Piece { sink, offset, bytes } = &ticket.awaits else { return Ok(()) };
        match (verdict, sink) {
            (Verdict::Refused { .. }, _) | (Verdict::Finished, Sink::Nowhere) => {}
            (Verdict::Finished, Sink::Guest(into)) if payload.len() == *bytes as usize => {
                into.write(&mut *self.host, *offset, payload);
            }
            (Verdict::Finished, Sink::Collected) if payload.len() == *bytes as usize => {
                let landing = &mut self.request(ticket.rank, ticket.request).landing;
                if let Landing::Collected(collected) = landing {
                    collected.extend_from_slice_copy(payload);
                }
            }
            _ => return Err("a piece that was not asked for"),
        }
        if let Some(line) = self.far.lines.0.get_mut(&ticket.shard) {
            line.unanswered_bytes -= bytes + OVERHEAD_BYTES;
        }
        self.ask_for_pieces(ticket.shard);
        Ok(())
    }
}
