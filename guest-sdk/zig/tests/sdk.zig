//! What the shared scenarios leave out. Every test runs on four ranks.

const std = @import("std");
const mpi = @import("mpi");
const expectEqual = std.testing.expectEqual;
const expectError = std.testing.expectError;

test "every raw binding compiles" {
    @setEvalBranchQuota(100_000);
    comptime for (@typeInfo(mpi.raw).@"struct".decl_names) |name| {
        _ = &@field(mpi.raw, name);
    };
    try expectEqual(32, @sizeOf(mpi.raw.MPI_Status));
}

test "fields travel in their order without padding" {
    const world = try mpi.init();
    const Nested = struct { first: u8, rest: [2]struct { wide: u16, narrow: u8 } };
    const value: Nested = .{ .first = 1, .rest = .{ .{ .wide = 0x0302, .narrow = 4 }, .{ .wide = 0x0605, .narrow = 7 } } };
    try world.send(Nested, &.{value}, world.rank, 0);
    try expectError(error.InvalidCount, world.receiveAlloc(u16, std.testing.allocator, world.rank, 0));
    const bytes, _ = try world.receiveAlloc(u8, std.testing.allocator, world.rank, mpi.any_tag);
    defer std.testing.allocator.free(bytes);
    try std.testing.expectEqualSlices(u8, &.{ 1, 2, 3, 4, 5, 6, 7 }, bytes);
}

test "waitAny gives the request that ended, and waitAll the first error" {
    const world = try mpi.init();
    var buffers: [3][1]i32 = @splat(.{0});
    var requests: [3]mpi.Request = undefined;
    for (&requests, &buffers, 0..) |*request, *buffer, tag| {
        request.* = try world.startReceive(i32, buffer, world.rank, @intCast(tag));
    }
    try expectEqual(null, try requests[1].poll());
    try world.send(i32, &.{5}, world.rank, 1);
    try expectEqual(1, (try mpi.Request.waitAny(&requests)).?.index);
    try world.send(i32, &.{ 6, 6 }, world.rank, 0);
    try world.send(i32, &.{7}, world.rank, 2);
    try expectError(error.Truncated, mpi.Request.waitAll(&requests));
    try expectEqual(.{ 5, 7 }, .{ buffers[1][0], buffers[2][0] });
    try expectEqual(null, try mpi.Request.waitAny(&requests));
}

test "a slice that is too short never reaches MPI" {
    const world = try mpi.init();
    var three: [3]u8 = undefined;
    try expectError(error.InvalidCount, world.gather(u8, "a", &three, world.rank));
    try expectError(error.InvalidCount, world.scatter(u8, "abcd", &three, world.rank));
    try expectError(error.InvalidCount, world.allToAll(u8, "abcd", &three));
    try expectError(error.InvalidCount, world.reduce(u8, "abcd", &three, .sum, world.rank));
    try expectError(error.InvalidCount, world.allReduce(u8, "abcd", &three, .sum));
    try expectError(error.InvalidCount, world.allGather(u8, "a", &three));
    try std.testing.expectEqualStrings("the buffer has 3 elements, where the call needs 4", mpi.lastErrorMessage());
}

test "the host allocates from the guest's heap" {
    _ = try mpi.init();
    const pages_before = @wasmMemorySize(0);
    var blocks: [100][*]u8 = undefined;
    for (&blocks) |*block| try mpi.check(mpi.raw.MPI_Alloc_mem(100, mpi.raw.MPI_INFO_NULL, @ptrCast(block)));
    // Without `mpi_alloc`, each block would take a page.
    try std.testing.expect(@wasmMemorySize(0) - pages_before < 5);
    for (blocks) |block| try mpi.check(mpi.raw.MPI_Free_mem(block));
}

test "MPI ends after the last test" {
    try mpi.finalize();
    var is_finalized: i32 = 0;
    try mpi.check(mpi.raw.MPI_Finalized(&is_finalized));
    try expectEqual(1, is_finalized);
}
