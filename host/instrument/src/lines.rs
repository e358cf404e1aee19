//! From an offset in a module to functions, files and lines.

use crate::one_line;
use addr2line::gimli::{Dwarf, EndianSlice, LittleEndian, SectionId};
use serde::Serialize;
use std::collections::HashMap;
use std::sync::Arc;
use wasmparser::{KnownCustom, Name, Parser, Payload, TypeRef};

/// Functions that were inlined into each other at one place.
const MAX_INLINED: usize = 32;

/// Where the code of compilers' own libraries and of package managers lies.
const LIBRARY_PATHS: [&str; 6] =
    ["/include/c++/", "/libcxx", "/lib/include/", "/lib/std/", "/rustc/", "/.cargo/"];

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, serde::Deserialize)]
pub struct Frame {
    pub function: String,
    pub file: Option<String>,
    pub line: Option<u32>,
}

impl Frame {
    fn is_of_library(&self) -> bool {
        let (function, file) = (&self.function, self.file.as_deref().unwrap_or_default());
        let is_of_sdk = ["MPI_", "PMPI_"].iter().any(|start| function.starts_with(start))
            || (file.ends_with(".rs") || file.ends_with(".zig"))
                && ["/sdk/src/", "/guest-sdk/rust/src/", "/guest-sdk/zig/src/"]
                    .iter()
                    .any(|part| file.contains(part));
        is_of_sdk || LIBRARY_PATHS.iter().any(|part| file.contains(part))
    }
}

#[derive(Default)]
struct Tables<'a> {
    dwarf: Option<addr2line::Context<EndianSlice<'a, LittleEndian>>>,
    /// DWARF's addresses count from here.
    code_start: usize,
    /// Where each function starts, with its index.
    bodies: Vec<(usize, u32)>,
    names: HashMap<u32, &'a str>,
}

self_cell::self_cell!(
    struct Parsed {
        owner: Arc<[u8]>,
        #[not_covariant]
        dependent: Tables,
    }
);

/// A module's names and line tables. What they give is safe to show.
pub struct Lines(Parsed);

impl<'a> Tables<'a> {
    /// Takes what it can from sections that nothing has validated.
    fn read(binary: &'a [u8]) -> Self {
        let (mut tables, mut sections, mut functions) = (Self::default(), HashMap::new(), 0);
        for payload in Parser::new(0).parse_all(binary).map_while(Result::ok) {
            match payload {
                Payload::ImportSection(imports) => {
                    let imports = imports.into_imports().map_while(Result::ok);
                    functions = imports
                        .filter(|import| matches!(import.ty, TypeRef::Func(_)))
                        .count() as u32;
                }
                Payload::CodeSectionStart { unchecked_range, .. } => {
                    tables.code_start = unchecked_range.start as usize
                }
                Payload::CodeSectionEntry(body) => {
                    tables.bodies.push((body.range().start as usize, functions));
                    functions += 1;
                }
                Payload::CustomSection(section) => match section.as_known() {
                    KnownCustom::Name(subsections) => {
                        for subsection in subsections.map_while(Result::ok) {
                            if let Name::Function(names) = subsection {
                                let names = names.into_iter().map_while(Result::ok);
                                tables
                                    .names
                                    .extend(names.map(|naming| (naming.index, naming.name)));
                            }
                        }
                    }
                    _ => _ = sections.insert(section.name(), section.data()),
                },
                _ => {}
            }
        }
        let section = |id: SectionId| {
            Ok::<_, ()>(EndianSlice::new(sections.get(id.name()).unwrap_or(&&[][..]), LittleEndian))
        };
        let dwarf = Dwarf::load(section).ok().filter(|_| sections.contains_key(".debug_line"));
        Self { dwarf: dwarf.and_then(|dwarf| addr2line::Context::from_dwarf(dwarf).ok()), ..tables }
    }

    fn frames(&self, offset: usize) -> Vec<Frame> {
        let before = self.bodies.partition_point(|&(start, _)| start <= offset);
        let Some(&(_, index)) = self.bodies[..before].last() else { return Vec::new() };
        let own_name = || {
            self.names
                .get(&index)
                .map_or_else(|| format!("<wasm function {index}>"), |name| readable(name))
        };
        let mut frames = Vec::new();
        let found =
            self.dwarf.as_ref().map(|dwarf| dwarf.find_frames((offset - self.code_start) as u64));
        if let Some(Ok(mut found)) = found.map(addr2line::LookupResult::skip_all_loads) {
            while let (Ok(Some(frame)), ..MAX_INLINED) = (found.next(), frames.len()) {
                let name = frame.function.as_ref().and_then(|function| function.raw_name().ok());
                frames.push(Frame {
                    function: name.map_or_else(own_name, |name| readable(&name)),
                    file: frame.location.as_ref().and_then(|at| at.file).map(one_line),
                    line: frame.location.and_then(|at| at.line),
                });
            }
        }
        if frames.is_empty() {
            frames.push(Frame { function: own_name(), file: None, line: None });
        }
        frames
    }
}

fn readable(name: &str) -> String {
    if matches!(name, "__main_argc_argv" | "__original_main") {
        return "main".to_owned();
    }
    let cpp =
        || cpp_demangle::Symbol::new(name).ok().filter(|_| name.starts_with("_Z"))?.demangle().ok();
    let rust = rustc_demangle::try_demangle(name).map(|name| format!("{name:#}"));
    one_line(rust.ok().or_else(cpp).as_deref().unwrap_or(name))
}

impl Lines {
    pub fn new(binary: Arc<[u8]>) -> Self {
        Self(Parsed::new(binary, |binary| Tables::read(binary)))
    }

    pub fn binary(&self) -> &[u8] {
        self.0.borrow_owner()
    }

    /// The function at an offset, after those that were inlined into it there.
    pub fn frames(&self, offset: u32) -> Vec<Frame> {
        self.0.with_dependent(|_, tables| tables.frames(offset as usize))
    }

    /// The innermost of those that is the program's own code, and not a library's.
    pub fn own_frame(&self, offset: u32) -> Option<Frame> {
        let has_lines = self.0.with_dependent(|_, tables| tables.dwarf.is_some());
        self.frames(offset)
            .into_iter()
            .find(|frame| (frame.file.is_some() || !has_lines) && !frame.is_of_library())
    }
}
