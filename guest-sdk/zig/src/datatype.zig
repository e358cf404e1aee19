//! Describes Zig's types and slices to MPI.

const raw = @import("raw.zig");
const check = @import("errors.zig").check;

/// The datatype of a number, or of an array or a struct of such types. Any other does not compile.
/// Fields travel in the order of their declaration and without padding.
pub inline fn of(comptime T: type) raw.MPI_Datatype {
    return switch (T) {
        i8 => raw.MPI_INT8_T,
        i16 => raw.MPI_INT16_T,
        i32, isize, c_int => raw.MPI_INT32_T,
        i64 => raw.MPI_INT64_T,
        u8 => raw.MPI_UINT8_T,
        u16 => raw.MPI_UINT16_T,
        u32, usize, c_uint => raw.MPI_UINT32_T,
        u64 => raw.MPI_UINT64_T,
        f32 => raw.MPI_FLOAT,
        f64 => raw.MPI_DOUBLE,
        else => Composite(T).get(),
    };
}

fn Composite(comptime T: type) type {
    return struct {
        var committed: ?raw.MPI_Datatype = null;

        fn get() raw.MPI_Datatype {
            if (committed == null) committed = build() catch @panic("MPI cannot describe " ++ @typeName(T));
            return committed.?;
        }

        fn build() !raw.MPI_Datatype {
            var inner: raw.MPI_Datatype = undefined;
            switch (@typeInfo(T)) {
                .array => |array| try check(raw.MPI_Type_contiguous(array.len, of(array.child), &inner)),
                .@"struct" => |info| inner = try ofFields(info),
                else => @compileError(@typeName(T) ++ " cannot travel in an MPI message, which may hold any bytes"),
            }
            var sized: raw.MPI_Datatype = undefined;
            try check(raw.MPI_Type_create_resized(inner, 0, @sizeOf(T), &sized));
            try check(raw.MPI_Type_free(&inner));
            try check(raw.MPI_Type_commit(&sized));
            return sized;
        }

        fn ofFields(comptime info: @FieldType(@TypeOf(@typeInfo(T)), "struct")) !raw.MPI_Datatype {
            var new: raw.MPI_Datatype = undefined;
            if (info.layout == .@"packed") @compileError("send the backing integer of " ++ @typeName(T));
            const ones: [info.field_names.len]i32 = @splat(1);
            var offsets: [ones.len]isize = undefined;
            var types: [ones.len]raw.MPI_Datatype = undefined;
            inline for (info.field_names, info.field_types, 0..) |name, Field, index| {
                offsets[index] = @offsetOf(T, name);
                types[index] = of(Field);
            }
            try check(raw.MPI_Type_create_struct(ones.len, &ones, &offsets, &types, &new));
            return new;
        }
    };
}

/// An empty slice may point anywhere, even to where `MPI_IN_PLACE` does.
pub inline fn start(slice: anytype) ?*anyopaque {
    return if (slice.len == 0) null else @ptrCast(@constCast(slice.ptr));
}

/// MPI refuses the negative count of a slice that is too long.
pub inline fn count(length: usize) i32 {
    return @bitCast(length);
}
