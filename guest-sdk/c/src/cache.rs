//! The user's cache folder, and how things get into it whole or not at all.

use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

/// The user's wasmpi cache folder, created private. `WASMPI_CACHE` overrides its place.
pub fn cache_folder() -> Result<PathBuf> {
    let folder = match std::env::var_os("WASMPI_CACHE").filter(|path| !path.is_empty()) {
        Some(path) => std::path::absolute(path)?,
        None => dirs::cache_dir().context("no home folder: set WASMPI_CACHE")?.join("wasmpi"),
    };
    create_private(folder)
}

pub fn toolchain_folder() -> Result<PathBuf> {
    create_private(cache_folder()?.join("toolchain"))
}

pub fn create_private(folder: PathBuf) -> Result<PathBuf> {
    let created = DirBuilder::new().recursive(true).mode(0o700).create(&folder);
    created.with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(folder)
}

/// A short name for a sequence of inputs.
pub fn fingerprint(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hex::encode(&hasher.finalize()[..10])
}

/// Waits for other processes to finish with `path`. The lock ends with the file, or the process.
pub fn lock(path: &Path) -> Result<File> {
    let path = path.with_added_extension("lock");
    let file = File::create(&path).with_context(|| format!("cannot create {}", path.display()))?;
    file.lock()?;
    Ok(file)
}

/// Returns the toolchain's part called `name`, first letting `build` fill it if it is missing.
///
/// `build` gets the part's future folder and a scratch folder.
pub fn part(name: &str, build: impl FnOnce(&Path, &Path) -> Result<()>) -> Result<PathBuf> {
    build_once(toolchain_folder()?.join(name), build)
}

fn build_once(folder: PathBuf, build: impl FnOnce(&Path, &Path) -> Result<()>) -> Result<PathBuf> {
    if folder.exists() {
        return Ok(folder);
    }
    let _lock = lock(&folder)?;
    if folder.exists() {
        return Ok(folder);
    }
    let work = folder.with_added_extension("partial");
    if work.exists() {
        fs::remove_dir_all(&work).context("cannot clear an interrupted installation")?;
    }
    // A compiler that outlived an interrupted run must not write into this one.
    let attempt = tempfile::tempdir_in(create_private(work.clone())?)?;
    let result = create_private(attempt.path().join("result"))?;
    build(&result, &create_private(attempt.path().join("scratch"))?)?;
    fs::rename(result, &folder)?;
    fs::remove_dir_all(work)?;
    Ok(folder)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn racing_installers_build_once() {
        let root = tempfile::tempdir().unwrap();
        let builds = AtomicUsize::new(0);
        let install = || {
            let folder = build_once(root.path().join("part-1.0"), |result, _| {
                builds.fetch_add(1, Ordering::Relaxed);
                std::thread::sleep(std::time::Duration::from_millis(20));
                Ok(fs::write(result.join("file"), "")?)
            });
            assert!(folder.unwrap().join("file").exists());
        };
        std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(install))));
        assert_eq!(builds.into_inner(), 1);
    }

    #[test]
    fn a_failed_build_leaves_no_part_and_can_be_repeated() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("part");
        let failure = build_once(folder.clone(), |result, _| {
            fs::write(result.join("half"), "")?;
            anyhow::bail!("interrupted")
        });
        assert!(failure.is_err() && !folder.exists());
        build_once(folder.clone(), |_, _| Ok(())).unwrap();
        assert!(folder.exists() && !folder.join("half").exists());
    }
}
