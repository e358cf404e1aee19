//! The commands that existing builds look for on the `PATH`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::driver::Toolchain;
use crate::library::{shell_line, write_script};

/// Creates `mpicc`, `mpicxx`, `mpiexec` and their companions in `folder`. They call `wasmpi`.
pub fn write_wrappers(folder: &Path, wasmpi: &Path) -> Result<()> {
    let archiver = shell_line(Toolchain::open()?.archiver().words())?;
    let wasmpi = shell_line(&[std::path::absolute(wasmpi)?.into()])?;
    let scripts: [(&[&str], String); 5] = [
        (&["mpicc"], format!("exec {wasmpi} cc \"$@\"\n")),
        (&["mpicxx", "mpic++"], format!("exec {wasmpi} c++ \"$@\"\n")),
        (&["mpiexec", "mpirun"], format!("wasmpi={wasmpi}\n{}", include_str!("mpiexec.sh"))),
        // The system's archiver may not know WebAssembly objects. This one knows native ones too.
        // CMake prefers the `llvm-` names for clang.
        (&["ar", "llvm-ar"], format!("exec {archiver} \"$@\"\n")),
        (
            &["ranlib", "llvm-ranlib"],
            format!(
                "for word; do\n    case $word in -*) ;; *) {archiver} s \"$word\" || exit ;; esac\ndone\n"
            ),
        ),
    ];
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    for (names, script) in scripts {
        for name in names {
            // Writing through a link would overwrite the program that it points to.
            let fresh = folder.join(name).with_added_extension("new");
            write_script(&fresh, &script)?;
            fs::rename(fresh, folder.join(name))?;
        }
    }
    Ok(())
}
