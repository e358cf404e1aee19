//! Where to look for the MPI library that goes with a launcher.

use crate::ancestors::launcher_program;
use crate::launcher::{Kind, Plugin};
use std::env;
use std::path::PathBuf;

const MPICH: &[&str] = &["libmpi.so.12", "libmpich.so.12", "libmpi.12.dylib"];
const CRAY: &[&str] = &["libmpi_cray.so.12", "libmpi_gnu.so.12"];
const OPEN_MPI: &[&str] = &["libmpi.so.40", "libmpi.40.dylib"];
const ANY: &[&str] = &["libmpi_abi.so.1", "libmpi_abi.1.dylib", "libmpi.so", "libmpi.dylib"];

/// Within an installation. The last is Intel's.
const LIBRARY_FOLDERS: [&str; 3] = ["lib", "lib64", "lib/release"];

/// The file names to try, the likeliest first.
pub fn names(launcher: Option<Kind>) -> Vec<&'static str> {
    match launcher {
        Some(Kind::Hydra) => [MPICH, ANY].concat(),
        Some(Kind::OpenMpi) => [OPEN_MPI, ANY].concat(),
        Some(Kind::Pals) => [CRAY, MPICH, ANY].concat(),
        Some(Kind::Pmix | Kind::Srun(Plugin::Pmix)) => [OPEN_MPI, CRAY, MPICH, ANY].concat(),
        Some(Kind::Srun(_)) | None => [CRAY, MPICH, OPEN_MPI, ANY].concat(),
    }
}

/// The library that was installed with our launcher. `srun` has none, so the `mpiexec` on the
/// `PATH` stands in for it, as loading a module or a conda environment has chosen that.
pub fn beside_launcher(names: &[&str]) -> Option<PathBuf> {
    let launcher = launcher_program().or_else(mpiexec_on_path)?;
    let prefix = launcher.parent()?.parent()?;
    let paths = |name| LIBRARY_FOLDERS.map(|folder| prefix.join(folder).join(name));
    names.iter().flat_map(paths).find(|path| path.exists())
}

fn mpiexec_on_path() -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .find_map(|folder| folder.join("mpiexec").canonicalize().ok())
}
