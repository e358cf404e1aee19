//! The file that `--report` names. It may lie in a folder that the program can write to.

use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use wasmpi_runtime::Outcome;

pub struct Report {
    path: PathBuf,
    /// Where the path's folder really was before the job.
    folder: PathBuf,
    file: File,
}

fn real_folder_of(path: &Path) -> std::io::Result<PathBuf> {
    std::path::absolute(path)?.with_file_name("").canonicalize()
}

impl Report {
    /// Call this before the job, so that a mistyped path costs no run.
    pub fn create(path: &Path) -> Result<Self> {
        let create = || {
            let (file, folder) = (File::create(path)?, real_folder_of(path)?);
            anyhow::Ok(Self { path: path.to_owned(), folder, file })
        };
        create().with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn write(self, outcome: &Outcome) -> Result<()> {
        let context = format!("cannot write {}", self.path.display());
        let written = || anyhow::Ok(self.reclaim()?.write_all(outcome.report().as_bytes())?);
        written().context(context)
    }

    /// An empty file under the report's name, whatever the program has put there.
    fn reclaim(self) -> Result<File> {
        let own = self.file.metadata()?;
        let is_own = |named: fs::Metadata| (named.dev(), named.ino()) == (own.dev(), own.ino());
        if fs::metadata(&self.path).is_ok_and(is_own) {
            // A pipe or a device has no length.
            let _ = self.file.set_len(0);
            return Ok(self.file);
        }
        ensure!(real_folder_of(&self.path)? == self.folder, "the program replaced its folder");
        let _ = fs::remove_file(&self.path);
        Ok(File::create_new(&self.path)?)
    }
}
