//! Builds one source file for `wasmpi run`, and remembers the result.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

use crate::arguments::Arguments;
use crate::driver::Toolchain;
use crate::library::SEARCH_PATH_VARIABLES;
use crate::{Language, cache};

/// Builds a C or C++ file with `-O2` into the user's cache, and returns the module's path.
/// The compiler runs only if the file, a header that it includes or the toolchain has changed.
pub fn build_source(source: &Path) -> Result<PathBuf> {
    let name = source.display();
    let language =
        Language::of_source(source).with_context(|| format!("{name} is not C or C++"))?;
    fs::File::open(source).with_context(|| format!("cannot read {name}"))?;
    let toolchain = Toolchain::open()?;
    // There is no way to give options here, and `-fopenmp` matters only to a file that uses it.
    // An access through NULL stays in the program, where a check can see it.
    let words =
        ["-O2".into(), "-fopenmp".into(), "-fno-delete-null-pointer-checks".into(), source.into()];
    let folder = folder_for(toolchain.clang(language, &Arguments::parse(&words)?, &[]).words())?;
    let module = folder.join(source.file_name().unwrap_or_default()).with_extension("wasm");
    let (rule, stamp) = (folder.join("inputs.d"), folder.join("inputs.stamp"));

    let _lock = cache::lock(&module)?;
    let recorded = fs::read_to_string(&stamp).ok();
    if module.exists() && recorded.is_some() && recorded == stamp_of(&rule, None) {
        return Ok(module);
    }
    fs::write(&stamp, "")?;
    let started = fs::metadata(&stamp)?.modified()?;
    // A job that is loading the previous module must keep seeing all of it.
    let fresh = module.with_extension("new");
    let outputs: [OsString; 7] = [
        "-MMD".into(),
        "-MT".into(),
        "module".into(),
        "-MF".into(),
        (&rule).into(),
        "-o".into(),
        (&fresh).into(),
    ];
    let status = toolchain.run(language, &Arguments::parse(&[&words[..], &outputs].concat())?)?;
    ensure!(status.success(), "{name} does not compile");
    fs::rename(fresh, &module)?;
    fs::write(stamp, stamp_of(&rule, Some(started)).unwrap_or_default())?;
    Ok(module)
}

/// One folder for each way of building, which a relative path makes depend on where we are.
fn folder_for(command: &[OsString]) -> Result<PathBuf> {
    let mut recipe = vec![std::env::current_dir()?.into_os_string()];
    recipe.extend(SEARCH_PATH_VARIABLES.map(|name| std::env::var_os(name).unwrap_or_default()));
    let key = cache::fingerprint(recipe.iter().chain(command).map(|word| word.as_encoded_bytes()));
    cache::create_private(cache::cache_folder()?.join("programs").join(key))
}

/// Sums up the files that a make rule lists. There is no stamp if one is missing, or was changed
/// during a build that began at `started`.
fn stamp_of(rule: &Path, started: Option<SystemTime>) -> Option<String> {
    let read = |input: &String| {
        let contents = fs::read(input).ok()?;
        let changed = fs::metadata(input).ok()?.modified().ok()?;
        let during_build = started.is_some_and(|at| at < changed && changed <= SystemTime::now());
        (!during_build).then_some(contents)
    };
    let inputs = prerequisites(&fs::read_to_string(rule).ok()?);
    Some(cache::fingerprint(inputs.iter().map(read).collect::<Option<Vec<_>>>()?))
}

fn prerequisites(rule: &str) -> Vec<String> {
    // No path holds a zero byte, so it can stand for an escaped space.
    let rule =
        rule.replace("\\\n", " ").replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    rule.split_ascii_whitespace().skip(1).map(|path| path.replace('\0', " ")).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_make_rule_is_unescaped() {
        let inputs = super::prerequisites("module: mon\\ été/a.c \\\n  \\#1.h $$.h\n");
        assert_eq!(inputs, ["mon été/a.c", "#1.h", "$.h"]);
    }
}
