//! Messages from one rank to another. These are methods of `Comm`.

const std = @import("std");
const raw = @import("raw.zig");
const errors = @import("errors.zig");
const datatype = @import("datatype.zig");
const Comm = @import("Comm.zig");
const Request = @import("Request.zig");
const Status = @import("Status.zig");
const check = errors.check;
const Error = errors.Error;
const start = datatype.start;
const count = datatype.count;

/// Sends a message. A long one waits for its receive.
pub fn send(comm: Comm, comptime T: type, data: []const T, to: i32, tag: i32) Error!void {
    try check(raw.MPI_Send(start(data), count(data.len), datatype.of(T), to, tag, comm.handle));
}

/// Receives a message, which may be shorter than the buffer.
pub fn receive(comm: Comm, comptime T: type, buffer: []T, from: i32, tag: i32) Error!Status {
    var status: Status = .{};
    try check(raw.MPI_Recv(start(buffer), count(buffer.len), datatype.of(T), from, tag, comm.handle, &status.fields));
    return status;
}

/// Receives a message of any length into a slice that the caller owns.
/// If that cannot be allocated, or is no whole number of `T`, the message stays for another receive.
pub fn receiveAlloc(comm: Comm, comptime T: type, allocator: std.mem.Allocator, from: i32, tag: i32) (Error || std.mem.Allocator.Error)!struct { []T, Status } {
    const found = try probe(comm, from, tag);
    const length = found.count(T) orelse return errors.invalidCount("the message is no whole number of {s}", .{@typeName(T)});
    const buffer = try allocator.alloc(T, length);
    errdefer allocator.free(buffer);
    return .{ buffer, try receive(comm, T, buffer, found.source(), found.tag()) };
}

/// Sends and receives at once, so that a ring of such calls cannot deadlock.
pub fn sendReceive(comm: Comm, comptime T: type, data: []const T, to: i32, buffer: []T, from: i32, tag: i32) Error!Status {
    var status: Status = .{};
    const of = datatype.of(T);
    try check(raw.MPI_Sendrecv(start(data), count(data.len), of, to, tag, start(buffer), count(buffer.len), of, from, tag, comm.handle, &status.fields));
    return status;
}

pub fn startSend(comm: Comm, comptime T: type, data: []const T, to: i32, tag: i32) Error!Request {
    return startWith(raw.MPI_Isend, comm, T, data, to, tag);
}

/// Like `startSend`, but the request ends only once a receive has matched the message.
pub fn startSendSynchronous(comm: Comm, comptime T: type, data: []const T, to: i32, tag: i32) Error!Request {
    return startWith(raw.MPI_Issend, comm, T, data, to, tag);
}

pub fn startReceive(comm: Comm, comptime T: type, buffer: []T, from: i32, tag: i32) Error!Request {
    return startWith(raw.MPI_Irecv, comm, T, buffer, from, tag);
}

fn startWith(comptime call: anytype, comm: Comm, comptime T: type, slice: []const T, peer: i32, tag: i32) Error!Request {
    var request: Request = .{};
    try check(call(start(slice), count(slice.len), datatype.of(T), peer, tag, comm.handle, &request.handle));
    return request;
}

/// Waits for a message, and leaves it for a receive.
pub fn probe(comm: Comm, from: i32, tag: i32) Error!Status {
    var status: Status = .{};
    try check(raw.MPI_Probe(from, tag, comm.handle, &status.fields));
    return status;
}

/// Like `probe`, but gives null in place of waiting.
pub fn tryProbe(comm: Comm, from: i32, tag: i32) Error!?Status {
    var status: Status = .{};
    var found: i32 = 0;
    try check(raw.MPI_Iprobe(from, tag, comm.handle, &found, &status.fields));
    return if (found != 0) status else null;
}
