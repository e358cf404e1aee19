//! Lets the host allocate inside the guest. A module exports these if it is linked with `rdynamic`.

const std = @import("std");

const allocator = std.heap.wasm_allocator;

/// Stands before each block, since Zig's allocators must be told what they free.
const Header = extern struct { size: usize, alignment: usize };

export fn mpi_alloc(size: usize, requested_alignment: usize) ?[*]u8 {
    const alignment = @max(requested_alignment, @sizeOf(Header));
    const total = std.math.add(usize, size, alignment) catch return null;
    const start = allocator.rawAlloc(total, .fromByteUnits(alignment), @returnAddress()) orelse return null;
    headerOf(start + alignment).* = .{ .size = total, .alignment = alignment };
    return start + alignment;
}

export fn mpi_free(block: [*]u8) void {
    const header = headerOf(block).*;
    const start = block - header.alignment;
    allocator.rawFree(start[0..header.size], .fromByteUnits(header.alignment), @returnAddress());
}

fn headerOf(block: [*]u8) *Header {
    return @ptrCast(@alignCast(block - @sizeOf(Header)));
}
