//! A long allreduce across machines, by halving: 2 log₂ n steps, in which a rank sends the vector twice.
//!
//! Neighbours pair first, so a machine has combined its ranks before their slices cross the network.
//! Each element still follows the tree of `reduce.rs`. The ranks form blocks, one for each bit of their
//! number, largest first. A block halves within itself, and then takes in the slices of the next.

use super::{Combiner, Team};
use crate::buffer::Buffer;
use crate::error::Result;
use crate::protocol::Outgoing;
use crate::reduce::Kernel;
use std::ops::Range;

/// Below this the tree's fewer messages win.
const MIN_BYTES: u32 = 32 << 10;
/// Both operands of a chunk fit in the first-level cache.
const CHUNK_ELEMENTS: u32 = 512;

pub struct Halving<'a> {
    team: &'a Team,
    kernel: Kernel,
    element_bytes: u32,
    receive: &'a Buffer,
}

/// The block that holds a rank.
fn block_of(size: u32, rank: u32) -> Range<u32> {
    let length = 1 << (size ^ rank).ilog2();
    rank & !(length - 1)..(rank | (length - 1)) + 1
}

impl<'a> Halving<'a> {
    /// `None` if the tree suits the vectors better. Members that agree on them agree on that.
    pub fn new(
        team: &'a Team,
        combiner: &Combiner,
        send: &Buffer,
        receive: &'a Buffer,
    ) -> Option<Self> {
        let &Combiner::BuiltIn { kernel, basic, .. } = combiner else { return None };
        let is_plain = send.layout.is_none() && receive.layout.is_none() && !team.is_inter;
        (is_plain
            && send.bytes >= MIN_BYTES
            && team.size() > 1
            && team.task.with(|r| r.state.spans_machines()))
        .then_some(Self { team, kernel, element_bytes: basic.size, receive })
    }

    /// The slice that a member of a block has when it is shared among that many.
    fn slice(&self, vector: &Buffer, place: u32, sharers: u32) -> Buffer {
        let mut elements = 0..vector.bytes / self.element_bytes;
        for bit in 0..sharers.ilog2() {
            let middle = elements.start.midpoint(elements.end);
            elements =
                if place >> bit & 1 == 0 { elements.start..middle } else { middle..elements.end };
        }
        let (address, bytes) = (
            vector.address + elements.start * self.element_bytes,
            elements.len() as u32 * self.element_bytes,
        );
        Buffer { address, bytes, ..vector.clone() }
    }

    /// Combines an own slice with a member's, into the same slice of the result.
    async fn combine(&self, own: &Buffer, member: u32, into: &Buffer) {
        let theirs = self.team.collect(member, Some(own.bytes)).await;
        let chunk = CHUNK_ELEMENTS * self.element_bytes;
        self.team.task.with(|r| {
            let (host, scratch, mut theirs) = (&mut *r.state.host, &mut r.state.scratch, theirs);
            for (offset, theirs) in
                (0..).step_by(chunk as usize).zip(theirs.chunks_mut(chunk as usize))
            {
                let value = scratch.bytes(theirs.len() as u32);
                own.read(host, offset, value);
                let (lower, upper) =
                    if member < self.team.rank { (theirs, value) } else { (value, theirs) };
                self.kernel.apply(lower, upper);
                into.write(host, offset, lower);
            }
        });
    }

    pub async fn allreduce(&self, send: &Buffer) -> Result {
        let (team, receive) = (self.team, self.receive);
        let _scratch = team.reserve(send.bytes.into())?;
        let block = block_of(team.size(), team.rank);
        let (place, length) = (team.rank - block.start, block.len() as u32);
        let distances = (0..length.ilog2()).map(|level| 1 << level);
        let mut vector = send;
        for distance in distances.clone() {
            let sent = team.send(
                team.rank ^ distance,
                Outgoing::Guest(&self.slice(vector, place ^ distance, 2 * distance)),
            );
            let [own, into] =
                [vector, receive].map(|vector| self.slice(vector, place, 2 * distance));
            self.combine(&own, team.rank ^ distance, &into).await;
            team.finish(sent).await;
            vector = receive;
        }

        // A smaller block's member has the slices of several of this one's.
        let result = self.slice(receive, place, length);
        let smaller = (block.end < team.size())
            .then(|| block.end + place % block_of(team.size(), block.end).len() as u32);
        if let Some(smaller) = smaller {
            self.combine(&result, smaller, &result).await;
        }
        if block.start > 0 {
            let larger = block_of(team.size(), block.start - 1);
            let places = (place..larger.len() as u32).step_by(length as usize);
            let slice = |vector, place| self.slice(vector, place, larger.len() as u32);
            team.finish_all(places.clone().map(|place| {
                team.send(larger.start + place, Outgoing::Guest(&slice(vector, place)))
            }))
            .await;
            team.finish_all(
                places.map(|place| team.receive(larger.start + place, slice(receive, place))),
            )
            .await;
        }
        team.finish_all(smaller.map(|smaller| team.send(smaller, Outgoing::Guest(&result)))).await;

        for distance in distances.rev() {
            let [own, theirs] =
                [place, place ^ distance].map(|place| self.slice(receive, place, 2 * distance));
            let partner = team.rank ^ distance;
            team.finish_all([
                team.receive(partner, theirs),
                team.send(partner, Outgoing::Guest(&own)),
            ])
            .await;
        }
        Ok(())
    }
}
