//! `wasmpi check`.

use crate::options::Check;
use anyhow::Result;
use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};
use wasmpi_runtime::{Outcome, Search};
use wasmpi_toolchain::Language;

const MAX_SOURCE_BYTES: u64 = 16 << 20;

/// The user's own command, with the schedule to show after the other options.
fn command_for(schedule: u32, options: &Check) -> Option<String> {
    let words: Vec<_> =
        std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    let (own, program) = words.split_at(words.len() - options.run.words.len());
    let (own, separator) = own.split_at(own.len() - usize::from(own.last()? == "--"));
    let choice = ["--schedule".to_owned(), schedule.to_string()];
    let choice = if options.schedule.unwrap_or(1) == schedule { &[] } else { &choice[..] };
    let words = [&own[1..], choice, separator, program].concat();
    shlex::try_join(["wasmpi"].into_iter().chain(words.iter().map(String::as_str))).ok()
}

/// A module can name any file as its source. So only those are quoted that the user has pointed to.
fn quotable_folders(options: &Check) -> Result<Vec<PathBuf>> {
    let parts = options.run.parts(1)?;
    let sources = parts
        .iter()
        .map(|part| Path::new(part.program))
        .filter(|path| Language::of_source(path).is_some());
    let beside_sources =
        sources.filter_map(|path| Some(path.canonicalize().ok()?.parent()?.to_owned()));
    Ok(beside_sources
        .chain(options.sources.iter().flat_map(|folder| folder.canonicalize()))
        .collect())
}

fn source_of(file: &str, folders: &[PathBuf]) -> Option<String> {
    let path = Path::new(file).canonicalize().ok().filter(|path| path.is_file())?;
    folders.iter().any(|folder| path.starts_with(folder)).then_some(())?;
    let mut bytes = Vec::new();
    std::fs::File::open(path).ok()?.take(MAX_SOURCE_BYTES).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
}

fn describe(mut outcome: Outcome, folders: &[PathBuf]) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let labels = outcome.findings.iter_mut().flat_map(|finding| &mut finding.labels);
    for file in labels.filter_map(|label| label.place.as_mut()?.file.as_mut()) {
        if let Ok(shorter) = Path::new(file).strip_prefix(&here) {
            *file = shorter.to_string_lossy().into_owned();
        }
    }
    let has_colour = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    outcome.explain(&|file| source_of(file, folders), has_colour)
}

pub fn check(options: Check) -> Result<u8> {
    crate::machines::require_one_process(&options.run, "`wasmpi check`")?;
    let (mut search, folders) = (Search::default(), quotable_folders(&options)?);
    (search.schedules, search.shown) = (options.schedules, options.schedule);
    let execute = |job: wasmpi_runtime::Job| {
        let mut outcome = job.check(search)?;
        outcome
            .findings
            .iter_mut()
            .for_each(|finding| finding.reproduce = command_for(finding.schedule, &options));
        Ok(outcome)
    };
    crate::run::launch(&options.run, None, true, execute, |outcome| describe(outcome, &folders))
}
