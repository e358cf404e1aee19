//! Compiled machine code, kept between runs.
//!
//! Whoever can write here can run native code as the user. So the folder must be the user's alone,
//! and no job may be granted writing to it.

use crate::Error;
use std::fs::DirBuilder;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use wasmtime::{Engine, Module};

/// Past this, the entries that were written longest ago are removed.
const MAX_BYTES: u64 = 2 << 30;

pub struct Cache {
    pub root: PathBuf,
    code: PathBuf,
    /// The folders that the path to the cache goes through, where a link could be swapped.
    approaches: Vec<PathBuf>,
}

impl Cache {
    pub fn open(root: &Path) -> Result<Self, Error> {
        let refuse = |why: &dyn std::fmt::Display| {
            Error::Invalid(format!("cannot use {} as the cache: {why}", root.display()))
        };
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(root.join("code"))
            .map_err(|error| refuse(&error))?;
        let given = std::path::absolute(root).map_err(|error| refuse(&error))?;
        let approaches = given.ancestors().flat_map(Path::canonicalize).collect();
        let root = root.canonicalize().map_err(|error| refuse(&error))?;
        let code = root.join("code");
        // SAFETY: the call takes no pointers.
        let user = unsafe { libc::geteuid() };
        for (folder, forbidden) in [(&root, 0o022), (&code, 0o077)] {
            let metadata = folder.symlink_metadata().map_err(|error| refuse(&error))?;
            if !metadata.is_dir() || metadata.uid() != user || metadata.mode() & forbidden != 0 {
                return Err(refuse(&format_args!(
                    "{} must be a folder that only you can use",
                    folder.display()
                )));
            }
        }
        Ok(Self { root, code, approaches })
    }

    /// Whether writing in this folder, given without links, could change what the cache holds.
    pub fn is_exposed_by(&self, folder: &Path) -> bool {
        folder.starts_with(&self.root) || self.approaches.iter().any(|on| on.starts_with(folder))
    }

    /// What `compile` makes of the binary with that digest. The recipe holds all else that this depends on.
    pub fn load_or<E>(
        &self,
        engine: &Engine,
        digest: &str,
        recipe: impl Hash,
        compile: impl FnOnce() -> Result<Module, E>,
    ) -> Result<Module, E> {
        let mut settings = DefaultHasher::new();
        (engine.precompile_compatibility_hash(), recipe).hash(&mut settings);
        let path = self.code.join(format!("{digest}-{:016x}", settings.finish()));
        // SAFETY: only `store` writes to this private folder, and it writes whole files that wasmtime made.
        if let Ok(module) = unsafe { Module::deserialize_file(engine, &path) } {
            return Ok(module);
        }
        let module = compile()?;
        // On a full disk the program still runs, only not at once the next time.
        if let Ok(code) = module.serialize() {
            let _ = self.store(&path, &code).and_then(|()| self.prune());
        }
        Ok(module)
    }

    fn store(&self, path: &Path, code: &[u8]) -> std::io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.code)?;
        file.write_all(code)?;
        // After a crash, a name must not lead to half of the code.
        file.as_file().sync_data()?;
        Ok(file.persist(path).map(drop)?)
    }

    fn prune(&self) -> std::io::Result<()> {
        let describe = |entry: std::fs::DirEntry| {
            entry.metadata().ok().map(|metadata| (metadata.mtime(), metadata.len(), entry.path()))
        };
        let mut entries: Vec<_> = self.code.read_dir()?.flatten().filter_map(describe).collect();
        entries.sort_unstable();
        let mut kept_bytes = 0;
        for (_, bytes, path) in entries.into_iter().rev() {
            kept_bytes += bytes;
            if kept_bytes > MAX_BYTES {
                std::fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}
