//! Turns an `mpicc` command line into runs of clang.

use std::ffi::OsString;
use std::fs;
use std::io::{IsTerminal, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};

use anyhow::{Context, Result};

use crate::arguments::{Arguments, Product, Query};
use crate::library::{Tool, joined, run_step, shell_line};
use crate::sdk::Sdk;
use crate::{Language, probe, remedy, support};

/// These come before the user's options, which may override them.
const DEFAULTS: [&str; 4] = [
    "-gline-tables-only",
    // A wasm-opt that happens to be on the PATH would drop the source lines.
    "--no-wasm-opt",
    "-ffp-contract=off",
    // There is no library to print a sanitizer's report, but a trap names its line.
    "-fsanitize-trap=undefined",
];

/// LLVM expects a WebAssembly engine to unroll loops further, and Cranelift never does.
/// Beyond four copies of a body, Cranelift runs out of registers. It also keeps few values in them
/// across a branch, so a test that does not change is worth taking out of a larger loop.
/// Vector loops are unrolled only by interleaving, which keeps the order of floating-point sums.
const UNROLLING: [&str; 4] = [
    "-unroll-partial-threshold=150",
    "-unroll-max-count=4",
    "-unswitch-threshold=200",
    "-force-target-max-vector-interleave=2",
];

/// What gcc 12 only warns about, and clang refuses.
const OLD_C_DEFAULTS: [&str; 6] = [
    "-Wimplicit-function-declaration",
    "-Wno-error=implicit-function-declaration",
    "-Wno-error=implicit-int",
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=int-conversion",
    "-Wno-error=return-mismatch",
];

const LINK_DEFAULTS: [&str; 4] = [
    // With the stack first, an overflow traps and cannot overwrite data.
    "-Wl,--stack-first,-z,stack-size=8388608",
    // The ABI spells MPI_COMM_DUP_FN as function pointer 1.
    "-Wl,--export-table,--table-base=2",
    // Code that `-flto` leaves to the linker needs the compiler's settings.
    "-Wl,-mllvm,-wasm-use-legacy-eh=false,-mllvm,-wasm-enable-sjlj,-mllvm,-wasm-enable-eh,-mllvm,-exception-model=wasm",
    // Lets `-lNAME` find the `libNAME.so` that `-shared` made.
    "-Wl,-Bdynamic",
];

/// `wasmpi-core` replaces parts of libc, so all of it is loaded before libc gets the chance.
const SUPPORT_LIBRARIES: [&str; 4] = [
    "-lmpi",
    "-Wl,--whole-archive,-lwasmpi-core,--no-whole-archive",
    "-lwasmpi-openmp",
    "-lwasmpi",
];

pub struct Toolchain {
    sdk: Sdk,
    support: PathBuf,
}

impl Toolchain {
    /// Finds the installed toolchain, and rebuilds any part of it that is out of date.
    pub fn open() -> Result<Toolchain> {
        let sdk = Sdk::open()?;
        Ok(Toolchain { support: support::build(&sdk)?, sdk })
    }

    pub fn archiver(&self) -> &Tool {
        &self.sdk.archiver
    }

    /// The clang command for these arguments. `remedies` are further options.
    pub fn clang(&self, language: Language, arguments: &Arguments, remedies: &[&str]) -> Tool {
        let mut clang = self.sdk.clang.with([joined("-isystem", self.support.join("include"))]);
        clang = clang.with(DEFAULTS).with(match language {
            Language::C => OLD_C_DEFAULTS.as_slice(),
            Language::Cpp => &["--driver-mode=g++"],
        });
        let unrolling = if arguments.optimises_for_size { &[][..] } else { &UNROLLING };
        clang = clang.with(unrolling.iter().flat_map(|option| ["-mllvm", option]));
        if arguments.product() == Product::Program {
            clang = clang.with(LINK_DEFAULTS);
            clang = clang.with(unrolling.iter().map(|option| format!("-Wl,-mllvm,{option}")));
            // The linker only warns of a call with the wrong signature, which would trap.
            // Probes make such calls on purpose, and never run them.
            clang = clang.with((!probe::is_probe(arguments)).then_some("-Wl,--fatal-warnings"));
        }
        clang = clang.with(&arguments.words).with(remedies);
        clang = clang.with(arguments.output.iter().flat_map(|file| [Path::new("-o"), file]));
        let search_path = [joined("-L", self.support.join("lib"))];
        match arguments.product() {
            Product::Program => {
                clang.with(search_path).with(SUPPORT_LIBRARIES).with(&self.sdk.libraries)
            }
            Product::SharedLibrary | Product::MergedObject => {
                clang.with(search_path).with(["-nostdlib", "-Wl,--relocatable"])
            }
            Product::Other => clang,
        }
    }

    pub fn answer(
        &self,
        query: Query,
        language: Language,
        arguments: &Arguments,
    ) -> Result<String> {
        let words: Vec<OsString> = match query {
            Query::Command => self.clang(language, arguments, &[]).words().to_vec(),
            Query::CompileFlags => vec![joined("-I", self.support.join("include"))],
            Query::LinkFlags => vec![joined("-L", self.support.join("lib")), "-lmpi".into()],
        };
        shell_line(&words)
    }

    pub fn run(&self, language: Language, arguments: &Arguments) -> Result<ExitStatus> {
        let status = self.run_with_remedies(language, arguments)?;
        let file = arguments.linked_file();
        if !status.success() || !file.is_file() {
            return Ok(status);
        }
        match arguments.product() {
            Product::Program if probe::is_probe(arguments) => probe::make_runnable(file)?,
            Product::Program => {
                if let Some(complaint) = remedy::find_trapping_call(&fs::read(file)?) {
                    eprintln!("wasmpi: error: {complaint}");
                    fs::remove_file(file)?;
                    return Ok(ExitStatus::from_raw(1 << 8));
                }
            }
            Product::SharedLibrary => self.wrap_in_archive(file)?,
            Product::MergedObject | Product::Other => {}
        }
        Ok(status)
    }

    /// Runs clang again for as long as its messages call for a new remedy, and shows the last.
    fn run_with_remedies(&self, language: Language, arguments: &Arguments) -> Result<ExitStatus> {
        let repeatable = !arguments.inputs.iter().any(|input| input == Path::new("-"));
        let colour = std::io::stderr().is_terminal().then_some("-fcolor-diagnostics");
        let mut remedies = Vec::from_iter(colour);
        loop {
            let mut clang = self.clang(language, arguments, &remedies).command();
            let output = clang.stdin(Stdio::inherit()).stdout(Stdio::inherit()).output();
            let output = output.with_context(|| format!("cannot run {:?}", clang.get_program()))?;
            let messages = String::from_utf8_lossy(&output.stderr);
            let known = remedies.len();
            for remedy in remedy::called_for(&messages) {
                if repeatable && !remedies.contains(&remedy) {
                    remedies.push(remedy);
                }
            }
            if remedies.len() == known {
                std::io::stderr().write_all(&output.stderr)?;
                if let Some(advice) = remedy::advice(&messages).filter(|_| !output.status.success())
                {
                    eprintln!("wasmpi: {advice}");
                }
                return Ok(output.status);
            }
        }
    }

    /// A guest is one module, so a "shared" library is a static one under the requested name.
    fn wrap_in_archive(&self, file: &Path) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let object = scratch.path().join("library.o");
        fs::copy(file, &object)?;
        fs::remove_file(file)?;
        run_step(self.sdk.archiver.command().arg("qcs").arg(file).arg(object))
    }
}
