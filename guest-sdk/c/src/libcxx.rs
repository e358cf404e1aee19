//! Builds libc++ from the wheel, with the exceptions and files that zig's own build leaves out.

use std::path::PathBuf;

use anyhow::Result;

use crate::cache;
use crate::library::{Tool, add_to_archive, joined, sources_in};
use crate::zig::Zig;

pub const ARCHIVE: &str = "libc++.a";

/// The wheel has no `__config_site`: the library and its users get these settings as flags.
/// With threads on, `std::mutex` works, and starting a thread throws.
pub const SETTINGS: [&str; 17] = [
    "-D_LIBCPP_ABI_VERSION=1",
    "-D_LIBCPP_ABI_NAMESPACE=__1",
    "-D_LIBCPP_ASSERTION_SEMANTIC_DEFAULT=_LIBCPP_ASSERTION_SEMANTIC_HARDENING_DEPENDENT",
    "-D_LIBCPP_HARDENING_MODE_DEFAULT=_LIBCPP_HARDENING_MODE_NONE",
    "-D_LIBCPP_HAS_FILESYSTEM=1",
    "-D_LIBCPP_HAS_LOCALIZATION=1",
    "-D_LIBCPP_HAS_MONOTONIC_CLOCK=1",
    "-D_LIBCPP_HAS_MUSL_LIBC=0",
    "-D_LIBCPP_HAS_RANDOM_DEVICE=1",
    "-D_LIBCPP_HAS_TERMINAL=1",
    "-D_LIBCPP_HAS_THREADS=1",
    "-D_LIBCPP_HAS_THREAD_API_PTHREAD=1",
    "-D_LIBCPP_HAS_UNICODE=1",
    "-D_LIBCPP_HAS_VENDOR_AVAILABILITY_ANNOTATIONS=0",
    "-D_LIBCPP_HAS_WIDE_CHARACTERS=1",
    "-D_LIBCPP_DISABLE_VISIBILITY_ANNOTATIONS",
    "-D_LIBCPP_PSTL_BACKEND_SERIAL",
];

const FLAGS: [&str; 7] = [
    "-O2",
    "-w",
    "-DNDEBUG",
    "-D_LIBCPP_BUILDING_LIBRARY",
    "-D_LIBCXXABI_BUILDING_LIBRARY",
    "-DLIBCXX_BUILDING_LIBCXXABI",
    "-DLIBC_NAMESPACE=__llvm_libc_common_utils",
];
const INCLUDE_FOLDERS: [&str; 3] = ["lib/libcxx/src", "lib/libcxx/libc", "lib/libunwind/include"];
const SOURCE_FOLDERS: [&str; 4] =
    ["lib/libcxx/src", "lib/libcxx/src/filesystem", "lib/libcxx/src/ryu", "lib/libcxxabi/src"];
/// `longjmp` throws too, and zig's libc leaves it out.
const UNWINDERS: [&str; 2] =
    ["lib/libunwind/src/Unwind-wasm.c", "lib/libc/wasi/libc-top-half/musl/src/setjmp/wasm32/rt.c"];
/// Each of these duplicates another source.
const LEFT_OUT: [&str; 3] = ["cxa_noexception.cpp", "new.cpp", "int128_builtins.cpp"];

/// Returns the folder with [`ARCHIVE`].
pub fn build(zig: &Zig, clang: &Tool) -> Result<PathBuf> {
    let includes = INCLUDE_FOLDERS.map(|folder| joined("-I", zig.path(folder)));
    let clang = clang.with(FLAGS).with(includes);
    let recipe = clang.words().iter().map(|word| word.as_encoded_bytes());
    let files = SOURCE_FOLDERS.into_iter().chain(UNWINDERS).chain(LEFT_OUT);
    let recipe = recipe.chain(files.map(str::as_bytes));
    cache::part(&format!("libcxx-{}", cache::fingerprint(recipe)), |folder, scratch| {
        eprintln!("wasmpi: building the C++ library");
        let mut sources = Vec::new();
        for source_folder in SOURCE_FOLDERS {
            sources.extend(sources_in(&zig.path(source_folder))?);
        }
        sources.retain(|source| !LEFT_OUT.iter().any(|name| source.ends_with(name)));
        let (archiver, archive) = (zig.tool("ar"), folder.join(ARCHIVE));
        add_to_archive(&archiver, &archive, &clang.with(["-std=c++23"]), &sources, scratch)?;
        let unwinders = UNWINDERS.map(|source| zig.path(source));
        let clang = clang.with(["-D_LIBUNWIND_HIDE_SYMBOLS", "-D__WASM_EXCEPTIONS__"]);
        add_to_archive(&archiver, &archive, &clang, &unwinders, scratch)
    })
}
