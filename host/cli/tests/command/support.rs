//! Runs the command in a folder of its own, and checks how it ended.

use std::fs::{self, File};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// Only a hang takes this long, even on a busy machine.
const HANG: Duration = Duration::from_secs(180);

/// A path in the repository.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().join(path)
}

/// The C and C++ files in a folder and below it, in order.
pub fn sources_in(folder: &Path) -> Vec<PathBuf> {
    let mut sources = Vec::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            sources.extend(sources_in(&path));
        } else if wasmpi_toolchain::Language::of_source(&path).is_some() {
            sources.push(path);
        }
    }
    sources.sort();
    sources
}

/// The module that a source file builds to. It stays in the user's cache for the next run.
pub fn built(source: &Path) -> PathBuf {
    wasmpi_toolchain::build_source(source).unwrap()
}

/// Gives whether the condition came true.
pub fn eventually(mut holds: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while !holds() {
        if started.elapsed() > HANG {
            return false;
        }
        std::thread::sleep(Duration::from_millis(3));
    }
    true
}

/// A temporary folder, in which the command runs.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the module of a program in `tests/sandbox`, under the name `p.wasm`.
    pub fn with(source: &str) -> Self {
        let folder = Self::new();
        folder.copy(&built(&in_repository("tests/sandbox").join(source)), "p.wasm");
        folder
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `wasmpi` with these words, which are split at spaces.
    pub fn command(&self, words: &str) -> Launch {
        self.other_command(env!("CARGO_BIN_EXE_wasmpi"), words)
    }

    pub fn other_command(&self, program: &str, words: &str) -> Launch {
        let outputs = [(); 2].map(|()| tempfile::NamedTempFile::new().unwrap());
        let mut command = Command::new(program);
        command.args(words.split_whitespace()).current_dir(&self.0).stdin(Stdio::null());
        command.stdout(outputs[0].reopen().unwrap()).stderr(outputs[1].reopen().unwrap());
        Launch { command, outputs: outputs.map(tempfile::NamedTempFile::into_file) }
    }

    #[track_caller]
    pub fn wasmpi(&self, words: &str) -> Ended {
        self.command(words).run()
    }

    /// Puts a file into the folder.
    pub fn copy(&self, file: &Path, name: &str) {
        fs::copy(file, self.path(name)).unwrap();
    }
}

/// A command whose output is kept, unless it is sent elsewhere.
pub struct Launch {
    command: Command,
    outputs: [File; 2],
}

impl Launch {
    /// Sets more arguments, variables or streams.
    pub fn with(mut self, set: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        set(&mut self.command);
        self
    }

    #[track_caller]
    pub fn run(self) -> Ended {
        self.start().wait()
    }

    pub fn start(mut self) -> Running {
        Running { child: self.command.spawn().unwrap(), outputs: self.outputs }
    }
}

pub struct Running {
    pub child: Child,
    outputs: [File; 2],
}

fn contents(mut file: &File) -> Vec<u8> {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
    bytes
}

impl Running {
    #[track_caller]
    pub fn await_output(&mut self, text: &str) {
        if !eventually(|| String::from_utf8_lossy(&contents(&self.outputs[0])).contains(text)) {
            self.child.kill().unwrap();
            panic!("the command never printed {text:?}");
        }
    }

    pub fn signal(&self, signal: i32) {
        // SAFETY: the call takes no pointers, and the child has not been waited for.
        assert_eq!(unsafe { libc::kill(self.child.id() as i32, signal) }, 0);
    }

    #[track_caller]
    pub fn wait(mut self) -> Ended {
        // SAFETY: the structure is all integers.
        let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
        let id = self.child.id() as i32;
        // SAFETY: both pointers are to local variables.
        let mut reap = || unsafe { libc::wait4(id, &mut status, libc::WNOHANG, &mut usage) };
        if !eventually(|| reap() == id) {
            self.child.kill().unwrap();
            panic!("the command hangs");
        }
        let [stdout, stderr] = self.outputs.each_ref().map(contents);
        Ended {
            status: libc::WIFEXITED(status).then(|| libc::WEXITSTATUS(status)),
            stdout: String::from_utf8_lossy_owned(stdout),
            stderr: String::from_utf8_lossy_owned(stderr),
            peak_bytes: usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 },
        }
    }
}

#[derive(Debug)]
pub struct Ended {
    /// `None` if a signal ended the process.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    pub peak_bytes: u64,
}

impl Ended {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self
    }

    /// Checks for a piece of standard error.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn says_nothing(self) -> Self {
        assert_eq!(self.stderr, "");
        self
    }

    /// Checks all of standard output.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert_eq!(self.stdout, text, "{}", self.stderr);
        self
    }

    /// The same for lines that ranks print in any order.
    #[track_caller]
    pub fn prints_lines(self, sorted: &[&str]) -> Self {
        let mut lines: Vec<_> = self.stdout.lines().collect();
        lines.sort_unstable();
        assert_eq!(lines, sorted, "{}", self.stderr);
        self
    }

    /// How many things wasmpi told its user.
    pub fn messages(&self) -> usize {
        self.stderr.lines().filter(|line| line.starts_with("wasmpi: ")).count()
    }
}

/// Options under which two ranks have a thread each, and under which they are fibers on one.
pub const BOTH_MODES: [&str; 2] = ["--workers 2", "--workers 1"];

/// A command module with these imports and other items, and this body of `_start`.
pub fn module(items: &str, body: &str) -> String {
    format!(r#"(module {items} (memory (export "memory") 1) (func (export "_start") {body}))"#)
}
