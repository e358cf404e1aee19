//! An allgather of short blocks across machines: up the tree of a reduction, which joins neighbours
//! first, and down again. That is 2n messages in place of n², and few of them cross the network.

use super::{Team, Topic, collective, exchange};
use crate::buffer::{Blocks, Buffer};
use crate::error::Result;
use crate::forms::{Either, Operation};
use crate::objects::Comm;
use crate::protocol::{Bytes, truncated};
use crate::state::Rank;
use std::rc::Rc;

/// Longer blocks are better sent straight from buffer to buffer.
const MAX_MEAN_BLOCK_BYTES: u64 = 1 << 10;
/// With fewer ranks, the two ways through the tree take longer than one exchange.
const MIN_RANKS: u32 = 8;

#[inline(always)]
pub fn allgather(
    r: &Rank,
    comm: Rc<Comm>,
    send: Buffer,
    receive: Blocks,
) -> Result<impl Operation + Clone + use<>> {
    let size = comm.size();
    if size < MIN_RANKS
        || comm.is_inter
        || r.spread(&comm).is_none()
        || receive.total_bytes(size) > MAX_MEAN_BLOCK_BYTES * u64::from(size)
    {
        return exchange(r, comm, Topic::Allgather, Some(Blocks::same(send)), receive)
            .map(Either::First);
    }
    let bytes = receive.host_bytes();
    let schedule = async move |team: Team| team.allgather(&send, &receive).await;
    collective(comm, Topic::Allgather, schedule).holding(r, bytes).map(Either::Second)
}

impl Team {
    async fn allgather(&self, send: &Buffer, receive: &Blocks) -> Result {
        let (total, room) = (receive.total_bytes(self.size()), receive.get(self.rank).bytes);
        let _scratch = self.reserve(2 * total + u64::from(send.bytes))?;
        if send.bytes > room {
            self.fail(truncated(self.rank, send.bytes, room));
        }
        let join = async |lower: &mut Bytes, upper: Bytes| lower.extend_from_slice_copy(&upper);
        let gathered = self.climb(self.read(send), None, join).await;
        let all = self.share(0, gathered, None).await;
        let mut rest = &all[..];
        crate::error::ensure!(
            all.len() as u64 == total,
            ERR_COUNT,
            "the ranks disagree about the lengths of the blocks"
        );
        for block in (0..self.size()).map(|peer| receive.get(peer)) {
            self.write(&block, rest);
            rest = &rest[block.bytes as usize..];
        }
        Ok(())
    }
}
