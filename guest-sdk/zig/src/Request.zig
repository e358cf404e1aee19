//! A nonblocking operation. Its buffer must stay valid and untouched until the request has ended.

const raw = @import("raw.zig");
const errors = @import("errors.zig");
const check = errors.check;
const Error = errors.Error;
const Status = @import("Status.zig");
const Request = @This();

/// A request that has ended is like a new `.{}`: waiting for it returns at once.
handle: raw.MPI_Request = raw.MPI_REQUEST_NULL,

pub fn wait(request: *Request) Error!Status {
    var status: Status = .{};
    try check(raw.MPI_Wait(&request.handle, &status.fields));
    return status;
}

/// Like `wait`, but gives null in place of waiting.
pub fn poll(request: *Request) Error!?Status {
    var status: Status = .{};
    var has_ended: i32 = 0;
    try check(raw.MPI_Test(&request.handle, &has_ended, &status.fields));
    return if (has_ended != 0) status else null;
}

/// Withdraws the operation unless it has been matched, and waits until it has ended.
/// It can be deferred, to end a request on every way out of its buffer's block.
pub fn cancel(request: *Request) Error!Status {
    if (request.handle != raw.MPI_REQUEST_NULL) try check(raw.MPI_Cancel(&request.handle));
    return request.wait();
}

/// Waits for every request, even if one fails, and gives the first error.
pub fn waitAll(requests: []Request) Error!void {
    var outcome: Error!void = {};
    for (requests) |*request| {
        const own = check(raw.MPI_Wait(&request.handle, raw.MPI_STATUS_IGNORE));
        if (outcome) |_| outcome = own else |_| {}
    }
    return outcome;
}

/// Waits until one request has ended. Gives null once all have.
pub fn waitAny(requests: []Request) Error!?struct { index: usize, status: Status } {
    comptime if (@sizeOf(Request) != @sizeOf(raw.MPI_Request)) unreachable;
    var status: Status = .{};
    var index: i32 = 0;
    try check(raw.MPI_Waitany(@intCast(requests.len), @ptrCast(requests.ptr), &index, &status.fields));
    return if (index == raw.MPI_UNDEFINED) null else .{ .index = @intCast(index), .status = status };
}
