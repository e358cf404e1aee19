//! A program's module, compiled plain and at each level of instrumentation as jobs need it.

use crate::Runtime;
use crate::rank::{Guest, Mode, link};

use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use std::sync::{Arc, OnceLock};
use wasmpi_instrument::{Frame, Level, Lines, Rewritten, instrument, null_bytes, tune};
use wasmtime::{ExternType, InstancePre, Module};

pub struct Code {
    binary: Arc<[u8]>,
    digest: OnceLock<String>,
    /// Read when first needed, which in a plain job is when it fails.
    lines: OnceLock<Mutex<Lines>>,
    variants: [OnceLock<Arc<Variant>>; 4],
}

pub struct Variant {
    module: Module,
    level: Option<Level>,
    null_bytes: Option<u32>,
    /// Where the code came from the cache, the pass runs only if a rank fails.
    rewriting: OnceLock<Option<Rewritten>>,
    linked: [OnceLock<InstancePre<Guest>>; 2],
}

/// What one rank runs.
#[derive(Clone)]
pub struct Image {
    pub code: Arc<Code>,
    pub variant: Arc<Variant>,
}

fn invalid(error: wasmtime::Error) -> String {
    match error.root_cause().to_string() {
        cause if cause.contains("unexpected end") => format!("the file is truncated: {cause}"),
        cause => format!("it is not valid WebAssembly for wasmpi: {cause}"),
    }
}

fn check_exports(module: &Module) -> Result<(), String> {
    match (module.get_export("_start"), module.get_export("memory")) {
        (Some(ExternType::Func(start)), Some(ExternType::Memory(_)))
            if start.params().len() + start.results().len() == 0 =>
        {
            Ok(())
        }
        (_, Some(ExternType::Memory(_))) => {
            Err("it exports no function `_start()`, so it is not a WASI command".to_owned())
        }
        _ => Err("it exports no `memory`; an object file must be linked first".to_owned()),
    }
}

impl Code {
    pub fn new(binary: Arc<[u8]>) -> Arc<Self> {
        let (digest, lines, variants) = Default::default();
        Arc::new(Self { binary, digest, lines, variants })
    }

    pub fn digest(&self) -> &str {
        self.digest.get_or_init(|| hex::encode(Sha256::digest(&self.binary)))
    }

    fn lines(&self) -> &Mutex<Lines> {
        self.lines.get_or_init(|| Mutex::new(Lines::new(self.binary.clone())))
    }

    /// `None` if the module runs as it is. It must be valid.
    fn rewrite(&self, level: Option<Level>) -> Result<Option<Rewritten>, wasmpi_instrument::Error> {
        match level {
            None => tune(&self.binary),
            Some(level) => instrument(&self.lines().lock(), level).map(Some),
        }
    }

    fn build(&self, runtime: &Runtime, level: Option<Level>) -> Result<Variant, String> {
        let (engine, rewriting) = (&runtime.engine, OnceLock::new());
        let compile = || {
            Module::validate(engine, &self.binary).map_err(invalid)?;
            let mut rewritten = self.rewrite(level).map_err(|error| error.to_string())?;
            let binary = rewritten.as_mut().map(Rewritten::take_binary);
            rewriting.get_or_init(|| rewritten);
            Module::from_binary(engine, binary.as_deref().unwrap_or(&self.binary)).map_err(invalid)
        };
        let module = match &runtime.cache {
            Some(cache) => {
                let recipe = (wasmpi_instrument::FINGERPRINT, level);
                cache.load_or(engine, self.digest(), recipe, compile)?
            }
            None => compile()?,
        };
        check_exports(&module)?;
        // The engine allows a second memory for the sake of the shadow.
        if level.is_none() && module.resources_required().num_memories > 1 {
            return Err(wasmpi_instrument::Error::Memories.to_string());
        }
        let null_bytes = level.map(|_| null_bytes(&self.binary));
        Ok(Variant { module, level, null_bytes, rewriting, linked: Default::default() })
    }

    pub fn image(
        self: &Arc<Self>,
        runtime: &Runtime,
        level: Option<Level>,
    ) -> Result<Image, String> {
        let slot = &self.variants[level.map_or(0, |level| level as usize + 1)];
        let variant = match slot.get() {
            Some(variant) => variant,
            None => self.build(runtime, level).map(|built| slot.get_or_init(|| Arc::new(built)))?,
        };
        Ok(Image { code: self.clone(), variant: variant.clone() })
    }
}

impl Image {
    pub fn linked(&self, mode: Mode) -> Result<InstancePre<Guest>, String> {
        let Variant { module, level, linked, .. } = &*self.variant;
        if let Some(linked) = linked[mode as usize].get() {
            return Ok(linked.clone());
        }
        let fresh = link(module, mode, level.is_some()).map_err(|error| format!("{error:#}"))?;
        Ok(linked[mode as usize].get_or_init(|| fresh).clone())
    }

    /// For an instrumented module, how many bytes only a null pointer leads to.
    pub fn null_bytes(&self) -> Option<u32> {
        self.variant.null_bytes
    }

    /// The functions at an offset in the module that runs, innermost first.
    pub fn frames(&self, offset: u32) -> impl Iterator<Item = Frame> + use<> {
        let Variant { rewriting, level, .. } = &*self.variant;
        let rewriting = rewriting.get_or_init(|| self.code.rewrite(*level).ok().flatten());
        let site = rewriting.as_ref().map_or(offset, |rewriting| rewriting.site(offset));
        self.code.lines().lock().frames(site).into_iter()
    }

    pub fn locate(&self, site: u32) -> Option<Frame> {
        self.code.lines().lock().own_frame(site)
    }
}
