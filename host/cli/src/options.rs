//! The command lines of `wasmpi run` and `wasmpi check`.

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, CommandFactory, ValueEnum};
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;
use wasmpi_runtime::{Grant, Limits, Model};

#[derive(Args)]
pub struct Run {
    /// How many ranks run the program (also -np) [default: one in each process]
    #[arg(short = 'n', long = "np", value_name = "N")]
    ranks: Option<u32>,
    /// Threads that run ranks [default: one per core]
    #[arg(long, value_name = "W")]
    pub workers: Option<u32>,
    /// Let the program read and write in a folder
    #[arg(long, value_name = "HOST[::GUEST]")]
    dir: Vec<String>,
    /// Let the program read in a folder
    #[arg(long, value_name = "HOST[::GUEST]")]
    read_dir: Vec<String>,
    /// Give the program an environment variable; without a value, yours
    #[arg(long, value_name = "NAME[=VALUE]")]
    env: Vec<String>,
    /// End the job after this long, such as 2s or 5min
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    timeout: Option<Duration>,
    /// Memory per rank [default: 4GiB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    max_memory: Option<u64>,
    /// Memory that the whole job occupies [default: 3/4 of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    max_resident: Option<u64>,
    /// Output of the whole job [default: no limit]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    max_output: Option<u64>,
    /// Live MPI handles of one kind, per rank [default: 1048576]
    #[arg(long, value_name = "N")]
    max_handles: Option<usize>,
    /// Files that the whole job has open [default: 32768, or half of `ulimit -Hn`]
    #[arg(long, value_name = "N")]
    max_open_files: Option<usize>,
    /// Start each line of output with its rank
    #[arg(long)]
    pub tag_output: bool,
    /// Write the outcome as JSON
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// Run in simulated time, the same way for the same number
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// The simulated time from rank to rank [default: 1us]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    latency: Option<Duration>,
    /// The simulated bytes per second that leave a rank [default: 10 GB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    bandwidth: Option<u64>,
    /// The longest simulated message that is buffered [default and most: 16KiB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    eager_limit: Option<u64>,
    /// Write calls and messages as JSON that Perfetto opens, or to FILE.html as a page
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Print where the time went, and who talked to whom
    #[arg(long)]
    pub stats: bool,
    /// Whether to join the other processes of a cluster's launcher [default: if there are any]
    #[arg(long, value_name = "HOW")]
    pub transport: Option<Transport>,
    /// The MPI library that joins them [default: the launcher's]
    #[arg(long, value_name = "FILE")]
    pub mpi_library: Option<PathBuf>,
    /// A .wasm, .wat, C or C++ file and its arguments. `: -n M PROGRAM [ARGS...]` adds another
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
    pub words: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Transport {
    /// Run the whole job in this process, and so a separate copy in each
    Local,
    /// Run one job across all processes, over the system's MPI library
    Mpi,
}

#[derive(Args)]
pub struct Check {
    /// The most schedules to try [default: 200, and fewer for a long program]
    #[arg(long, value_name = "N")]
    pub schedules: Option<u32>,
    /// Stop at this schedule, and give its output, files and trace in place of the first one's
    #[arg(long, value_name = "N", overrides_with = "schedule")]
    pub schedule: Option<u32>,
    /// Let findings quote the source files in a folder
    #[arg(long, value_name = "FOLDER")]
    pub sources: Vec<PathBuf>,
    #[command(flatten)]
    pub run: Run,
}

/// One program of the job.
pub struct Part<'a> {
    pub ranks: u32,
    pub program: &'a str,
    pub arguments: &'a [String],
}

/// K, M and G count in powers of two, as memory does.
fn size(text: &str) -> Result<u64, parse_size::Error> {
    parse_size::Config::new().with_binary().parse_size(text)
}

/// A bare number counts seconds.
fn duration(text: &str) -> Result<Duration> {
    Ok(match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds)?,
        Err(_) => humantime::parse_duration(text)?,
    })
}

