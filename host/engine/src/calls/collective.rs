//! The collectives that move data without combining it.

use super::prelude::*;
use crate::collective::{Root, Team, Topic, collective};

pub fn root_of(comm: &Comm, root: Arg) -> Result<Root> {
    Ok(match root.value as i32 {
        mpi::ROOT if comm.is_inter => Root::Here,
        mpi::PROC_NULL if comm.is_inter => Root::Beside,
        _ => match comm.peer(root, mpi::ERR_ROOT)? {
            root if root == comm.rank && !comm.is_inter => Root::Here,
            root => Root::Peer(root),
        },
    })
}

/// Arguments that describe a buffer for each peer.
pub trait PerPeer: Copy {
    fn start(self) -> Arg;

    fn check(self, r: &Rank, peers: u32) -> Result<Blocks>;
}

impl PerPeer for Data {
    fn start(self) -> Arg {
        self.start
    }

    fn check(self, r: &Rank, peers: u32) -> Result<Blocks> {
        self.blocks(r, peers)
    }
}

impl PerPeer for Varied {
    fn start(self) -> Arg {
        self.start
    }

    fn check(self, r: &Rank, peers: u32) -> Result<Blocks> {
        self.blocks(r, peers)
    }
}

/// MPI forbids one buffer as both input and output, and programs that try mean `MPI_IN_PLACE`.
#[inline(always)]
pub fn require_distinct(argument: Arg, send: &Buffer, receive: &Buffer) -> Result {
    let is_same =
        send.address == receive.address && send.layout.is_none() && receive.layout.is_none();
    if is_same && send.bytes > 0 && receive.bytes > 0 {
        return Err(argument.invalid_pointer(
            mpi::ERR_BUFFER,
            "it is also the other buffer; pass MPI_IN_PLACE for that",
        ));
    }
    Ok(())
}

/// The arguments of a gather or a scatter: the rank's own block, and the root's for everyone.
fn rooted(
    r: &Rank,
    own: Data,
    all: impl PerPeer,
    root: Arg,
    comm: &Comm,
) -> Result<(Root, Option<Buffer>, Blocks)> {
    let root = root_of(comm, root)?;
    let all = if root == Root::Here { all.check(r, comm.peers.size())? } else { Blocks::default() };
    let buffer = match root {
        Root::Peer(_) => Some(own.buffer(r)?),
        Root::Here if !comm.is_inter && !own.is_in_place() => {
            let buffer = own.buffer(r)?;
            require_distinct(own.start, &buffer, &all.get(comm.rank))?;
            Some(buffer)
        }
        Root::Here | Root::Beside => None,
    };
    Ok((root, buffer, all))
}

#[inline(always)]
pub fn barrier(_: &mut Rank, comm: Rc<Comm>) -> Result<impl Operation + Clone + use<>> {
    Ok(crate::collective::barrier(comm, Topic::Barrier))
}

pub fn bcast(
    r: &mut Rank,
    data: Data,
    root: Arg,
    comm: Rc<Comm>,
) -> Result<impl Operation + Clone + use<>> {
    let root = root_of(&comm, root)?;
    let buffer = if root == Root::Beside { Buffer::default() } else { data.buffer(r)? };
    Ok(collective(comm, Topic::Broadcast, async move |team: Team| {
        team.broadcast(root, &buffer).await;
        Ok(())
    }))
}

pub fn gather<P: PerPeer>(
    r: &mut Rank,
    own: Data,
    all: P,
    root: Arg,
    comm: Rc<Comm>,
) -> Result<impl Operation + Clone + use<P>> {
    let (root, own, all) = rooted(r, own, all, root, &comm)?;
    let bytes = all.host_bytes();
    let schedule = async move |team: Team| {
        team.gather(root, own, &all).await;
        Ok(())
    };
    collective(comm, Topic::Gather, schedule).holding(r, bytes)
}

pub fn scatter<P: PerPeer>(
    r: &mut Rank,
    all: P,
    own: Data,
    root: Arg,
    comm: Rc<Comm>,
) -> Result<impl Operation + Clone + use<P>> {
    let (root, own, all) = rooted(r, own, all, root, &comm)?;
    let bytes = all.host_bytes();
    let schedule = async move |team: Team| {
        team.scatter(root, &all, own).await;
        Ok(())
    };
    collective(comm, Topic::Scatter, schedule).holding(r, bytes)
}

fn exchange(
    r: &Rank,
    topic: Topic,
    send: Option<Blocks>,
    receive: Blocks,
    comm: Rc<Comm>,
) -> Result<impl Operation + Clone + use<>> {
    let bytes = receive.host_bytes() + send.as_ref().map_or(0, Blocks::host_bytes);
    let offer = send.clone().map(|send| (send, receive.clone()));
    let operation = collective(comm, topic, async move |team: Team| {
        team.exchange(send.as_ref(), &receive).await
    })
    .holding(r, bytes)?;
    Ok(match offer {
        Some((send, receive)) => operation.meeting_to_exchange(r, send, receive),
        None => operation,
    })
}

pub fn allgather<P: PerPeer>(
    r: &mut Rank,
    own: Data,
    all: P,
    comm: Rc<Comm>,
) -> Result<impl Operation + Clone + use<P>> {
    let receive = all.check(r, comm.peers.size())?;
    let is_in_place = own.is_in_place() && !comm.is_inter;
    let send = if is_in_place { receive.get(comm.rank) } else { own.buffer(r)? };
    if !is_in_place && !comm.is_inter {
        require_distinct(own.start, &send, &receive.get(comm.rank))?;
    }
    exchange(r, Topic::Allgather, Some(Blocks::same(send)), receive, comm)
}

pub fn alltoall<P: PerPeer>(
    r: &mut Rank,
    out: P,
    into: P,
    comm: Rc<Comm>,
) -> Result<impl Operation + Clone + use<P>> {
    let receive = into.check(r, comm.peers.size())?;
    let send = (comm.is_inter || !out.start().is(mpi::IN_PLACE))
        .then(|| out.check(r, comm.peers.size()))
        .transpose()?;
    if let Some(send) = &send {
        require_distinct(out.start(), &send.get(0), &receive.get(0))?;
    }
    exchange(r, Topic::Alltoall, send, receive, comm)
}

pub use {
    allgather as allgatherv, alltoall as alltoallv, alltoall as alltoallw, gather as gatherv,
    scatter as scatterv,
};
