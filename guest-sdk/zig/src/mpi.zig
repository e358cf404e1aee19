//! MPI for Zig programs that run under wasmpi.

const std = @import("std");
const errors = @import("errors.zig");

pub const raw = @import("raw.zig");
pub const Comm = @import("Comm.zig");
pub const Request = @import("Request.zig");
pub const Status = @import("Status.zig");
pub const Op = Comm.Op;
pub const Error = errors.Error;
pub const check = errors.check;
pub const lastErrorMessage = errors.lastMessage;
pub const datatypeOf = @import("datatype.zig").of;

pub const any_source = raw.MPI_ANY_SOURCE;
pub const any_tag = raw.MPI_ANY_TAG;
/// A peer that does nothing, as beyond the edge of a grid.
pub const proc_null = raw.MPI_PROC_NULL;

/// Starts MPI, calls `body(world, args...)` and finalizes MPI.
/// If `body` fails, the rank says why and ends the whole job with status 1.
pub fn run(comptime body: anytype, args: anytype) void {
    const world = init() catch |err| fail(0, err);
    const outcome: anyerror!void = @call(.auto, body, .{world} ++ args);
    outcome catch |err| fail(world.rank, err);
    finalize() catch |err| fail(world.rank, err);
}

fn fail(rank: u31, err: anyerror) noreturn {
    const details = errors.messageOf(err) orelse "";
    std.debug.print("rank {d} failed: {t}{s}{s}\n", .{ rank, err, if (details.len > 0) ": " else "", details });
    abort(1);
}

/// Starts MPI if need be, and gives the communicator of all ranks.
pub fn init() Error!Comm {
    var is_started: i32 = 0;
    try check(raw.MPI_Initialized(&is_started));
    if (is_started == 0) try check(raw.MPI_Init(null, null));
    try check(raw.MPI_Comm_set_errhandler(raw.MPI_COMM_WORLD, raw.MPI_ERRORS_RETURN));
    return .fromHandle(raw.MPI_COMM_WORLD);
}

/// Ends MPI. It waits for all ranks, so a rank that fails should `abort` instead: do not defer it.
pub fn finalize() Error!void {
    try check(raw.MPI_Finalize());
}

/// Ends every rank, and makes `status` the exit status of the job.
pub fn abort(status: i32) noreturn {
    _ = raw.MPI_Abort(raw.MPI_COMM_WORLD, status);
    @trap();
}

/// Seconds since some moment in the past.
pub fn time() f64 {
    return raw.MPI_Wtime();
}

comptime {
    _ = @import("exports.zig");
}
