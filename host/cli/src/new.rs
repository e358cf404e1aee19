//! `wasmpi new`.
//!
//! A project is a copy of `templates/LANGUAGE`. Its `sdk` folder holds links into `guest-sdk`, which
//! the build script and `cargo package` both follow. So a project needs no registry and no checkout.

use anyhow::{Context, Result, bail};
use clap::{Args, ValueEnum};
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

/// Each file's path and text.
const TEMPLATES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/templates.rs"));

/// Marks a file whose placeholders are filled in. It also hides a `Cargo.toml` from cargo.
const TEMPLATE_SUFFIX: &str = ".in";

/// Zig allows 32 bytes for a package, with our prefix.
const MAX_NAME_BYTES: usize = 28;

/// The names that cargo refuses for a program.
const RESERVED_NAMES: [&str; 4] = ["build", "deps", "examples", "incremental"];

#[derive(Args)]
pub struct New {
    /// The project's language
    #[arg(long = "lang", value_name = "LANG", ignore_case = true)]
    language: Language,
    /// The folder to create, which also names the program
    #[arg(value_name = "NAME")]
    folder: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
#[value(rename_all = "lower")]
enum Language {
    C,
    #[value(name = "c++", alias = "cpp")]
    Cpp,
    Rust,
    Go,
    Zig,
    AssemblyScript,
}

impl New {
    pub fn create(self) -> Result<()> {
        let shown = self.folder.display();
        match fs::create_dir(&self.folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                bail!("{shown} already exists: choose another name")
            }
            created => created.with_context(|| format!("cannot create {shown}"))?,
        }
        let language = self.language.to_possible_value().expect("no language is hidden");
        let name = program_name(&self.folder);
        // With the prefix, Zig's name for the package is never one of its keywords.
        let package = format!("mpi_{name}");
        let values = [
            ("{{fingerprint}}", zig_fingerprint(&package)),
            ("{{package}}", package),
            ("{{name}}", name),
        ];
        if let Err(error) = write_project(language.get_name(), &self.folder, &values) {
            // The folder is new, so all that is in it is ours.
            let _ = fs::remove_dir_all(&self.folder);
            return Err(error).with_context(|| format!("cannot write in {shown}"));
        }
        let _ = writeln!(
            std::io::stderr(),
            "wasmpi: created {shown}; its README.md says how to run it"
        );
        Ok(())
    }
}

fn write_project(language: &str, folder: &Path, values: &[(&str, String)]) -> std::io::Result<()> {
    for &(name, text) in TEMPLATES {
        let Ok(path) = Path::new(name.trim_end_matches(TEMPLATE_SUFFIX)).strip_prefix(language)
        else {
            continue;
        };
        let path = folder.join(path);
        let values = values.iter().filter(|_| name.ends_with(TEMPLATE_SUFFIX));
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(
            path,
            values.fold(text.to_owned(), |text, (key, value)| text.replace(key, value)),
        )?;
    }
    Ok(())
}

/// The folder's name in the letters that every language's tools accept, or `app`.
fn program_name(folder: &Path) -> String {
    let given = folder.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let mut words: Vec<_> = given.split(|letter: char| !letter.is_ascii_alphanumeric()).collect();
    // Leaving out an accented letter would garble the name.
    words.retain(|word| !word.is_empty() && given.is_ascii());
    if !words.first().is_some_and(|word| word.starts_with(char::is_alphabetic))
        || matches!(words[..], [word] if RESERVED_NAMES.contains(&word))
    {
        words.insert(0, "app");
    }
    let mut name = words.join("_");
    name.truncate(MAX_NAME_BYTES);
    name.trim_end_matches('_').to_owned()
}

/// The CRC-32 of the name, and then a random number that is neither all zeros nor all ones.
fn zig_fingerprint(name: &str) -> String {
    let random = (RandomState::new().hash_one(name) as u32).clamp(1, u32::MAX - 1);
    let divide = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0xedb8_8320);
    let checksum = !name.bytes().fold(!0, |crc, byte| (0..8).fold(crc ^ u32::from(byte), divide));
    format!("0x{checksum:08x}{random:08x}")
}
