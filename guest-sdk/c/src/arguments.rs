//! Reads an `mpicc` command line, and drops the options that mean something only on the host.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

/// In these lists a final `*` stands for any ending.
type Patterns = &'static [&'static str];

const TAKE_A_VALUE: Patterns = &[
    "-D",
    "-I",
    "-L",
    "-MF",
    "-MQ",
    "-MT",
    "-U",
    "-Xclang",
    "-Xpreprocessor",
    "--param",
    "-idirafter",
    "-imacros",
    "-include",
    "-iquote",
    "-isystem",
    "-mllvm",
    "-u",
    "-x",
];
const STOP_BEFORE_LINKING: Patterns = &["-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"];
const WASM_MACHINE_OPTIONS: Patterns = &[
    "-mbulk-memory*",
    "-mno-bulk-memory*",
    "-mno-simd128",
    "-mrelaxed-simd",
    "-msimd128",
    "-mtail-call",
    "-mwide-arithmetic",
];
const HOST_OPTIONS: Patterns = &[
    "-m*",
    "-fPIC",
    "-fPIE",
    "-fpic",
    "-fpie",
    "-pie",
    "-no-pie",
    "-rdynamic",
    "-pthread",
    "-static*",
    "-fcommon",
    "-fcf-protection*",
    "-fstack-clash-protection",
    "-fuse-ld=*",
    "-stdlib=*",
];
/// Tuning that only gcc knows.
const GCC_OPTIONS: Patterns = &[
    "-fgraphite*",
    "-fipa-*",
    "-floop-*",
    "-fno-aggressive-loop-optimizations",
    "-fno-ipa-*",
    "-fno-tree-loop-*",
    "-fopt-info*",
    "-ftree-loop-*",
    "-ftree-vectorizer-verbose*",
    "-fvect-cost-model*",
];
const UNAVAILABLE: Patterns = &["--coverage", "-fprofile-arcs", "-pg"];
const HOST_OPTIONS_WITH_VALUE: Patterns = &["-arch", "-isysroot"];
/// Every program is linked with what these hold.
const BUILT_IN_LIBRARIES: Patterns = &[
    "atomic", "c", "c++", "c++abi", "dl", "gcc", "gcc_s", "gomp", "m", "omp", "pthread", "rt",
    "stdc++", "stdc++fs", "util",
];
const HOST_LINKER_OPTIONS: Patterns = &[
    "-rpath*",
    "--rpath*",
    "-soname*",
    "--soname*",
    "--version-script*",
    "-E",
    "-export-dynamic",
    "--export-dynamic",
    "--as-needed",
    "--no-as-needed",
    "--start-group",
    "--end-group",
    "-(",
    "-)",
    "--enable-new-dtags",
    "--disable-new-dtags",
    "--hash-style*",
    "--sort-common",
    "--no-undefined",
    "--allow-shlib-undefined",
    "--dependency-file*",
    "-Bstatic",
    "-Bsymbolic*",
    "-search_paths_first",
    "-headerpad_max_install_names",
];
const HOST_LINKER_OPTIONS_WITH_VALUE: Patterns = &[
    "-rpath",
    "--rpath",
    "-rpath-link",
    "-R",
    "-soname",
    "--soname",
    "-version-script",
    "--version-script",
];

fn is_among(word: &str, patterns: Patterns) -> bool {
    patterns.iter().any(|pattern| match pattern.strip_suffix('*') {
        Some(start) => word.starts_with(start),
        None => word == *pattern,
    })
}

fn sanitizes_memory(word: &str) -> bool {
    let checks = word.strip_prefix("-fsanitize=").unwrap_or_default();
    checks.split(',').any(|check| is_among(check, &["address", "leak", "memory", "thread"]))
}

/// What build systems ask an MPI compiler wrapper.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Query {
    Command,
    CompileFlags,
    LinkFlags,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Product {
    Program,
    SharedLibrary,
    MergedObject,
    /// Objects, preprocessed text, or only an answer such as `--version`'s.
    Other,
}

#[derive(Default)]
pub struct Arguments {
    /// What clang gets, without the output's name.
    pub words: Vec<OsString>,
    pub inputs: Vec<PathBuf>,
    pub output: Option<PathBuf>,
    pub query: Option<Query>,
    pub optimises_for_size: bool,
    stops_before_linking: bool,
    partial_link: Option<Product>,
    /// A linker option whose value has yet to come, perhaps in the next `-Wl,`.
    open_linker_option: Option<String>,
}

