//! The MPI 5.0 standard ABI on wasm32, as one table.
//!
//! The files in `table/` are the only place where a function's signature or a constant's value is
//! written. The C header, the SDKs' raw bindings, the engine's argument decoding and the host's
//! imports come from them.

pub mod assemblyscript;
pub mod c;
pub mod go;
pub mod json;
pub mod markdown;
mod model;
mod parse;
pub mod rust;
mod types;
pub mod zig;

pub use model::{Constant, Form, Function, Handle, Kind, Parameter, Passing, ValueType};
use std::sync::LazyLock;

/// The WebAssembly module name that guests import MPI from.
pub const IMPORT_MODULE: &str = "mpi";

/// Every function with all of its forms, sorted by name.
pub fn functions() -> &'static [Function] {
    static ALL: LazyLock<Vec<Function>> = LazyLock::new(|| {
        let mut all = parse::functions(include_str!("../table/functions.txt"));
        all.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        all
    });
    &ALL
}

/// The position in [`functions`] of the function with this C name.
pub fn function_index(name: &str) -> Option<usize> {
    functions().binary_search_by(|function| function.name.as_str().cmp(name)).ok()
}

/// The types of the functions that a guest hands to MPI.
pub fn callbacks() -> Vec<Function> {
    parse::functions(include_str!("../table/callbacks.txt"))
}

/// Every constant, in the table's order.
pub fn constants() -> &'static [Constant] {
    static ALL: LazyLock<Vec<Constant>> =
        LazyLock::new(|| parse::constants(include_str!("../table/constants.txt")));
    &ALL
}

/// The usual name of a value of a C type, such as `MPI_INT` for `("MPI_Datatype", 0x209)`.
pub fn constant_name(c_type: &str, value: i64) -> Option<&'static str> {
    let found = constants().iter().find(|c| c.c_type == c_type && c.value == value);
    found.map(|constant| constant.name.as_str())
}
