//! Compiling programs, and saying why one cannot be.

use crate::Error;
use crate::cache::Cache;
use crate::code::{Code, Image};
use crate::limits::{Limits, size};
use crate::rank::{Guest, Mode};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use wasmpi_instrument::Level;
use wasmtime::{Config, Engine, InstancePre, WasmBacktraceDetails};

/// The host's frames on a rank's stack, beyond the guest's own.
pub(crate) const HOST_STACK_BYTES: usize = 4 << 20;

/// Compiles programs. Cloning is cheap, and one runtime serves any number of jobs at once.
#[derive(Clone)]
pub struct Runtime {
    pub(crate) engine: Engine,
    pub(crate) cache: Option<Arc<Cache>>,
    pub(crate) interruptible: bool,
    is_lazy: bool,
}

#[derive(Default)]
pub struct RuntimeBuilder {
    cache: Option<PathBuf>,
    uninterruptible: bool,
    is_lazy: bool,
}

impl RuntimeBuilder {
    /// Keeps compiled code in this folder, which must be private to the user.
    pub fn cache(self, folder: impl Into<PathBuf>) -> Self {
        Self { cache: Some(folder.into()), ..self }
    }

    /// Leaves out the checks in every loop that let a job be stopped, which cost up to half of the
    /// speed. The sandbox holds all the same. But when a job is stopped, a rank that never waits
    /// again keeps its thread until the process ends.
    pub fn uninterruptible(self) -> Self {
        Self { uninterruptible: true, ..self }
    }

    /// Compiles a program when a job first runs it, and not when it is loaded. That saves the time
    /// where all jobs are checked, seeded or traced, since those compile it differently.
    pub fn lazy(self) -> Self {
        Self { is_lazy: true, ..self }
    }

    pub fn build(self) -> Result<Runtime, Error> {
        wasmpi_sync::prepare();
        let mut config = Config::new();
        config
            .epoch_interruption(!self.uninterruptible)
            // Other workers hold pointers into a rank's memory.
            .memory_may_move(false)
            .wasm_memory64(false)
            .wasm_branch_hinting(true)
            // Sharing the initial data takes mappings, and those limit the number of ranks.
            .memory_init_cow(false)
            .wasm_exceptions(true)
            .wasm_gc(false)
            .gc_heap_reservation(Limits::EXCEPTION_BYTES)
            // Whole and unguarded, it is one mapping where it would be three.
            .gc_heap_initial_size(Limits::EXCEPTION_BYTES)
            .gc_heap_guard_size(0)
            .gc_heap_may_move(false)
            .with_host_stack(Arc::new(crate::stacks::Stacks))
            .max_wasm_stack(Limits::STACK_BYTES)
            .async_stack_size(Limits::STACK_BYTES + HOST_STACK_BYTES)
            .native_unwind_info(false)
            // `Lines` reads them, from the module as it was before any rewriting.
            .wasm_backtrace_details(WasmBacktraceDetails::Disable);
        let engine = Engine::new(&config).map_err(|error| Error::system("a compiler", error))?;
        let cache = self.cache.as_deref().map(Cache::open).transpose()?.map(Arc::new);
        Ok(Runtime { engine, cache, interruptible: !self.uninterruptible, is_lazy: self.is_lazy })
    }
}

impl Runtime {
    pub fn builder() -> RuntimeBuilder {
        RuntimeBuilder::default()
    }

    /// Loads a `.wasm` or `.wat` file.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Program, Error> {
        let (name, mut bytes) = (path.as_ref().to_string_lossy(), Vec::new());
        let read = std::fs::File::open(&path).and_then(|file| {
            bytes.reserve(file.metadata()?.len().min(Limits::MODULE_BYTES) as usize + 1);
            file.take(Limits::MODULE_BYTES + 1).read_to_end(&mut bytes)
        });
        read.map_err(|error| Error::Load { name: name.to_string(), reason: error.to_string() })?;
        self.load_bytes(&name, &bytes)
    }

    /// Loads a module in the binary or the text format. The name becomes `argv[0]`.
    pub fn load_bytes(&self, name: &str, bytes: &[u8]) -> Result<Program, Error> {
        let binary = Self::binary(name, bytes)
            .map_err(|reason| Error::Load { name: name.to_owned(), reason })?;
        let program =
            Program { name: name.to_owned(), runtime: self.clone(), code: Code::new(binary) };
        if !self.is_lazy {
            program.prepare(None, Mode::Threads)?;
        }
        Ok(program)
    }

    fn binary(name: &str, bytes: &[u8]) -> Result<Arc<[u8]>, String> {
        match bytes {
            _ if bytes.len() as u64 > Limits::MODULE_BYTES => {
                return Err(format!(
                    "it passes the limit of {} for a module",
                    size(Limits::MODULE_BYTES)
                ));
            }
            [] => return Err("the file is empty".to_owned()),
            [0x7f, b'E', b'L', b'F', ..]
            | [0xcf, 0xfa, 0xed, 0xfe, ..]
            | [0xca, 0xfe, 0xba, 0xbe, ..]
            | [b'M', b'Z', ..] => {
                return Err("it is native or precompiled code, not WebAssembly; build it from source with `wasmpi cc`".to_owned());
            }
            _ => {}
        }
        let binary = wat::parse_bytes(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes));
        let binary = binary.map_err(|mut error| {
            error.set_path(name);
            format!("it is neither a WebAssembly binary nor valid text: {:.500}", error.to_string())
        })?;
        if let [0, b'a', b's', b'm', _, _, 1, 0, ..] = *binary {
            return Err("it is a component; build a core module for wasm32-wasip1".to_owned());
        }
        Ok(binary.into())
    }
}

/// A compiled module, ready to run in any number of jobs. Cloning is cheap.
#[derive(Clone)]
pub struct Program {
    pub(crate) name: String,
    pub(crate) runtime: Runtime,
    code: Arc<Code>,
}

impl Program {
    /// The same program with another `argv[0]`.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    pub(crate) fn digest(&self) -> String {
        self.code.digest().to_owned()
    }

    fn refusal(&self, reason: String) -> Error {
        Error::Load { name: self.name.clone(), reason }
    }

    pub(crate) fn image(&self, level: Option<Level>) -> Result<Image, Error> {
        self.code.image(&self.runtime, level).map_err(|reason| self.refusal(reason))
    }

    pub(crate) fn prepare(
        &self,
        level: Option<Level>,
        mode: Mode,
    ) -> Result<(Image, InstancePre<Guest>), Error> {
        let image = self.image(level)?;
        image.linked(mode).map(|linked| (image, linked)).map_err(|reason| self.refusal(reason))
    }
}
