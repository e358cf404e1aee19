//! What a rank waits for and what waits at it, from which a deadlock can be explained.

use crate::objects::{Comm, Context, Lane};
use crate::process::Process;
use crate::protocol::{Envelope, Key};
use crate::request::{Request, Special, Undo};
use crate::task::Waiter;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Standing {
    /// The receives and the probe that the rank's call waits for.
    pub wanted: Vec<Wanted>,
    /// All requests that it waits for, by their handles and by the numbers that other machines know
    /// them by, in ascending order.
    pub awaited: Vec<i32>,
    /// The communicator of a collective that it waits for.
    pub collective: Option<Context>,
    /// How many collectives it has entered on each of its communicators, windows and files.
    pub entered: Vec<(Context, u64)>,
    /// Messages that it has not received, each with the request that waits for that at the sender.
    pub unmatched: Vec<(Envelope, Option<i32>)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Wanted {
    pub key: Key,
    /// The source in `MPI_COMM_WORLD`, unless it is a wildcard or its communicator is freed.
    pub from: Option<u32>,
}

impl Process {
    fn is_awaited(&self, request: &Request) -> bool {
        self.waiting
            && request.pending > 0
            && [Waiter::Call, Waiter::Counted(self.wait_serial)].contains(&request.waiter)
    }

    fn own_comms(&self) -> impl Iterator<Item = &Comm> {
        let made = self.comms.iter().filter_map(|(_, comm)| comm.as_deref());
        [&*self.world, &*self.rare.own].into_iter().chain(made)
    }

    fn all_comms(&self) -> impl Iterator<Item = &Comm> {
        let windows = self.rare.windows.iter().map(|(_, window)| &*window.comm);
        self.own_comms().chain(windows).chain(self.rare.files.iter().map(|(_, file)| &*file.comm))
    }

    pub fn standing(&self) -> Standing {
        let comms: foldhash::HashMap<_, _> =
            self.own_comms().map(|comm| (comm.context, comm)).collect();
        let wanted = |key: Key| {
            let in_world = |source| match comms.get(&key.context) {
                Some(comm) => (source < comm.peers.size()).then(|| comm.peers.member(source)),
                // A window's signals name their source in MPI_COMM_WORLD.
                None => self.all_comms().any(|comm| comm.context == key.context).then_some(source),
            };
            Wanted { key, from: u32::try_from(key.source).ok().and_then(in_world) }
        };
        let awaited = || self.requests.iter().filter(|(_, request)| self.is_awaited(request));
        let mut handles: Vec<_> = awaited().map(|(handle, _)| handle).collect();
        handles.sort_unstable();
        let posted =
            self.mailbox.posted.iter().filter(|(_, handle)| handles.binary_search(handle).is_ok());
        let probed = self.rare.probed.filter(|_| self.waiting && self.probing);
        let is_collective = |request: &&Request| {
            matches!(request.undo, Undo::Forbidden)
                && !matches!(
                    request.special.as_deref(),
                    Some(Special::Persistent { partitions: Some(_), .. })
                )
        };
        let handler = awaited()
            .map(|(_, request)| request)
            .find(is_collective)
            .and_then(|request| request.handler.as_ref());
        let collective = handler.and_then(|handler| {
            self.all_comms().find(|comm| std::rc::Rc::ptr_eq(&comm.handler, handler))
        });
        let unmatched =
            self.mailbox.unexpected.iter().filter(|(key, _)| key.context.is_in(Lane::PointToPoint));
        Standing {
            wanted: posted.map(|(key, _)| key).chain(probed).map(wanted).collect(),
            awaited: handles.clone(),
            collective: collective.map(|comm| comm.context),
            entered: self.all_comms().map(|comm| (comm.context, comm.collectives.get())).collect(),
            unmatched: unmatched
                .map(|(_, message)| (message.envelope, message.body.request()))
                .collect(),
        }
    }
}
