//! Gather and scatter. The root deals with each peer directly: n − 1 messages, and no extra copy.

use super::{Root, Team};
use crate::buffer::{Blocks, Buffer};
use crate::protocol::{Bytes, Outgoing};

impl Team {
    /// The peer that this rank's own block goes to or comes from, if it has one.
    fn partner(&self, root: Root) -> Option<u32> {
        match root {
            Root::Peer(root) => Some(root),
            Root::Here if !self.is_inter => Some(self.rank),
            Root::Here | Root::Beside => None,
        }
    }

    /// `own` is `None` where the rank has nothing to send: in place, or beside the root.
    pub async fn gather(&self, root: Root, own: Option<Buffer>, all: &Blocks) {
        let sent = self
            .partner(root)
            .zip(own.as_ref())
            .map(|(root, own)| self.send(root, Outgoing::Guest(own)));
        if root == Root::Here {
            let takes_part = |peer| self.is_inter || peer != self.rank || own.is_some();
            self.with_each_peer(|peer| takes_part(peer).then(|| self.receive(peer, all.get(peer))))
                .await;
        }
        self.finish_all(sent).await;
    }

    pub async fn scatter(&self, root: Root, all: &Blocks, own: Option<Buffer>) {
        let received =
            self.partner(root).zip(own.clone()).map(|(root, own)| self.receive(root, own));
        if root == Root::Here {
            let takes_part = |peer| self.is_inter || peer != self.rank || own.is_some();
            self.with_each_peer(|peer| {
                takes_part(peer).then(|| self.send(peer, Outgoing::Guest(&all.get(peer))))
            })
            .await;
        }
        self.finish_all(received).await;
    }

    /// The bytes of each member of the own group, at its first rank. Empty elsewhere.
    pub async fn gather_bytes(&self, own: Bytes) -> Vec<Bytes> {
        let local = self.local();
        if self.rank != 0 {
            local.send_bytes(0, &own).await;
            return Vec::new();
        }
        let mut all = vec![own];
        for member in 1..self.size() {
            all.push(local.collect(member, None).await);
        }
        all
    }

    /// Gives each member of the own group what its first rank has for it.
    pub async fn scatter_bytes(&self, mut part: impl FnMut(u32) -> Bytes) -> Bytes {
        let local = self.local();
        if self.rank != 0 {
            return local.collect(0, None).await;
        }
        let own = part(0);
        local
            .with_each_peer(|member| {
                (member > 0).then(|| local.send(member, Outgoing::Bytes(&part(member))))
            })
            .await;
        own
    }
}
