//! All to all, and so allgather: n messages per rank, each copied once, a batch of peers at a time.

use super::Team;
use super::team::BATCH;
use crate::buffer::Blocks;
use crate::error::Result;
use crate::protocol::Outgoing;
use smallvec::SmallVec;

impl Team {
    /// Without `send`, the blocks to send are those that will be overwritten.
    pub async fn exchange(&self, send: Option<&Blocks>, receive: &Blocks) -> Result {
        let (peers, ring) = (self.peers.size(), self.peers.size().max(self.size()));
        let largest = || (0..peers).map(|peer| receive.get(peer).bytes).max().unwrap_or(0);
        let _copies = send.is_none().then(|| self.reserve(largest().into())).transpose()?;
        for first in (0..ring).step_by(BATCH as usize) {
            // Both ranks of a pair deal with each other in the same step.
            let partners =
                (first..ring.min(first + BATCH)).map(|step| (step + ring - self.rank) % ring);
            let mut transfers = SmallVec::<[_; 8]>::new();
            for peer in
                partners.filter(|&peer| peer < peers && (self.is_inter || peer != self.rank))
            {
                let into = receive.get(peer);
                transfers.push(match send {
                    Some(send) => self.send(peer, Outgoing::Guest(&send.get(peer))),
                    None => self.send(peer, Outgoing::Bytes(&self.read(&into))),
                });
                transfers.push(self.receive(peer, into));
            }
            // The own block is copied while the first messages are on their way.
            if let Some(send) = send.filter(|_| first == 0 && !self.is_inter) {
                self.copy(&send.get(self.rank), &receive.get(self.rank));
            }
            while let Some(transfer) = transfers.pop() {
                self.finish(transfer).await;
            }
        }
        Ok(())
    }

    /// One message from each source and to each destination, in their order.
    pub async fn exchange_with(
        &self,
        sources: impl Iterator<Item = (u32, Option<u32>)>,
        destinations: &[Option<u32>],
        (send, receive): (&Blocks, &Blocks),
    ) {
        let receives =
            sources.filter_map(|(block, peer)| Some(self.receive(peer?, receive.get(block))));
        let sends = (0..)
            .zip(destinations)
            .filter_map(|(block, &peer)| Some(self.send(peer?, Outgoing::Guest(&send.get(block)))));
        self.finish_all(receives.chain(sends)).await;
    }
}
