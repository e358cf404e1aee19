//! The small programs with which `configure` and CMake examine a compiler.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::arguments::Arguments;
use crate::library::{shell_line, write_script};

pub fn is_probe(arguments: &Arguments) -> bool {
    let inputs = arguments.inputs.iter().map(|input| input.as_path());
    let mut stems = inputs.chain([arguments.linked_file()]).filter_map(Path::file_stem);
    stems.any(|stem| stem == "conftest" || stem.as_encoded_bytes().starts_with(b"cmTC_"))
}

/// Puts a script in front of the module, since build systems run their probes directly.
pub fn make_runnable(program: &Path) -> Result<()> {
    let wasmpi = shell_line(&[std::env::current_exe()?.into()])?;
    // The module starts after `#!/bin/sh` and this one line.
    let script = format!(
        "folder=$(mktemp -d) && tail -n +3 \"$0\" > \"$folder/probe.wasm\" && \
         {wasmpi} run -n 1 --dir . \"$folder/probe.wasm\" \"$@\"; \
         status=$?; rm -r \"$folder\"; exit $status\n"
    );
    write_script(program, [script.as_bytes(), &fs::read(program)?].concat())
}
