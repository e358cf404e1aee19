//! Builds wasi-libc and the compiler's runtime from the wheel.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cache;
use crate::library::{entries, run_step};
use crate::zig::{self, Zig};

pub const START_FILE: &str = "crt1-command.o";
/// Part of zig's libc is written in Zig, and lands in an archive of its own.
pub const ARCHIVES: [&str; 3] = ["libc.a", "libzigc.a", "libcompiler_rt.a"];

/// Without debug information in the libraries, the first frame that has a line is the user's.
const FLAGS: [&str; 4] = ["--target=wasm32-wasi", "-mcpu=lime1+simd128+bulk_memory", "-O2", "-s"];

/// Returns the folder with [`START_FILE`] and [`ARCHIVES`].
pub fn build(zig: &Zig) -> Result<PathBuf> {
    let name = format!("libc-{}", cache::fingerprint(FLAGS.iter().chain([&zig::NAME])));
    cache::part(&name, |folder, scratch| {
        eprintln!("wasmpi: building the C library");
        // `zig cc` knows the recipe, and follows it the first time that it links a program.
        fs::write(scratch.join("empty.c"), "int main(void) { return 0; }\n")?;
        let zig_cache = scratch.join("cache");
        run_step(
            (zig.tool("cc").with(FLAGS).command().arg("empty.c").current_dir(scratch))
                .env("ZIG_LIB_DIR", zig.path("lib"))
                .env("ZIG_GLOBAL_CACHE_DIR", &zig_cache)
                .env("ZIG_LOCAL_CACHE_DIR", &zig_cache)
                .env_remove("ZIG_LIBC"),
        )?;
        for name in ARCHIVES.into_iter().chain([START_FILE]) {
            fs::rename(find_output(&zig_cache, name)?, folder.join(name))?;
        }
        Ok(())
    })
}

fn find_output(zig_cache: &Path, name: &str) -> Result<PathBuf> {
    let mut candidates = entries(&zig_cache.join("o"))?.into_iter().map(|step| step.join(name));
    candidates.find(|path| path.exists()).with_context(|| format!("zig did not build {name}"))
}
