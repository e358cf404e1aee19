//! Installs and drives the C and C++ toolchain for wasmpi guests.
//!
//! A toolchain is an SDK (clang, libc and libc++) and our support files (`mpi.h`, `libmpi.a` and
//! what WASI's libc lacks). Each part lives in the user's cache folder under a hash of what it is
//! made from, so a new wasmpi rebuilds the parts that changed and nothing else.

mod arguments;
mod cache;
mod conversions;
mod driver;
mod libc;
mod libcxx;
mod library;
mod probe;
mod remedy;
mod sdk;
mod source;
mod support;
mod wrappers;
mod zig;

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use anyhow::Result;

pub use cache::cache_folder;
pub use source::build_source;
pub use wrappers::write_wrappers;

use driver::Toolchain;

/// The language that a compiler command assumes, as `cc` and `c++` do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
}

impl Language {
    /// The language of a source file, by its extension.
    pub fn of_source(path: &Path) -> Option<Language> {
        match path.extension()?.to_str()? {
            "c" => Some(Language::C),
            "cc" | "cpp" | "cxx" | "c++" | "C" => Some(Language::Cpp),
            _ => None,
        }
    }
}

/// Installs whatever part of the toolchain is missing, and returns the folder that holds it.
pub fn setup() -> Result<PathBuf> {
    if sdk::users_wasi_sdk().is_none() {
        zig::Zig::install()?;
    }
    Toolchain::open()?;
    cache::toolchain_folder()
}

/// Compiles and links as `mpicc` or `mpicxx` would with these arguments.
pub fn compile(language: Language, args: &[OsString]) -> Result<ExitStatus> {
    let toolchain = Toolchain::open()?;
    let arguments = arguments::Arguments::parse(args)?;
    if let Some(query) = arguments.query {
        writeln!(std::io::stdout(), "{}", toolchain.answer(query, language, &arguments)?)?;
        return Ok(ExitStatus::default());
    }
    toolchain.run(language, &arguments)
}
