//! Runs the toolchain's programs to build its own libraries.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

/// The variables through which the host's headers and libraries reach a compiler.
pub const SEARCH_PATH_VARIABLES: [&str; 4] =
    ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"];

/// A program and the arguments that every use of it starts with.
#[derive(Clone)]
pub struct Tool {
    words: Vec<OsString>,
}

impl Tool {
    pub fn new(program: PathBuf) -> Tool {
        Tool { words: vec![program.into()] }
    }

    pub fn with(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Tool {
        let added = arguments.into_iter().map(|argument| argument.as_ref().to_owned());
        Tool { words: self.words.iter().cloned().chain(added).collect() }
    }

    pub fn words(&self) -> &[OsString] {
        &self.words
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        command
    }
}

/// An option joined to its path, such as `-I/some/folder`.
pub fn joined(option: &str, path: impl AsRef<OsStr>) -> OsString {
    let mut word = OsString::from(option);
    word.push(path);
    word
}

/// The words as one line for a shell.
pub fn shell_line(words: &[OsString]) -> Result<String> {
    let words = words.iter().map(|word| word.to_str().context("a path is not valid UTF-8"));
    Ok(shlex::try_join(words.collect::<Result<Vec<_>>>()?)?)
}

pub fn write_script(path: &Path, body: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, [b"#!/bin/sh\n", body.as_ref()].concat())
        .and_then(|()| fs::set_permissions(path, fs::Permissions::from_mode(0o755)))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Runs a step of the installation, whose output matters only if it fails.
pub fn run_step(command: &mut Command) -> Result<()> {
    for variable in SEARCH_PATH_VARIABLES {
        command.env_remove(variable);
    }
    let output = command.output();
    let output = output.with_context(|| format!("cannot run {:?}", command.get_program()))?;
    let messages = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} ended with {}:\n{messages}", output.status);
    Ok(())
}

/// Compiles the sources, on all cores, into objects in `scratch`, and adds them to `archive`.
pub fn add_to_archive(
    archiver: &Tool,
    archive: &Path,
    compiler: &Tool,
    sources: &[PathBuf],
    scratch: &Path,
) -> Result<()> {
    let folder = tempfile::tempdir_in(scratch)?;
    let compile = |source: &PathBuf| {
        let name = source.file_name().context("a source has no name")?;
        let object = folder.path().join(name).with_extension("o");
        run_step(compiler.command().arg("-c").arg(source).arg("-o").arg(&object))?;
        Ok(object)
    };
    let objects = sources.par_iter().with_max_len(1).map(compile).collect::<Result<Vec<_>>>()?;
    run_step(archiver.command().arg("qcs").arg(archive).args(objects))
}

/// What a folder holds, in a fixed order.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()));
    let mut paths = listing?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// The C and C++ files directly in a folder.
pub fn sources_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_source = |path: &PathBuf| crate::Language::of_source(path).is_some();
    Ok(entries(folder)?.into_iter().filter(is_source).collect())
}
