//! The calls that all ranks make together. These are methods of `Comm`.
//!
//! A slice for all ranks holds a block for each, in their order. Where only the root needs a slice,
//! the other ranks' is unused and may be empty.

const raw = @import("raw.zig");
const errors = @import("errors.zig");
const datatype = @import("datatype.zig");
const Comm = @import("Comm.zig");
const check = errors.check;
const Error = errors.Error;
const requireLength = errors.requireLength;
const start = datatype.start;
const count = datatype.count;

/// How a reduction combines two numbers. The last three are for integers.
pub const Op = enum {
    sum,
    product,
    min,
    max,
    bit_and,
    bit_or,
    bit_xor,

    fn handle(op: Op) raw.MPI_Op {
        return switch (op) {
            .sum => raw.MPI_SUM,
            .product => raw.MPI_PROD,
            .min => raw.MPI_MIN,
            .max => raw.MPI_MAX,
            .bit_and => raw.MPI_BAND,
            .bit_or => raw.MPI_BOR,
            .bit_xor => raw.MPI_BXOR,
        };
    }
};

/// Waits until every rank has come here.
pub fn barrier(comm: Comm) Error!void {
    try check(raw.MPI_Barrier(comm.handle));
}

/// Copies the root's buffer into everyone's.
pub fn broadcast(comm: Comm, comptime T: type, buffer: []T, root: u31) Error!void {
    try check(raw.MPI_Bcast(start(buffer), count(buffer.len), datatype.of(T), root, comm.handle));
}

/// Collects everyone's data in the root's buffer.
pub fn gather(comm: Comm, comptime T: type, data: []const T, buffer: []T, root: u31) Error!void {
    if (root == comm.rank) try requireLength("the buffer", buffer.len, @as(u64, comm.size) * data.len);
    try check(raw.MPI_Gather(start(data), count(data.len), datatype.of(T), start(buffer), count(data.len), datatype.of(T), root, comm.handle));
}

/// Gives each rank its block of the root's data.
pub fn scatter(comm: Comm, comptime T: type, data: []const T, buffer: []T, root: u31) Error!void {
    if (root == comm.rank) try requireLength("the data", data.len, @as(u64, comm.size) * buffer.len);
    try check(raw.MPI_Scatter(start(data), count(buffer.len), datatype.of(T), start(buffer), count(buffer.len), datatype.of(T), root, comm.handle));
}

/// Collects everyone's data in everyone's buffer.
pub fn allGather(comm: Comm, comptime T: type, data: []const T, buffer: []T) Error!void {
    try exchange(raw.MPI_Allgather, comm, T, data, buffer, data.len);
}

/// Sends a block to each rank, and receives one from each.
pub fn allToAll(comm: Comm, comptime T: type, data: []const T, buffer: []T) Error!void {
    const block = data.len / comm.size;
    try requireLength("the data", data.len, block * comm.size);
    try exchange(raw.MPI_Alltoall, comm, T, data, buffer, block);
}

fn exchange(comptime call: anytype, comm: Comm, comptime T: type, data: []const T, buffer: []T, block: usize) Error!void {
    try requireLength("the buffer", buffer.len, @as(u64, comm.size) * block);
    try check(call(start(data), count(block), datatype.of(T), start(buffer), count(block), datatype.of(T), comm.handle));
}

/// Gives the root the combination of all ranks' data, element by element.
pub fn reduce(comm: Comm, comptime T: type, data: []const T, result: []T, op: Op, root: u31) Error!void {
    if (root == comm.rank) try requireLength("the result", result.len, data.len);
    try check(raw.MPI_Reduce(start(data), start(result), count(data.len), datatype.of(T), op.handle(), root, comm.handle));
}

/// Gives the combination to every rank. `result` may be the same slice as `data`.
pub fn allReduce(comm: Comm, comptime T: type, data: []const T, result: []T, op: Op) Error!void {
    try combine(raw.MPI_Allreduce, comm, T, data, result, op);
}

/// An `allReduce` of one value.
pub fn allReduceValue(comm: Comm, comptime T: type, value: T, op: Op) Error!T {
    var result = [1]T{value};
    try allReduce(comm, T, &result, &result, op);
    return result[0];
}

/// Gives each rank the combination of its own data and that of the ranks before it.
pub fn scan(comm: Comm, comptime T: type, data: []const T, result: []T, op: Op) Error!void {
    try combine(raw.MPI_Scan, comm, T, data, result, op);
}

fn combine(comptime call: anytype, comm: Comm, comptime T: type, data: []const T, result: []T, op: Op) Error!void {
    try requireLength("the result", result.len, data.len);
    const from = if (data.ptr == result.ptr) raw.MPI_IN_PLACE else start(data);
    try check(call(from, start(result), count(data.len), datatype.of(T), op.handle(), comm.handle));
}
