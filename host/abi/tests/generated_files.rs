//! Keeps the SDKs' raw bindings and the JSON table current. With `UPDATE_DOCS=1` it rewrites them.

use std::path::Path;
use std::{env, fs};
use wasmpi_abi::{assemblyscript, go, json, rust, zig};

#[test]
fn the_generated_files_match_the_table() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    for (name, current) in [
        ("docs/abi.json", json::table()),
        ("guest-sdk/assemblyscript/assembly/raw.ts", assemblyscript::bindings()),
        ("guest-sdk/go/raw/raw.go", go::bindings()),
        ("guest-sdk/rust/src/raw.rs", rust::bindings()),
        ("guest-sdk/zig/src/raw.zig", zig::bindings()),
    ] {
        if env::var_os("UPDATE_DOCS").is_some() {
            fs::write(root.join(name), &current).unwrap();
        }
        assert!(
            fs::read_to_string(root.join(name)).unwrap() == current,
            "{name} is stale: run UPDATE_DOCS=1 cargo test -p wasmpi-abi"
        );
    }
}
