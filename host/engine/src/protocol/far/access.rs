//! One-sided calls on a rank of another machine.
//!
//! The origin cuts the target's datatype into plain blocks, so the target has only ranges to check.

use super::Checked;
use super::format::{Change, Head, Piece, Verdict};
use super::pieces::{Chore, What};
use super::tickets::{Held, Sink};
use crate::buffer::Buffer;
use crate::datatype::{self, Layout};
use crate::objects::Context;
use crate::protocol::query::{Asker, not_attached};
use crate::protocol::{Bytes, Outgoing, Recipe, Update};
use crate::state::{Rank, State};
use smallvec::SmallVec;

/// With these and an operand, a piece fits in a frame. An element's last blocks may come on top.
const MAX_BLOCKS: usize = 1024;
const MAX_OPERAND_BYTES: u32 = 48 << 10;

pub struct FarAccess {
    context: Context,
    target: Buffer,
    change: Change,
    operand: Held,
    element_bytes: u32,
}

impl Rank<'_> {
    /// Like asking for an access, as a part of the request.
    pub fn access_far(
        &mut self,
        context: Context,
        target: Buffer,
        fetch: Option<Buffer>,
        (update, recipe): (Update, Recipe),
        request: i32,
    ) {
        let mut element_bytes = recipe.decode().map_or(1, |(_, bytes)| bytes);
        let (change, operand) = match update {
            Update::None => (Change::None, Held::Bytes(Bytes::new())),
            Update::Combine { origin, .. } => (Change::Combine(recipe), Held::Guest(origin)),
            Update::CombineCopy { operand, .. } => (Change::Combine(recipe), Held::Bytes(operand)),
            Update::SwapIfEqual { expected, replacement } => {
                element_bytes = target.bytes;
                (Change::SwapIfEqual, Held::Bytes([expected, replacement].concat().into()))
            }
        };
        let bytes = if fetch.is_some() { target.bytes } else { operand.data().length() };
        if bytes == 0 {
            return;
        }
        self.request(request).pending += 1;
        let shard = self.state.config.placement.shard_of(target.rank);
        let what =
            What::Access(Box::new(FarAccess { context, target, change, operand, element_bytes }));
        let sink = fetch.map_or(Sink::Nowhere, Sink::Guest);
        self.state.queue_chore(shard, Chore { rank: self.id, request, sink, bytes, what });
    }
}

impl FarAccess {
    /// The target's blocks from `offset` on, up to the end of some element, and their length.
    fn blocks(&self, offset: u32, max_bytes: u32) -> (SmallVec<(u32, u32), 1>, u32) {
        let (mut cursor, mut blocks, mut bytes) = (self.target.cursor(offset), SmallVec::new(), 0);
        let mut end = max_bytes;
        while bytes < end {
            let (address, length) = cursor.block((end - bytes).into());
            blocks.push((address as u32, length as u32));
            bytes += length as u32;
            if blocks.len() == MAX_BLOCKS {
                end = end.min(bytes.next_multiple_of(self.element_bytes));
            }
        }
        (blocks, bytes)
    }
}

impl State {
    /// Sends the piece at `offset`, and gives its length.
    pub(super) fn access_piece(
        &mut self,
        shard: u32,
        chore: &Chore,
        access: &FarAccess,
        offset: u32,
    ) -> u32 {
        let FarAccess { context, change, element_bytes, .. } = *access;
        let elements = self.config.tuning.piece_bytes.min(MAX_OPERAND_BYTES) / element_bytes;
        let (blocks, bytes) =
            access.blocks(offset, (chore.bytes - offset).min(elements.max(1) * element_bytes));
        let operand = access.operand.data();
        // An operand can be shorter than what is fetched.
        let start = offset.min(operand.length());
        let length = match change {
            Change::SwapIfEqual => operand.length(),
            _ => bytes.min(operand.length() - start),
        };
        let piece = Piece { blocks, fetches: !matches!(chore.sink, Sink::Nowhere), change };
        let ticket = self.ticket_for_piece(shard, chore, offset, bytes);
        let head = Head::Access { context, target: access.target.rank, ticket, piece };
        self.transmit_with(shard, &head, length, |host, into| operand.read(host, start, into));
        bytes
    }

    pub(super) fn serve_access(
        &mut self,
        (context, rank): (Context, u32),
        asker: Asker,
        Piece { blocks, fetches, change }: Piece,
        operand: &[u8],
    ) -> Checked {
        let bytes: u64 = blocks.iter().map(|&(_, length)| u64::from(length)).sum();
        if blocks.iter().any(|&(_, length)| length == 0)
            || !(1..=MAX_OPERAND_BYTES.into()).contains(&bytes)
        {
            return Err("an access of the wrong length");
        }
        let update = match change {
            Change::None => Update::None,
            Change::Combine(recipe) => {
                let (kernel, _) = recipe.decode().ok_or("an unknown operation")?;
                Update::CombineCopy { operand: operand.into(), kernel }
            }
            Change::SwapIfEqual => {
                let (expected, replacement) = operand.split_at(operand.len() / 2);
                Update::SwapIfEqual { expected: expected.into(), replacement: replacement.into() }
            }
        };
        let range = |&(address, length): &(u32, u32)| {
            u64::from(address)..u64::from(address) + u64::from(length)
        };
        let gate = self.exposure(rank, context).and_then(|exposure| {
            let is_covered = blocks.iter().all(|block| exposure.covers(range(block)));
            is_covered.then(|| exposure.gate.clone()).ok_or_else(|| not_attached(rank))
        });
        let gate = match gate {
            Ok(gate) => gate,
            Err(refusal) => {
                self.answer(asker, Err(refusal));
                return Ok(());
            }
        };
        let bytes = bytes as u32;
        let target = match blocks[..] {
            [(address, _)] => Buffer { rank, address, bytes, layout: None },
            _ => {
                let block = |&(address, length): &(u32, u32)| {
                    datatype::Piece::block(address.into(), length.into())
                };
                Buffer {
                    rank,
                    address: 0,
                    bytes,
                    layout: Some(Layout::new(blocks.iter().map(block), 0)),
                }
            }
        };
        let updating = gate.updating();
        let fetched =
            Outgoing::Guest(&target).first(&mut *self.host, if fetches { bytes } else { 0 });
        self.update(&target, &update);
        drop(updating);
        let reply = Head::Reply { ticket: asker.request, verdict: Verdict::Finished };
        self.transmit_bytes(self.config.placement.shard_of(asker.rank), &reply, &fetched);
        Ok(())
    }
}
