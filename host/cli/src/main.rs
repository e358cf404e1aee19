//! The `wasmpi` command: a thin client of the runtime and the toolchain.

mod check;
mod machines;
mod new;
mod options;
mod report;
mod run;
mod trace;

use anyhow::Result;
use clap::{Parser, Subcommand};
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use wasmpi_toolchain::Language;

/// The exit status for wrong usage, or a program that cannot be loaded.
const USAGE: u8 = 2;

/// Runs unmodified MPI programs as sandboxed WebAssembly.
#[derive(Parser)]
#[command(name = "wasmpi", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a program on several ranks, like mpiexec
    Run(Box<options::Run>),
    /// Create a project in C, C++, Rust, Go, Zig or AssemblyScript
    New(new::New),
    /// Run a program under several schedules, and explain its mistakes
    Check(Box<options::Check>),
    /// Install the C and C++ toolchain in the user's cache folder
    Setup,
    /// Compile and link C, like mpicc
    Cc,
    /// Compile and link C++, like mpicxx
    #[command(name = "c++")]
    Cxx,
    /// Create mpicc, mpicxx, mpiexec and mpirun in a folder for the PATH
    Wrappers { folder: PathBuf },
}

fn main() -> ExitCode {
    execute(std::env::args_os().collect()).unwrap_or_else(|error| refuse(&error).into())
}

/// Says why, in one write so that several processes do not mix their words, and gives the status.
fn refuse(error: &anyhow::Error) -> u8 {
    let _ = std::io::stderr().write_all(format!("wasmpi: {error:#}\n").as_bytes());
    USAGE
}

fn execute(words: Vec<OsString>) -> Result<ExitCode> {
    // A compiler's arguments, even `--help`, are not ours to read.
    let is_compiler = words.get(1).is_some_and(|word| word == "cc" || word == "c++");
    let (own, passed) = words.split_at(if is_compiler { 2 } else { words.len() });
    match Cli::parse_from(options::with_mpiexec_spellings(own)).command {
        Command::Run(options) => return run::run(&options).map(ExitCode::from),
        Command::New(project) => project.create()?,
        Command::Check(options) => return check::check(*options).map(ExitCode::from),
        Command::Cc => return compile(Language::C, passed),
        Command::Cxx => return compile(Language::Cpp, passed),
        Command::Setup => {
            eprintln!("wasmpi: the toolchain is ready in {}", wasmpi_toolchain::setup()?.display())
        }
        Command::Wrappers { folder } => {
            wasmpi_toolchain::write_wrappers(&folder, &std::env::current_exe()?)?
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn compile(language: Language, arguments: &[OsString]) -> Result<ExitCode> {
    Ok(wasmpi_toolchain::compile(language, arguments)?
        .code()
        .map_or(ExitCode::FAILURE, |code| (code as u8).into()))
}
