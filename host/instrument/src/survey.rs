//! Takes a module apart into sections, and puts it together again with new code.

use crate::Error;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use wasm_encoder::{
    BranchHint, BranchHints, ConstExpr, Encode, GlobalType, Section, SectionId, ValType,
};
use wasmparser::{
    BinaryReader, CompositeInnerType, DataKind, FunctionBody, KnownCustom, Operator, Parser,
    Payload, TypeRef,
};

/// The order of the sections in a module, which is not that of their numbers.
const ORDER: [SectionId; 13] = {
    use SectionId::*;
    [
        Type, Import, Function, Table, Memory, Tag, Global, Export, Start, Element, DataCount,
        Code, Data,
    ]
};
/// Linkers for C and its kin put nothing below this address.
const NULL_BYTES: u32 = 1024;

pub struct Rewritten {
    pub binary: Vec<u8>,
    /// For each instruction, where its rewritten form starts and where it was.
    offsets: Vec<(u32, u32)>,
}

impl Rewritten {
    /// Takes the binary out, for a caller that keeps the rest.
    pub fn take_binary(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.binary)
    }

    /// The site of an offset in the rewritten module.
    pub fn site(&self, offset: u32) -> u32 {
        let before = self.offsets.partition_point(|&(new, _)| new <= offset);
        self.offsets[..before].last().map_or(0, |&(_, old)| old)
    }
}

/// A function's new code.
#[derive(Default)]
pub struct Body {
    pub bytes: Vec<u8>,
    /// Each instruction's new offset in the function, and its old one in the module.
    pub offsets: Vec<(u32, u32)>,
    pub hints: Vec<BranchHint>,
}

impl Body {
    /// Says that the code which follows stands for what was at that offset in the module.
    pub fn continue_from(&mut self, site: usize) {
        self.offsets.push((self.bytes.len() as u32, site as u32));
    }

    pub fn code(&mut self) -> wasm_encoder::InstructionSink<'_> {
        wasm_encoder::InstructionSink::new(&mut self.bytes)
    }
}

/// The parser counts in 64 bits, but a module is in memory whole.
pub fn indices(offsets: Range<u64>) -> Range<usize> {
    offsets.start as usize..offsets.end as usize
}

/// An instruction, and where it lies in the module.
pub type Located<'a> = (Operator<'a>, Range<usize>);

pub fn instructions<'a>(body: &FunctionBody<'a>) -> Result<Vec<Located<'a>>, Error> {
    let (mut reader, mut all) = (body.get_operators_reader()?, Vec::new());
    while !reader.eof() {
        let (operator, start) = reader.read_with_offset()?;
        all.push((operator, indices(start..reader.original_position())));
    }
    Ok(all)
}

/// What a pass must know of a module, and the sections that it adds to.
#[derive(Default)]
pub struct Survey<'a> {
    sections: BTreeMap<u8, Cow<'a, [u8]>>,
    /// By type index.
    pub parameters: Vec<Vec<wasmparser::ValType>>,
    /// The type of each imported function.
    pub import_types: Vec<u32>,
    pub bodies: Vec<FunctionBody<'a>>,
    pub body_types: Vec<u32>,
    pub tables: u32,
    globals: u32,
    pub memories: Vec<wasmparser::MemoryType>,
    pub imports_memory: bool,
    pub has_branch_hints: bool,
    has_stack_pointer: bool,
    has_low_data: bool,
}

fn constant(expression: &wasmparser::ConstExpr<'_>) -> Option<u32> {
    match expression.get_operators_reader().read() {
        Ok(Operator::I32Const { value }) => Some(value as u32),
        _ => None,
    }
}

impl<'a> Survey<'a> {
    pub fn of(binary: &'a [u8]) -> Result<Self, Error> {
        let mut survey = Self::default();
        for payload in Parser::new(0).parse_all(binary) {
            let payload = payload?;
            if let Some((id @ 1.., range)) = payload.as_section() {
                survey.sections.insert(id, binary[indices(range)].into());
            }
            survey.note(payload)?;
        }
        Ok(survey)
    }

