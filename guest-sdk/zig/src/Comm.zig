//! A set of ranks, with a space of messages that no other communicator sees.

const raw = @import("raw.zig");
const errors = @import("errors.zig");
const messages = @import("messages.zig");
const collectives = @import("collectives.zig");
const check = errors.check;
const Error = errors.Error;
const Comm = @This();

handle: raw.MPI_Comm,
/// A `u31` serves both as an index and as a peer.
rank: u31,
size: u31,

pub fn fromHandle(handle: raw.MPI_Comm) Error!Comm {
    var rank: i32 = 0;
    var size: i32 = 0;
    try check(raw.MPI_Comm_rank(handle, &rank));
    try check(raw.MPI_Comm_size(handle, &size));
    return .{ .handle = handle, .rank = @intCast(rank), .size = @intCast(size) };
}

/// The same ranks with their own messages. All ranks call this, and later `deinit`.
pub fn duplicate(comm: Comm) Error!Comm {
    var new: raw.MPI_Comm = undefined;
    try check(raw.MPI_Comm_dup(comm.handle, &new));
    return fromHandle(new);
}

/// The ranks that pass the same `color`, ordered by `key` and then as they are here.
pub fn split(comm: Comm, color: u31, key: i32) Error!Comm {
    var new: raw.MPI_Comm = undefined;
    try check(raw.MPI_Comm_split(comm.handle, color, key, &new));
    return fromHandle(new);
}

/// Frees a communicator from `duplicate` or `split`. It waits for nobody, so it can be deferred.
pub fn deinit(comm: Comm) void {
    var handle = comm.handle;
    _ = raw.MPI_Comm_free(&handle);
}

pub const send = messages.send;
pub const receive = messages.receive;
pub const receiveAlloc = messages.receiveAlloc;
pub const sendReceive = messages.sendReceive;
pub const startSend = messages.startSend;
pub const startSendSynchronous = messages.startSendSynchronous;
pub const startReceive = messages.startReceive;
pub const probe = messages.probe;
pub const tryProbe = messages.tryProbe;

pub const Op = collectives.Op;
pub const barrier = collectives.barrier;
pub const broadcast = collectives.broadcast;
pub const gather = collectives.gather;
pub const scatter = collectives.scatter;
pub const allGather = collectives.allGather;
pub const allToAll = collectives.allToAll;
pub const reduce = collectives.reduce;
pub const allReduce = collectives.allReduce;
pub const allReduceValue = collectives.allReduceValue;
pub const scan = collectives.scan;
