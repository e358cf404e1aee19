//! Loads an MPI library, and learns what can be known of it before `MPI_Init`.

use super::search;
use crate::launcher::{Kind, Plugin};
use crate::{Error, Launcher};
use libloading::os::unix::{self, RTLD_GLOBAL, RTLD_LAZY};
use std::ffi::{c_char, c_int, c_void};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

/// The most that `MPI_MAX_LIBRARY_VERSION_STRING` and `MPI_MAX_ERROR_STRING` are in any ABI.
const TEXT_BYTES: usize = 8192;

const NAME_IT: &str = "Name the launcher's own MPI library with `--mpi-library PATH`";
const SEPARATE_COPIES: &str = "or pass `--transport local` to run separate copies of the job";

pub struct Library {
    /// Never unloaded, since MPI libraries leave threads and hooks behind.
    handle: ManuallyDrop<unix::Library>,
    path: PathBuf,
    version: String,
}

#[derive(Clone, Copy)]
pub enum Abi {
    Standard,
    Mpich,
    OpenMpi,
}

impl Library {
    pub fn choose(launcher: Option<&Launcher>, named: Option<&Path>) -> Result<Self, Error> {
        let names = search::names(launcher.map(|launcher| launcher.kind));
        let found = named.map(Path::to_owned).or_else(|| search::beside_launcher(&names));
        let (handle, path) = match found {
            Some(path) => (load(&path)?, path),
            None => names
                .iter()
                .find_map(|name| Some((load(Path::new(name)).ok()?, PathBuf::from(name))))
                .ok_or_else(|| missing(launcher, &names))?,
        };
        let mut library = Self { handle: ManuallyDrop::new(handle), path, version: String::new() };
        type GetVersion = unsafe extern "C" fn(*mut c_char, *mut c_int) -> c_int;
        // SAFETY: this is the function's type in every ABI.
        let get_version: GetVersion = unsafe { library.symbol("MPI_Get_library_version") }?;
        // SAFETY: `text` gives the room that MPI asks for, and this may precede `MPI_Init`.
        library.version = text(|bytes, length| unsafe { get_version(bytes, length) });
        Ok(library)
    }

    /// # Safety
    ///
    /// `T` is a pointer of the symbol's type.
    pub unsafe fn symbol<T: Copy>(&self, name: &str) -> Result<T, Error> {
        // SAFETY: the caller vouches for the type, and the library stays loaded.
        let symbol = unsafe { self.handle.get::<T>(name) };
        symbol.map(|symbol| *symbol).map_err(|_| self.refuse(&format!("it has no {name}")))
    }

    pub fn address(&self, name: &str) -> Result<*mut c_void, Error> {
        // SAFETY: every symbol has an address.
        unsafe { self.symbol(name) }
    }

    pub fn abi(&self) -> Result<Abi, Error> {
        let (mut major, mut minor) = (-1, -1);
        type GetVersion = unsafe extern "C" fn(&mut c_int, &mut c_int) -> c_int;
        // SAFETY: this is the function's type in MPI 5.
        if let Ok(get_version) = unsafe { self.symbol::<GetVersion>("MPI_Abi_get_version") } {
            // SAFETY: this may precede `MPI_Init`. A library with an ABI of its own gives -1.
            unsafe { get_version(&mut major, &mut minor) };
        }
        let is_mpich = || {
            ["MPICH", "MVAPICH", "Intel(R) MPI"].iter().any(|name| self.version.contains(name))
                || self.address("MPIR_Dup_fn").is_ok()
        };
        match major {
            1 => Ok(Abi::Standard),
            -1 if self.address("ompi_mpi_comm_world").is_ok() => Ok(Abi::OpenMpi),
            -1 if is_mpich() => Ok(Abi::Mpich),
            _ => Err(self.refuse("its ABI is not MPI 5's, MPICH's or Open MPI's")),
        }
    }

    /// Refuses a launcher with which `MPI_Init` would end the process or complain at length.
    pub fn check_suits(&self, launcher: &Launcher) -> Result<(), Error> {
        let speaks_pmix = || {
            // Intel MPI loads its client only when it starts.
            self.address("PMIx_Init").is_ok() || std::env::var_os("I_MPI_PMI_LIBRARY").is_some()
        };
        let suits = match (launcher.kind, self.open_mpi_release()) {
            (Kind::Pals, _) => true,
            (Kind::Hydra, release) => release.is_none(),
            (Kind::OpenMpi | Kind::Pmix | Kind::Srun(Plugin::Pmix), release) => {
                release.is_some() || speaks_pmix()
            }
            (Kind::Srun(_), release) => release.is_none_or(|release| release < 5),
        };
        if suits { Ok(()) } else { Err(self.mismatch(launcher, "it cannot talk to that launcher")) }
    }

    pub fn mismatch(&self, launcher: &Launcher, cause: &str) -> Error {
        let remedy = match (launcher.kind, self.open_mpi_release()) {
            (Kind::Srun(Plugin::Pmi2 | Plugin::None), Some(_)) => "Use `srun --mpi=pmix`, name",
            (Kind::Srun(Plugin::Pmix | Plugin::None), None) => "Use `srun --mpi=pmi2`, name",
            _ => "Use the library's own mpiexec, name",
        };
        Error(format!(
            "{} ({}) cannot join the processes that {launcher} started: {cause}. {remedy} another \
             library with `--mpi-library PATH`, {SEPARATE_COPIES}",
            self.path.display(),
            self.title(),
        ))
    }

    pub fn refuse(&self, cause: &str) -> Error {
        let path = self.path.display();
        Error(format!("{path} is no MPI library that wasmpi can use: {cause}. {NAME_IT}"))
    }

    fn open_mpi_release(&self) -> Option<u32> {
        self.version.strip_prefix("Open MPI v")?.split('.').next()?.parse().ok()
    }

    /// Such as "MPICH 5.0.2".
    fn title(&self) -> String {
        let words = self.version.split(['\n', ',']).next().unwrap_or_default().split_whitespace();
        words.filter(|&word| word != "Version:").collect::<Vec<_>>().join(" ")
    }
}

fn load(path: &Path) -> Result<unix::Library, Error> {
    // SAFETY: an MPI library's constructors need nothing of us, and the user answers for a file
    // that they name. Its plugins expect to find its symbols, so those are global.
    unsafe { unix::Library::open(Some(path), RTLD_LAZY | RTLD_GLOBAL) }.map_err(|error| {
        let cause = std::error::Error::source(&error).unwrap_or(&error).to_string();
        let path = path.display();
        let cause = cause.strip_prefix(&format!("{path}: ")).unwrap_or(&cause);
        Error(format!("cannot load the MPI library {path}: {cause}. {NAME_IT}, {SEPARATE_COPIES}"))
    })
}

fn missing(launcher: Option<&Launcher>, names: &[&str]) -> Error {
    let purpose =
        launcher.map(|launcher| format!(" to join the processes that {launcher} started"));
    let is_ours = |name: &&str| name.contains(std::env::consts::DLL_SUFFIX);
    Error(format!(
        "found no MPI library{}: none of {} is beside the launcher or on the loader's path. \
         {NAME_IT}, {SEPARATE_COPIES}",
        purpose.unwrap_or_default(),
        names.iter().copied().filter(is_ours).collect::<Vec<_>>().join(", "),
    ))
}

/// What an MPI function writes into a buffer, given that and a place for the length.
pub fn text(write: impl FnOnce(*mut c_char, &mut c_int) -> c_int) -> String {
    let mut bytes = [0u8; TEXT_BYTES];
    write(bytes.as_mut_ptr().cast(), &mut 0);
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}
