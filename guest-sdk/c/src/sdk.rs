//! A compiler with its C and C++ libraries: the one that `setup` installs, or a user's wasi-sdk.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::library::{Tool, joined};
use crate::zig::Zig;
use crate::{cache, conversions, libc, libcxx};

/// How all code is generated. wasmtime takes only the final encoding of exceptions.
const TARGET_FLAGS: [&str; 12] = [
    "--target=wasm32-wasip1",
    "-msimd128",
    "-mexception-handling",
    "-mllvm",
    "-wasm-use-legacy-eh=false",
    "-mllvm",
    "-wasm-enable-sjlj",
    "-D_WASI_EMULATED_GETPID",
    "-D_WASI_EMULATED_MMAN",
    "-D_WASI_EMULATED_PROCESS_CLOCKS",
    "-D_WASI_EMULATED_SIGNAL",
    "-Qunused-arguments",
];

pub struct Sdk {
    /// clang, set to the target and the SDK's headers.
    pub clang: Tool,
    pub archiver: Tool,
    /// What a program's link ends with.
    pub libraries: Vec<OsString>,
    /// Changes when the compiler does.
    pub identity: String,
}

pub fn users_wasi_sdk() -> Option<PathBuf> {
    std::env::var_os("WASI_SDK_PATH").filter(|path| !path.is_empty()).map(PathBuf::from)
}

impl Sdk {
    pub fn open() -> Result<Sdk> {
        match users_wasi_sdk() {
            Some(folder) => Sdk::from_wasi_sdk(&std::path::absolute(folder)?),
            None => Sdk::from_zig(&Zig::installed()?),
        }
    }

    fn from_zig(zig: &Zig) -> Result<Sdk> {
        let headers = [
            ("-cxx-isystem", "lib/libcxx/include"),
            ("-cxx-isystem", "lib/libcxxabi/include"),
            ("-idirafter", "lib/include"),
            ("-idirafter", "lib/libc/include/wasm-wasi-musl"),
            ("-idirafter", "lib/libc/include/generic-musl"),
        ];
        let clang = (zig.tool("clang").with(["--no-default-config", "-nostdinc"]))
            .with(TARGET_FLAGS)
            .with(["-fwasm-exceptions"])
            .with(libcxx::SETTINGS)
            .with(headers.map(|(option, folder)| joined(option, zig.path(folder))));
        let libc = libc::build(zig)?;
        let libcxx = libcxx::build(zig, &clang)?;
        let conversions = conversions::build(zig, &clang)?.join(conversions::ARCHIVE);
        let files = [libc.join(libc::START_FILE), libcxx.join(libcxx::ARCHIVE), conversions];
        let files = files.into_iter().chain(libc::ARCHIVES.map(|name| libc.join(name)));
        let mut libraries = vec!["-nostdlib".into()];
        libraries.extend(files.flat_map(|file| ["-Xlinker".into(), file.into()]));
        Ok(Sdk {
            clang: clang.with([joined("-fuse-ld=", zig.path("wasm-ld"))]),
            archiver: zig.tool("ar"),
            libraries,
            identity: crate::zig::NAME.to_owned(),
        })
    }

    fn from_wasi_sdk(folder: &Path) -> Result<Sdk> {
        let program = folder.join("bin/clang");
        let installed = program.metadata().and_then(|metadata| metadata.modified());
        let installed = installed.with_context(|| {
            format!("WASI_SDK_PATH does not name a wasi-sdk: cannot read {}", program.display())
        })?;
        let sysroot = folder.join("share/wasi-sysroot");
        let mut clang =
            Tool::new(program).with(TARGET_FLAGS).with([joined("--sysroot=", &sysroot)]);
        let mut libraries = vec![
            "-lc-printscan-long-double",
            "-lwasi-emulated-mman",
            "-lwasi-emulated-process-clocks",
            "-lwasi-emulated-signal",
            "-lsetjmp",
            "-lc++",
            "-lc++abi",
        ];
        // Only an SDK whose C++ library was built with exceptions has an unwinder.
        let unwinders = ["lib/wasm32-wasip1/libunwind.a", "lib/wasm32-wasip1/eh/libunwind.a"];
        if unwinders.iter().any(|unwinder| sysroot.join(unwinder).exists()) {
            clang = clang.with(["-fwasm-exceptions"]);
            libraries.push("-lunwind");
        } else {
            clang = clang.with(["-fno-exceptions"]);
        }
        Ok(Sdk {
            clang,
            archiver: Tool::new(folder.join("bin/llvm-ar")),
            libraries: libraries.into_iter().map(OsString::from).collect(),
            identity: cache::fingerprint([format!("{installed:?}")]),
        })
    }
}
