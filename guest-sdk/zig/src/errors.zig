//! MPI's error classes as an error set.

const std = @import("std");
const raw = @import("raw.zig");

pub const Error = error{
    /// A buffer or a message has the wrong length.
    InvalidCount,
    InvalidRank,
    InvalidRoot,
    InvalidTag,
    InvalidComm,
    /// The request does not allow this.
    InvalidRequest,
    /// The reduction is not defined for the type.
    InvalidOp,
    InvalidArgument,
    /// The message is longer than the buffer.
    Truncated,
    /// Any other class.
    MpiFailed,
};

var last_error: ?Error = null;
var text: [raw.MPI_MAX_ERROR_STRING]u8 = undefined;
var text_length: usize = 0;

/// Turns what a function in `raw` returned into an error.
pub inline fn check(code: i32) Error!void {
    if (code != raw.MPI_SUCCESS) return fromHost(code);
}

/// The details of the latest error, valid until the next one.
pub fn lastMessage() []const u8 {
    return text[0..text_length];
}

/// The details, if that was the latest error.
pub fn messageOf(err: anyerror) ?[]const u8 {
    return if (err == last_error orelse return null) lastMessage() else null;
}

/// MPI sees only where a buffer starts. So this check is all that keeps it inside the slice.
pub fn requireLength(comptime what: []const u8, length: usize, needed: u64) Error!void {
    if (length != needed) return invalidCount(what ++ " has {d} elements, where the call needs {d}", .{ length, needed });
}

pub fn invalidCount(comptime format: []const u8, args: anytype) Error {
    text_length = if (std.fmt.bufPrint(&text, format, args)) |written| written.len else |_| text.len;
    return remember(error.InvalidCount);
}

fn fromHost(code: i32) Error {
    @branchHint(.cold);
    var length: i32 = 0;
    _ = raw.MPI_Error_string(code, &text, &length);
    text_length = @intCast(length);
    return remember(switch (code) {
        raw.MPI_ERR_COUNT => error.InvalidCount,
        raw.MPI_ERR_RANK => error.InvalidRank,
        raw.MPI_ERR_ROOT => error.InvalidRoot,
        raw.MPI_ERR_TAG => error.InvalidTag,
        raw.MPI_ERR_COMM => error.InvalidComm,
        raw.MPI_ERR_REQUEST => error.InvalidRequest,
        raw.MPI_ERR_OP => error.InvalidOp,
        raw.MPI_ERR_ARG => error.InvalidArgument,
        raw.MPI_ERR_TRUNCATE => error.Truncated,
        else => error.MpiFailed,
    });
}

fn remember(err: Error) Error {
    last_error = err;
    return err;
}
