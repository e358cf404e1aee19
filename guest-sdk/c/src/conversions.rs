//! Builds libc's conversions between text and floating point once for each precision.
//!
//! zig's build does all of them in `long double`, which is a quad computed in software.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::cache;
use crate::library::{Tool, add_to_archive, joined};
use crate::zig::Zig;

/// It must be linked before libc.
pub const ARCHIVE: &str = "libconversions.a";

const CHOOSER: &str = include_str!("conversions.c");
const SOURCES: [&str; 2] = [
    "lib/libc/wasi/libc-top-half/musl/src/internal/floatscan.c",
    "lib/libc/wasi/libc-top-half/musl/src/stdio/vfprintf.c",
];
const PRECISIONS: [&[&str]; 2] = [
    &["-D__floatscan=__wasmpi_scan_quad", "-Dvfprintf=__wasmpi_print_quad"],
    &[
        "-D__floatscan=__wasmpi_scan_double",
        "-Dvfprintf=__wasmpi_print_double",
        "-D__wasilibc_printscan_no_long_double",
        "-D__wasilibc_printscan_full_support_option=\"\"",
    ],
];
const FLAGS: [&str; 3] = ["-O2", "-w", "-std=gnu17"];
const INCLUDE_FOLDERS: [&str; 7] = [
    "lib/libc/wasi/libc-top-half/musl/src/include",
    "lib/libc/musl/src/include",
    "lib/libc/wasi/libc-top-half/musl/src/internal",
    "lib/libc/musl/src/internal",
    "lib/libc/wasi/libc-top-half/musl/arch/wasm32",
    "lib/libc/musl/arch/generic",
    "lib/libc/wasi/libc-top-half/headers/private",
];

/// Returns the folder with [`ARCHIVE`].
pub fn build(zig: &Zig, clang: &Tool) -> Result<PathBuf> {
    let includes = INCLUDE_FOLDERS.map(|folder| joined("-I", zig.path(folder)));
    let clang = clang.with(FLAGS).with(includes);
    let recipe = clang.words().iter().map(|word| word.as_encoded_bytes());
    let rest = PRECISIONS.concat().into_iter().chain(SOURCES).chain([CHOOSER]);
    let recipe = recipe.chain(rest.map(str::as_bytes));
    cache::part(&format!("conversions-{}", cache::fingerprint(recipe)), |folder, scratch| {
        let (archiver, archive) = (zig.tool("ar"), folder.join(ARCHIVE));
        let sources = SOURCES.map(|source| zig.path(source));
        for precision in PRECISIONS {
            add_to_archive(&archiver, &archive, &clang.with(precision), &sources, scratch)?;
        }
        let chooser = scratch.join("conversions.c");
        fs::write(&chooser, CHOOSER)?;
        add_to_archive(&archiver, &archive, &clang, &[chooser], scratch)
    })
}
