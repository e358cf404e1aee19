//! The members of one collective, and the messages between them.

use super::rounds::BATCH;
use crate::budget::Charge;
use crate::buffer::Buffer;
use crate::error::{Error, Result};
use crate::objects::{Context, Group};
use crate::protocol::{Bytes, Key, Outgoing, too_short};
use crate::request::Landing;
use crate::task::Task;

/// Where the root of a collective is, seen from one rank.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Root {
    Here,
    Peer(u32),
    /// In an intercommunicator, another rank of the own group. This one takes no part.
    Beside,
}

/// Messages carry the sender's rank in `MPI_COMM_WORLD`, so both sides of an intercommunicator, and
/// groups that overlap, can use one context.
#[derive(Clone)]
pub struct Team {
    pub task: Task,
    pub group: Group,
    pub rank: u32,
    /// Whom the ranks in `send` and `receive` count in.
    pub peers: Group,
    pub is_inter: bool,
    /// The request that the collective is a part of.
    pub request: i32,
    context: Context,
    pub(super) tag: i32,
}

/// A send or a receive, unless it has already finished.
#[must_use]
pub struct Transfer(Option<i32>);

impl Team {
    pub fn new(
        task: Task,
        request: i32,
        context: Context,
        tag: i32,
        group: Group,
        rank: u32,
    ) -> Self {
        Self { task, peers: group.clone(), group, rank, is_inter: false, request, context, tag }
    }

    pub fn facing(self, remote: Option<Group>) -> Self {
        Self { is_inter: remote.is_some(), peers: remote.unwrap_or(self.peers), ..self }
    }

    /// The own group alone.
    pub fn local(&self) -> Self {
        Self { peers: self.group.clone(), is_inter: false, ..self.clone() }
    }

    pub fn size(&self) -> u32 {
        self.group.size()
    }

    /// Counts scratch space that the schedule is about to take.
    pub fn reserve(&self, bytes: u64) -> Result<Charge> {
        self.task.with(|r| r.state.budget.charge(bytes))
    }

    pub fn read(&self, buffer: &Buffer) -> Bytes {
        self.task.with(|r| Outgoing::Guest(buffer).first(r.host(), buffer.bytes))
    }

    pub fn write(&self, buffer: &Buffer, bytes: &[u8]) {
        self.task.with(|r| buffer.write(r.host(), 0, bytes));
    }

    /// Notes an error and goes on, so that the other members are not left waiting.
    pub fn fail(&self, error: Error) {
        self.task.with(|r| r.request(self.request).fail(error));
    }

    pub fn send(&self, to: u32, data: Outgoing<'_>) -> Transfer {
        self.task.with(|r| {
            let key = Key { context: self.context, source: r.id as i32, tag: self.tag };
            let envelope = r.envelope(self.peers.member(to), key, data.length());
            if r.state.send_eagerly(&envelope, data) {
                return Transfer(None);
            }
            let request = r.own_request();
            r.state.announce(envelope, data, request);
            Transfer(Some(request))
        })
    }

    fn post(&self, from: u32, landing: Landing) -> Transfer {
        self.task.with(|r| {
            let key = Key {
                context: self.context,
                source: self.peers.member(from) as i32,
                tag: self.tag,
            };
            let request = r.own_request();
            r.state.receive(r.id, key, landing, request);
            Transfer(Some(request))
        })
    }

    pub fn receive(&self, from: u32, into: Buffer) -> Transfer {
        self.post(from, Landing::Guest(into))
    }

    /// Waits for a transfer, and gives what it collected.
    pub async fn finish(&self, transfer: Transfer) -> Bytes {
        let Some(request) = transfer.0 else { return Bytes::new() };
        let request = self.task.completed(request).await;
        if let Some(error) = request.error {
            self.fail(error);
        }
        if let Landing::Collected(bytes) = request.landing { bytes } else { Bytes::new() }
    }

    pub async fn finish_all(&self, transfers: impl IntoIterator<Item = Transfer>) {
        // Collecting starts them all. The last tends to finish last, which saves being woken.
        for transfer in
            transfers.into_iter().collect::<smallvec::SmallVec<_, 8>>().into_iter().rev()
        {
            self.finish(transfer).await;
        }
    }

    /// Starts a transfer with each peer, a batch at a time, and waits for them.
    pub async fn with_each_peer(&self, mut start: impl FnMut(u32) -> Option<Transfer>) {
        for first in (0..self.peers.size()).step_by(BATCH as usize) {
            self.finish_all((first..self.peers.size().min(first + BATCH)).filter_map(&mut start))
                .await;
        }
    }

    pub async fn send_bytes(&self, to: u32, bytes: &[u8]) {
        self.finish(self.send(to, Outgoing::Bytes(bytes))).await;
    }

    /// Receives into host memory. With a `length`, any other length is an error.
    pub async fn collect(&self, from: u32, length: Option<u32>) -> Bytes {
        let bytes =
            self.finish(self.post(from, Landing::Collect(length.unwrap_or(u32::MAX)))).await;
        if let Some(length) = length.filter(|&length| bytes.len() < length as usize) {
            self.fail(too_short(from, bytes.len() as u64, length));
        }
        bytes
    }

    /// Between the first ranks of an intercommunicator's groups, trades bytes for the other's.
    /// Everywhere else, gives them back.
    pub async fn trade(&self, bytes: Bytes, length: Option<u32>) -> Bytes {
        if !self.is_inter || self.rank != 0 {
            return bytes;
        }
        let sent = self.send(0, Outgoing::Bytes(&bytes));
        let theirs = self.collect(0, length).await;
        self.finish(sent).await;
        theirs
    }
}
