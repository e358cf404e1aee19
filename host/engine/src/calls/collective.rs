//! The collectives that move data without combining it.

use super::prelude::*;
use crate::collective::{Root, Topic, broadcast, exchange, rooted};

#[inline(always)]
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

    #[inline(always)]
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
#[inline(always)]
fn blocks_of(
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

#[inline(always)]
pub fn bcast(
    r: &mut Rank,
    data: Data,
    root: Arg,
    comm: Rc<Comm>,
) -> Result<impl Operation + Clone + use<>> {
    let root = root_of(&comm, root)?;
    let buffer = if root == Root::Beside { Buffer::default() } else { data.buffer(r)? };
    Ok(broadcast(r, comm, root, buffer))
}

#[inline(always)]
pub fn gather<P: PerPeer>(
    r: &mut Rank,
    own: Data,
    all: P,
    root: Arg,
    comm: Rc<Comm>,
) -> Result<impl Operation + Clone + use<P>> {
    let blocks = blocks_of(r, own, all, root, &comm)?;
    rooted(r, comm, Topic::Gather, blocks)
}

#[inline(always)]
pub fn scatter<P: PerPeer>(
    r: &mut Rank,
    all: P,
    own: Data,
    root: Arg,
    comm: Rc<Comm>,
) -> Result<impl Operation + Clone + use<P>> {
    let blocks = blocks_of(r, own, all, root, &comm)?;
    rooted(r, comm, Topic::Scatter, blocks)
}

#[inline(always)]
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
    crate::collective::allgather(r, comm, send, receive)
}

#[inline(always)]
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
    exchange(r, comm, Topic::Alltoall, send, receive)
}

pub use {
    allgather as allgatherv, alltoall as alltoallv, alltoall as alltoallw, gather as gatherv,
    scatter as scatterv,
};
