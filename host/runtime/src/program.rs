//! Compiling programs, and saying why one cannot be.

use crate::Error;
use crate::cache::Cache;
use crate::limits::{Limits, size};
use crate::rank::{Guest, Mode, link};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use wasmtime::{Config, Engine, ExternType, InstancePre, Module, WasmBacktraceDetails};

/// The host's frames on a rank's stack, beyond the guest's own.
pub(crate) const HOST_STACK_BYTES: usize = 4 << 20;

/// Compiles programs. Cloning is cheap, and one runtime serves any number of jobs at once.
#[derive(Clone)]
pub struct Runtime {
    pub(crate) engine: Engine,
    pub(crate) cache: Option<Arc<Cache>>,
    pub(crate) interruptible: bool,
}

#[derive(Default)]
pub struct RuntimeBuilder {
    cache: Option<PathBuf>,
    uninterruptible: bool,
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

    pub fn build(self) -> Result<Runtime, Error> {
        wasmpi_sync::prepare();
        let mut config = Config::new();
        config
            .epoch_interruption(!self.uninterruptible)
            // Other workers hold pointers into a rank's memory.
            .memory_may_move(false)
            .wasm_memory64(false)
            .wasm_multi_memory(false)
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
            .wasm_backtrace_details(WasmBacktraceDetails::Enable);
        let engine = Engine::new(&config).map_err(|error| Error::system("a compiler", error))?;
        let cache = self.cache.as_deref().map(Cache::open).transpose()?.map(Arc::new);
        Ok(Runtime { engine, cache, interruptible: !self.uninterruptible })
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
        let module = self
            .compile(name, bytes)
            .map_err(|reason| Error::Load { name: name.to_owned(), reason })?;
        let program = Program {
            name: name.to_owned(),
            runtime: self.clone(),
            module,
            linked: Arc::default(),
        };
        program.linked(Mode::Threads)?;
        Ok(program)
    }

    fn compile(&self, name: &str, bytes: &[u8]) -> Result<Module, String> {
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
        let module = match &self.cache {
            Some(cache) => cache.compile(&self.engine, &binary),
            None => Module::from_binary(&self.engine, &binary),
        };
        let module = module.map_err(|error| match error.root_cause().to_string() {
            cause if cause.contains("unexpected end") => format!("the file is truncated: {cause}"),
            cause => format!("it is not valid WebAssembly for wasmpi: {cause}"),
        })?;
        match (module.get_export("_start"), module.get_export("memory")) {
            (Some(ExternType::Func(start)), Some(ExternType::Memory(_)))
                if start.params().len() + start.results().len() == 0 =>
            {
                Ok(module)
            }
            (_, Some(ExternType::Memory(_))) => {
                Err("it exports no function `_start()`, so it is not a WASI command".to_owned())
            }
            _ => Err("it exports no `memory`; an object file must be linked first".to_owned()),
        }
    }
}

/// A compiled module, ready to run in any number of jobs. Cloning is cheap.
#[derive(Clone)]
pub struct Program {
    pub(crate) name: String,
    pub(crate) runtime: Runtime,
    module: Module,
    linked: Arc<[OnceLock<InstancePre<Guest>>; 2]>,
}

impl Program {
    /// The same program with another `argv[0]`.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    pub(crate) fn linked(&self, mode: Mode) -> Result<InstancePre<Guest>, Error> {
        let slot = &self.linked[mode as usize];
        if let Some(linked) = slot.get() {
            return Ok(linked.clone());
        }
        let linked = link(&self.module, mode).map_err(|error| Error::Load {
            name: self.name.clone(),
            reason: format!("{error:#}"),
        })?;
        Ok(slot.get_or_init(|| linked).clone())
    }
}
