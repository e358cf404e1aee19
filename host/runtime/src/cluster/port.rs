//! Connects one shard of the engine to the other machines.

use super::hub::{Hub, Line};
use crate::outcome::Cause;
use crate::scheduler::Mesh;
use crate::shared::{Core, Event};
use std::sync::Arc;
use wasmpi_engine::{Arrivals, Extent, Network, Placement};
use wasmpi_transport::{Class, Span, Wire};

/// A shard that has ranks to run polls once in this many times, since a poll can be a system call.
const BUSY_LOOKS_PER_POLL: u32 = 16;

/// Once the job has left the hub, whatever a rank still sends goes nowhere.
pub struct Port {
    pub hub: Arc<Hub>,
    pub core: Arc<Core>,
    pub mesh: Arc<Mesh>,
    pub placement: Placement,
    pub shard: u32,
    pub station: u32,
    pub looks: u32,
}

impl Port {
    fn span(&self, Extent { rank, address, length }: Extent) -> Span {
        // SAFETY: the range is checked, and a job that spans machines never unmaps its memories.
        unsafe { Span::new(self.core.memories.pointer(rank, address, length), length) }
    }
}

impl Network for Port {
    fn transmit(&mut self, shard: u32, is_control: bool, frame: &[u8]) -> bool {
        let stamped = self.core.observation.trace.as_ref().map(|_| self.core.clock.stamped(frame));
        let frame = stamped.as_deref().unwrap_or(frame);
        let (peer, mut line) = (self.placement.machine_of(shard), self.hub.lock());
        let class = if is_control { Class::Control } else { Class::Data };
        let post = |line: &mut Line| line.work(|wire| wire.post(peer, shard, class, frame));
        let mut is_taken = line.desk.job.is_none() || post(&mut line);
        if !is_taken {
            // Only a poll frees the cells that are sent, and a rank that just sends makes none.
            line.poll(&self.hub);
            is_taken = post(&mut line);
        }
        line.desk.frames.sent += u64::from(is_taken);
        is_taken
    }

    fn flush(&mut self) {
        self.hub.lock().work(Wire::flush);
    }

    fn receive_in_place(&mut self, shard: u32, into: Extent, ticket: i32) -> Option<u16> {
        let (peer, span, mut line) =
            (self.placement.machine_of(shard), self.span(into), self.hub.lock());
        line.desk.job.as_ref()?;
        line.work(|wire| wire.receive_in_place(peer, span, (self.shard, ticket)))
    }

    fn send_in_place(&mut self, shard: u32, tag: u16, from: Extent, ticket: i32) {
        let (peer, span, mut line) =
            (self.placement.machine_of(shard), self.span(from), self.hub.lock());
        if line.desk.job.is_some() {
            line.work(|wire| wire.send_in_place(peer, tag, span, (self.shard, ticket)));
        }
    }

    fn collect(&mut self, empty: &mut Arrivals, is_idle: bool) {
        self.looks = self.looks.wrapping_add(1);
        let is_due = is_idle || self.looks.is_multiple_of(BUSY_LOOKS_PER_POLL);
        if is_due && !self.mesh.has_arrivals(self.station) {
            self.hub.poll();
        }
        self.mesh.take_arrivals(self.station, empty);
    }

    fn reject(&mut self, machine: u32, reason: &'static str) {
        let message = format!("machine {machine} sent {reason}");
        self.core.tell(Event::Stop(Cause::Host { message }));
    }
}
