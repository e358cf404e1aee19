//! Reductions up a binomial tree: log₂ n steps. The tree pairs neighbours and always ends at rank
//! 0, so the order of operations depends on nothing but the number of ranks.

use super::{Combiner, Root, Team};
use crate::buffer::Buffer;
use crate::error::Result;
use crate::protocol::Bytes;

/// A vector, a peer's, and a copy on its way.
pub const SCRATCH_VECTORS: u64 = 3;

impl Team {
    /// Merges the own group's values in rank order, and gives the outcome at its first rank.
    pub(super) async fn climb(
        &self,
        mut value: Bytes,
        length: Option<u32>,
        merge: impl AsyncFn(&mut Bytes, Bytes),
    ) -> Bytes {
        let local = self.local();
        for distance in (0..).map(|level| 1 << level).take_while(|&distance| distance < self.size())
        {
            if self.rank & distance != 0 {
                local.send_bytes(self.rank - distance, &value).await;
                break;
            }
            if self.rank + distance < self.size() {
                merge(&mut value, local.collect(self.rank + distance, length).await).await;
            }
        }
        value
    }

    /// The own group's result, at its first rank.
    async fn reduce_to_first(&self, combiner: &Combiner, send: &Buffer) -> Bytes {
        let combine = async |value: &mut Bytes, upper: Bytes| {
            let applied = combiner.apply(&self.task, value, &upper).await;
            // An empty value tells the ranks further on that there is no result.
            if applied.map_err(|error| self.fail(error)).is_err() || upper.is_empty() {
                value.clear();
            }
        };
        self.climb(self.read(send), Some(send.bytes), combine).await
    }

    pub async fn reduce(
        &self,
        root: Root,
        combiner: &Combiner,
        send: &Buffer,
        receive: &Buffer,
    ) -> Result {
        let _scratch = self.reserve(SCRATCH_VECTORS * u64::from(send.bytes.max(receive.bytes)))?;
        match root {
            Root::Beside => {}
            Root::Peer(root) => {
                let result = self.reduce_to_first(combiner, send).await;
                if self.rank == 0 {
                    self.send_bytes(root, &result).await;
                }
            }
            Root::Here => {
                let mut result = if self.is_inter {
                    Bytes::new()
                } else {
                    self.reduce_to_first(combiner, send).await
                };
                if self.is_inter || self.rank != 0 {
                    result = self.collect(0, Some(receive.bytes)).await;
                }
                self.write(receive, &result);
            }
        }
        Ok(())
    }

    pub async fn allreduce(&self, combiner: &Combiner, send: &Buffer, receive: &Buffer) -> Result {
        let _scratch = self.reserve(SCRATCH_VECTORS * u64::from(send.bytes))?;
        let result =
            self.trade(self.reduce_to_first(combiner, send).await, Some(receive.bytes)).await;
        self.write(receive, &self.share(0, result, Some(receive.bytes)).await);
        Ok(())
    }

    pub async fn barrier(&self) -> Result {
        self.allreduce(&Combiner::Nothing, &Buffer::default(), &Buffer::default()).await
    }

    /// Member `i` gets the bytes of the result from `start(i)` to `start(i + 1)`.
    pub async fn reduce_scatter(
        &self,
        combiner: &Combiner,
        send: &Buffer,
        receive: &Buffer,
        start: impl Fn(u32) -> u32,
    ) -> Result {
        let _scratch = self.reserve(SCRATCH_VECTORS * u64::from(send.bytes))?;
        let result = self.trade(self.reduce_to_first(combiner, send).await, Some(send.bytes)).await;
        let part = |member| {
            result
                .get(start(member) as usize..start(member + 1) as usize)
                .unwrap_or_default()
                .into()
        };
        self.write(receive, &self.scatter_bytes(part).await);
        Ok(())
    }
}
