//! Broadcast down a binomial tree: log₂ n steps, and one copy per rank.

use super::{Root, Team};
use crate::buffer::Buffer;
use crate::protocol::{Bytes, Outgoing};

impl Team {
    /// The rank's parent, and its children with the largest subtree first.
    fn tree(&self, root: u32) -> (Option<u32>, impl Iterator<Item = u32>) {
        let size = self.size();
        let place = (self.rank + size - root) % size;
        let levels = if place == 0 { size.next_power_of_two() } else { place }.trailing_zeros();
        let children = (0..levels)
            .rev()
            .map(move |level| place + (1 << level))
            .filter(move |&child| child < size);
        let rank_at = move |place| (place + root) % size;
        ((place > 0).then(|| rank_at(place & (place - 1))), children.map(rank_at))
    }

    async fn spread(&self, root: u32, buffer: &Buffer) {
        let (parent, children) = self.tree(root);
        let mut data = Outgoing::Guest(buffer);
        if let Some(parent) = parent
            && !self.fill(parent, buffer).await
        {
            // The ranks below must not take this for the root's data.
            data = Outgoing::Bytes(&[]);
        }
        self.finish_all(children.map(|child| self.send(child, data))).await;
    }

    pub async fn broadcast(&self, root: Root, buffer: &Buffer) {
        match root {
            Root::Beside => {}
            Root::Here if self.is_inter => {
                _ = self.finish(self.send(0, Outgoing::Guest(buffer))).await
            }
            Root::Peer(root) if self.is_inter => {
                if self.rank == 0 {
                    self.fill(root, buffer).await;
                }
                self.local().spread(0, buffer).await;
            }
            Root::Here => self.spread(self.rank, buffer).await,
            Root::Peer(root) => self.spread(root, buffer).await,
        }
    }

    /// Gives each member of the own group the bytes of one.
    pub async fn share(&self, root: u32, mut bytes: Bytes, length: Option<u32>) -> Bytes {
        let local = self.local();
        let (parent, children) = local.tree(root);
        if let Some(parent) = parent {
            bytes = local.collect(parent, length).await;
        }
        local.finish_all(children.map(|child| local.send(child, Outgoing::Bytes(&bytes)))).await;
        bytes
    }
}