impl Arguments {
    pub fn parse(words: &[OsString]) -> Result<Arguments> {
        let mut parsed = Arguments::default();
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let text = &*word.to_string_lossy();
            let mut value = || words.next().with_context(|| format!("`{text}` needs a value"));
            match text {
                "-show" | "-showme" | "--showme" | "-compile-info" | "-link-info" => {
                    parsed.query = Some(Query::Command)
                }
                "-showme:compile" | "--showme:compile" => parsed.query = Some(Query::CompileFlags),
                "-showme:link" | "--showme:link" => parsed.query = Some(Query::LinkFlags),
                "-o" => parsed.output = Some(value()?.into()),
                "-l" => parsed.add_library(&value()?.to_string_lossy()),
                "-Xlinker" => parsed.add_linker_word(&value()?.to_string_lossy()),
                "-z" => {
                    parsed.add_linker_word("-z");
                    parsed.add_linker_word(&value()?.to_string_lossy());
                }
                "-shared" | "-dynamiclib" => parsed.partial_link = Some(Product::SharedLibrary),
                "-r" => parsed.partial_link = Some(Product::MergedObject),
                _ if is_among(text, UNAVAILABLE) || sanitizes_memory(text) => {
                    bail!("`{text}` is not available for WebAssembly")
                }
                _ if is_among(text, TAKE_A_VALUE) => {
                    parsed.words.extend([word.clone(), value()?.clone()])
                }
                _ if is_among(text, HOST_OPTIONS_WITH_VALUE) => drop(value()?),
                _ if is_among(text, HOST_OPTIONS) && !is_among(text, WASM_MACHINE_OPTIONS) => {}
                _ if is_among(text, GCC_OPTIONS) => {}
                _ if text.starts_with("-o") => parsed.output = Some(text[2..].into()),
                _ if text.starts_with("-l") => parsed.add_library(&text[2..]),
                _ if text.starts_with("-Wl,") => {
                    text[4..].split(',').for_each(|word| parsed.add_linker_word(word))
                }
                _ => {
                    parsed.stops_before_linking |= is_among(text, STOP_BEFORE_LINKING);
                    if let Some(level) = text.strip_prefix("-O") {
                        parsed.optimises_for_size = matches!(level, "s" | "z");
                    }
                    if text == "-" || !text.starts_with('-') {
                        parsed.inputs.push(word.into());
                    }
                    parsed.words.push(word.clone());
                }
            }
        }
        Ok(parsed)
    }

    fn add_library(&mut self, name: &str) {
        if !is_among(name, BUILT_IN_LIBRARIES) {
            self.words.push(format!("-l{name}").into());
        }
    }

    fn add_linker_word(&mut self, word: &str) {
        let kept: &[&str] = match self.open_linker_option.take().as_deref() {
            Some("-z") if word.starts_with("stack-size=") => &["-z", word],
            Some(_) => &[],
            None if word == "-z" || is_among(word, HOST_LINKER_OPTIONS_WITH_VALUE) => {
                self.open_linker_option = Some(word.to_owned());
                &[]
            }
            None if is_among(word, HOST_LINKER_OPTIONS) => &[],
            None => &[word],
        };
        self.words.extend(kept.iter().flat_map(|word| ["-Xlinker".into(), word.into()]));
    }

    pub fn product(&self) -> Product {
        let has_work = !self.inputs.is_empty() || self.query.is_some();
        if self.stops_before_linking || !has_work {
            return Product::Other;
        }
        self.partial_link.unwrap_or(Product::Program)
    }

    /// The file that a link writes.
    pub fn linked_file(&self) -> &Path {
        self.output.as_deref().unwrap_or(Path::new("a.out"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Arguments {
        Arguments::parse(&line.split(' ').map(OsString::from).collect::<Vec<_>>()).unwrap()
    }

    fn kept(line: &str) -> OsString {
        parse(line).words.join(" ".as_ref())
    }

    #[test]
    fn host_options_are_dropped_and_the_rest_keep_their_order() {
        let line = "-O3 -march=native -fPIC a.c -pthread -mno-simd128 -lm -l foo -arch arm64 -g";
        assert_eq!(kept(line), "-O3 a.c -mno-simd128 -lfoo -g");
    }

    #[test]
    fn a_dropped_linker_option_takes_its_value_along() {
        assert_eq!(kept("-Wl,-rpath,/x,--gc-sections"), "-Xlinker --gc-sections");
        assert_eq!(kept("-Wl,-rpath -Wl,/x -Xlinker -rpath -Xlinker /y -Wl,-rpath=/z"), "");
        assert_eq!(kept("-Wl,-z,relro,-z,stack-size=64"), "-Xlinker -z -Xlinker stack-size=64");
    }

    #[test]
    fn a_value_is_neither_an_option_nor_an_input() {
        let arguments = parse("-I include -mllvm -min -MF -c -o out a.c");
        assert_eq!(arguments.inputs, [Path::new("a.c")]);
        assert_eq!(arguments.linked_file(), Path::new("out"));
        assert_eq!(arguments.product(), Product::Program);
    }

    #[test]
    fn the_last_optimisation_level_counts() {
        assert!(parse("-O3 -Os a.c").optimises_for_size);
        assert!(!parse("-Oz a.c -O2").optimises_for_size);
    }

    #[test]
    fn only_inputs_are_linked() {
        assert_eq!(parse("--version").product(), Product::Other);
        assert_eq!(parse("-c a.c").product(), Product::Other);
        assert_eq!(parse("-shared a.o").product(), Product::SharedLibrary);
    }
}