    fn note(&mut self, payload: Payload<'a>) -> Result<(), Error> {
        match payload {
            Payload::TypeSection(groups) => {
                for group in groups {
                    self.parameters.extend(group?.types().map(|each| {
                        match &each.composite_type.inner {
                            CompositeInnerType::Func(function) => function.params().to_vec(),
                            _ => Vec::new(),
                        }
                    }));
                }
            }
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    match import?.ty {
                        TypeRef::Func(index) | TypeRef::FuncExact(index) => {
                            self.import_types.push(index)
                        }
                        TypeRef::Table(_) => self.tables += 1,
                        TypeRef::Global(_) => self.globals += 1,
                        TypeRef::Memory(_) => self.imports_memory = true,
                        TypeRef::Tag(_) => {}
                    }
                }
            }
            Payload::FunctionSection(types) => {
                self.body_types = types.into_iter().collect::<Result<_, _>>()?
            }
            Payload::TableSection(tables) => self.tables += tables.count(),
            Payload::MemorySection(memories) => {
                self.memories = memories.into_iter().collect::<Result<_, _>>()?
            }
            Payload::GlobalSection(globals) => {
                self.globals += globals.count();
                let first = globals.into_iter().next().transpose()?;
                self.has_stack_pointer = first.is_some_and(|first| {
                    first.ty.mutable && constant(&first.init_expr).is_some_and(|top| top >= 1 << 16)
                });
            }
            Payload::DataSection(segments) => {
                for segment in segments {
                    if let DataKind::Active { offset_expr, .. } = segment?.kind {
                        self.has_low_data |=
                            constant(&offset_expr).is_none_or(|start| start < NULL_BYTES);
                    }
                }
            }
            Payload::CodeSectionEntry(body) => self.bodies.push(body),
            Payload::CustomSection(section) => {
                self.has_branch_hints |= matches!(section.as_known(), KnownCustom::BranchHints(_))
            }
            _ => {}
        }
        Ok(())
    }

    pub fn imported_functions(&self) -> u32 {
        self.import_types.len() as u32
    }

    /// Adds one entry to a section, which need not exist yet.
    pub fn append(&mut self, id: SectionId, write: impl FnOnce(&mut Vec<u8>)) -> Result<(), Error> {
        let old = self.sections.remove(&id.into()).unwrap_or(Cow::Borrowed(&[0]));
        let (mut reader, mut new) = (BinaryReader::new(&old, 0), Vec::new());
        (reader.read_var_u32()? + 1).encode(&mut new);
        new.extend(&old[reader.current_position()..]);
        write(&mut new);
        self.sections.insert(id.into(), new.into());
        Ok(())
    }

    /// Adds a mutable global, and gives its index.
    pub fn add_global(&mut self, val_type: ValType, initial: &ConstExpr) -> Result<u32, Error> {
        self.append(SectionId::Global, |sink| {
            GlobalType { val_type, mutable: true, shared: false }.encode(sink);
            initial.encode(sink);
        })?;
        self.globals += 1;
        Ok(self.globals - 1)
    }

    /// The module with these functions for its code, and without its custom sections.
    pub fn assemble(&self, functions: Vec<Body>) -> Rewritten {
        let (mut code, mut offsets, mut hints) = (Vec::new(), Vec::new(), BranchHints::new());
        functions.len().encode(&mut code);
        for (index, function) in (self.imported_functions()..).zip(functions) {
            function.bytes.encode(&mut code);
            let start = (code.len() - function.bytes.len()) as u32;
            offsets.extend(function.offsets.iter().map(|&(new, old)| (start + new, old)));
            hints.function_hints(index, function.hints);
        }
        let mut binary = wasm_encoder::Module::HEADER.to_vec();
        for id in ORDER {
            if id == SectionId::Code {
                hints.append_to(&mut binary);
                binary.push(id.into());
                code.encode(&mut binary);
                offsets.iter_mut().for_each(|(new, _)| *new += (binary.len() - code.len()) as u32);
            } else if let Some(contents) = self.sections.get(&id.into()) {
                binary.push(id.into());
                contents.encode(&mut binary);
            }
        }
        Rewritten { binary, offsets }
    }
}

/// How many bytes at the start of a valid module's memory only a null pointer leads to.
pub fn null_bytes(binary: &[u8]) -> u32 {
    let is_like_c = |survey: Survey<'_>| survey.has_stack_pointer && !survey.has_low_data;
    if Survey::of(binary).is_ok_and(is_like_c) { NULL_BYTES } else { 0 }
}