/// Respells `-np`, which clap would read as `-n p`, up to the program's name.
pub fn with_mpiexec_spellings(words: &[OsString]) -> Vec<OsString> {
    let (mut words, mut index) = (words.to_vec(), 2);
    let command = crate::Cli::command();
    let options: Vec<_> =
        command.get_subcommands().flat_map(|command| command.get_arguments()).collect();
    while let Some(word) =
        words.get_mut(index).filter(|word| word.as_encoded_bytes().starts_with(b"-"))
    {
        if word == "-np" || word == "-n" {
            *word = "--np".into();
        }
        let is_named = |option: &&&clap::Arg| {
            option.get_long().is_some_and(|long| *word == *format!("--{long}"))
        };
        index += 1 + usize::from(
            options.iter().find(is_named).is_some_and(|option| option.get_action().takes_values()),
        );
    }
    words
}

impl Run {
    pub fn parts(&self, processes: u32) -> Result<Vec<Part<'_>>> {
        let usual = if self.words.iter().any(|word| word == ":") { 1 } else { processes };
        let part = |(index, mut words): (usize, _)| {
            let mut ranks = if index == 0 { self.ranks.unwrap_or(usual) } else { 1 };
            if let [option, count, rest @ ..] = words as &[String]
                && matches!(&option[..], "-n" | "-np" | "--np")
            {
                (ranks, words) = (
                    count
                        .parse()
                        .with_context(|| format!("{option} {count} is no number of ranks"))?,
                    rest,
                );
            }
            match words.split_first() {
                Some((program, arguments)) if !program.starts_with('-') => {
                    Ok(Part { ranks, program, arguments })
                }
                _ => bail!(
                    "after `:` comes `-n M PROGRAM [ARGS...]`; other options go before the first program"
                ),
            }
        };
        self.words.split(|word| word == ":").enumerate().map(part).collect()
    }

    pub fn grants(&self) -> impl Iterator<Item = Grant> {
        let grant = |text: &String, make: fn(String) -> Grant| match text.split_once("::") {
            Some((host, guest)) => make(host.to_owned()).at(guest),
            None => make(text.clone()),
        };
        let readable = self.read_dir.iter().map(move |text| grant(text, Grant::read_only));
        self.dir.iter().map(move |text| grant(text, Grant::read_write)).chain(readable)
    }

    /// A variable that is named without a value, and is not set here, stays unset.
    pub fn environment(&self) -> impl Iterator<Item = (&str, String)> {
        self.env.iter().filter_map(|text| match text.split_once('=') {
            Some((name, value)) => Some((name, value.to_owned())),
            None => Some((text, std::env::var(text).ok()?)),
        })
    }

    pub fn model(&self, is_simulated: bool) -> Result<Model> {
        let is_given =
            self.latency.is_some() || self.bandwidth.is_some() || self.eager_limit.is_some();
        ensure!(
            is_simulated || !is_given,
            "--latency, --bandwidth and --eager-limit describe a simulation, so they need --seed"
        );
        let mut model = Model::default();
        model.latency = self.latency.unwrap_or(model.latency);
        model.bandwidth = self.bandwidth.unwrap_or(model.bandwidth);
        ensure!(model.bandwidth > 0, "--bandwidth must be above 0");
        let eager_bytes = self.eager_limit.unwrap_or(model.eager_bytes.into());
        ensure!(
            eager_bytes <= Model::MAX_EAGER_BYTES.into(),
            "--eager-limit can be at most {} bytes",
            Model::MAX_EAGER_BYTES
        );
        model.eager_bytes = eager_bytes as u32;
        Ok(model)
    }

    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.memory_bytes = self.max_memory.unwrap_or(limits.memory_bytes);
        limits.resident_bytes = self.max_resident.unwrap_or(limits.resident_bytes);
        limits.handles = self.max_handles.unwrap_or(limits.handles);
        limits.open_files = self.max_open_files.unwrap_or(limits.open_files);
        (limits.output_bytes, limits.time) = (self.max_output, self.timeout);
        limits
    }
}
