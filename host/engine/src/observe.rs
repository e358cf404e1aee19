//! What a checker, a tracer or a simulation can see of a shard, and the two ways in which it can steer.

use crate::buffer::Buffer;
use crate::datatype::Datatype;
use crate::objects::{Comm, Context};
use crate::protocol::{Envelope, Key};
use crate::state::{Rank, State};
use std::ops::ControlFlow;
use std::rc::Rc;

/// Told of each event before the engine acts on it. It cannot call the shard meanwhile.
///
/// Where a method gives `true`, the request stays incomplete until [`crate::Shard::release`].
/// Meetings are not reported, so turn [`crate::Tuning::meetings`] off.
#[allow(unused_variables)]
pub trait Observer {
    /// The rank's call has checked a buffer. Only calls that lend no memory report all of theirs.
    fn operand(&self, rank: u32, operand: Operand) {}

    /// The rank's call starts a persistent request.
    fn restart(&self, rank: u32, request: i32) {}

    fn sent(&self, envelope: &Envelope, bytes: u32) {}

    /// A receive or, without a request, a probe is about to look for a message. Gives the source
    /// that it is to accept.
    fn seeking(&self, rank: u32, key: Key, request: Option<i32>) -> i32 {
        key.source
    }

    fn probed(&self, envelope: &Envelope) {}

    /// A message has met its receive. In a rendezvous, its bytes have yet to travel.
    fn matched(&self, envelope: &Envelope, bytes: u32, request: i32, is_rendezvous: bool) -> bool {
        false
    }

    fn withdrawn(&self, envelope: &Envelope) {}

    fn collective(&self, rank: u32, entry: Entry, request: i32) -> bool {
        false
    }

    /// The rank's one-sided call reaches these bytes of a window.
    fn access(&self, rank: u32, access: Access) {}

    /// The rank's call has failed with an MPI error code.
    fn error(&self, rank: u32, code: i32) {}
}

/// A buffer argument.
#[derive(Clone)]
pub struct Operand {
    /// The parameter's name in the ABI table.
    pub name: &'static str,
    /// One part, or one for each peer.
    pub parts: Vec<(Buffer, Elements)>,
}

/// A count and a datatype.
#[derive(Clone)]
pub struct Elements {
    pub(crate) datatype: Rc<Datatype>,
    pub(crate) count: u64,
}

impl Elements {
    pub fn bytes(&self) -> u64 {
        self.count * self.datatype.size()
    }

    /// The handles of the first basic types, each with how often it repeats, from at most `steps`
    /// blocks of them.
    pub fn signature(&self, mut steps: usize) -> Vec<(i32, u64)> {
        let mut runs: Vec<(i32, u64)> = Vec::new();
        if self.bytes() > 0 {
            let _ = self.datatype.signature(self.count, &mut |basic, count| {
                match runs.last_mut() {
                    Some((handle, repeats)) if *handle == basic.handle => *repeats += count,
                    _ => runs.push((basic.handle, count)),
                }
                steps = steps.saturating_sub(1);
                if steps == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
        }
        runs
    }

    /// Whether these are the very same elements, which spares comparing signatures.
    pub fn is(&self, other: &Self) -> bool {
        self.count == other.count && Rc::ptr_eq(&self.datatype, &other.datatype)
    }
}

/// A rank's entry into a collective.
#[derive(Clone, Copy)]
pub struct Entry {
    pub context: Context,
    /// Its place in the communicator's order of collectives.
    pub serial: u64,
    /// How often its persistent request was started, modulo 256.
    pub starts: u8,
    /// The rank within its group.
    pub rank: u32,
    /// The first member of that group, which tells the sides of an intercommunicator apart.
    pub side: u32,
    pub is_inter: bool,
    /// Of both groups together.
    pub members: u32,
}

pub struct Access {
    /// The target's rank in the window.
    pub target: u32,
    pub buffer: Buffer,
    pub elements: Elements,

    /// Whether the epoch is a lock's.
    pub is_passive: bool,
}

impl State {
    /// Costs an unobserved shard one branch.
    #[inline(always)]
    pub fn observe<T>(&self, tell: impl FnOnce(&dyn Observer) -> T) -> Option<T> {
        #[cold]
        #[inline(never)]
        fn apart<T>(observer: &dyn Observer, tell: impl FnOnce(&dyn Observer) -> T) -> T {
            tell(observer)
        }
        // Moving the closure once more keeps what it holds in registers until it is needed.
        let observer = self.observer.as_deref()?;
        Some(apart(observer, move |observer| tell(observer)))
    }

    #[inline(always)]
    pub fn observe_seeking(&self, rank: u32, key: Key, request: Option<i32>) -> Key {
        let source = self.observe(move |observer| observer.seeking(rank, key, request));
        Key { source: source.unwrap_or(key.source), ..key }
    }

    #[inline(always)]
    pub fn observe_match(
        &mut self,
        envelope: &Envelope,
        bytes: u32,
        request: i32,
        is_rendezvous: bool,
    ) {
        let holds =
            self.observe(move |observer| observer.matched(envelope, bytes, request, is_rendezvous));
        if holds == Some(true) {
            self.request(envelope.to, request).pending += 1;
        }
    }
}

impl Rank<'_> {
    #[inline(always)]
    pub fn observe_collective(&mut self, comm: &Comm, serial: u64, request: i32) {
        let entry = || Entry {
            context: comm.context,
            serial,
            starts: self.requests.get(request).map_or(0, |request| request.starts),
            rank: comm.rank,
            side: comm.group.member(0),
            is_inter: comm.is_inter,
            members: comm.size() + if comm.is_inter { comm.peers.size() } else { 0 },
        };
        if self.state.observe(|observer| observer.collective(self.id, entry(), request))
            == Some(true)
        {
            self.request(request).pending += 1;
        }
    }

    /// `part` gives a buffer with its count and its datatype's handle, which are all checked.
    #[inline(always)]
    pub fn observe_operand(
        &self,
        name: &'static str,
        peers: Option<u32>,
        part: impl Fn(u32) -> (Buffer, i64, i64),
    ) {
        self.state.observe(|observer| {
            let part = |peer| {
                let (buffer, count, handle) = part(peer);
                // Where there are no elements, the handle may be anything.
                let datatype = self.datatype(handle as i32).or(self.datatype(crate::mpi::BYTE))?;
                Some((buffer, Elements { datatype: datatype.clone(), count: count as u64 }))
            };
            let parts = (0..peers.unwrap_or(1)).filter_map(part).collect();
            observer.operand(self.id, Operand { name, parts });
        });
    }
}
