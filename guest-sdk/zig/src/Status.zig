//! Describes a message that was received or probed.

const std = @import("std");
const raw = @import("raw.zig");
const datatype = @import("datatype.zig");
const Status = @This();

fields: raw.MPI_Status = std.mem.zeroes(raw.MPI_Status),

pub fn source(status: Status) i32 {
    return status.fields.MPI_SOURCE;
}

pub fn tag(status: Status) i32 {
    return status.fields.MPI_TAG;
}

/// How many `T` the message holds, if that is a whole number.
pub fn count(status: Status, comptime T: type) ?usize {
    var elements: i32 = raw.MPI_UNDEFINED;
    _ = raw.MPI_Get_count(&status.fields, datatype.of(T), &elements);
    return std.math.cast(usize, elements);
}

/// Whether a cancel withdrew the operation. If not, it took place in full.
pub fn wasCancelled(status: Status) bool {
    var flag: i32 = 0;
    _ = raw.MPI_Test_cancelled(&status.fields, &flag);
    return flag != 0;
}
