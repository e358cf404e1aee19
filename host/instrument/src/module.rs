//! Rewrites a module section by section.

use crate::body::{Added, Rewriter};
use crate::{Error, INITIAL_FUEL, Level, Lines, access, export};
use std::collections::BTreeMap;
use wasm_encoder::{
    BranchHints, ConstExpr, Encode, ExportKind, GlobalType, MemoryType, RefType, Section,
    SectionId, TableType, ValType,
};
use wasmparser::{
    BinaryReader, CompositeInnerType, DataKind, FunctionBody, Operator, Parser, Payload, TypeRef,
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

pub struct Instrumented {
    pub binary: Vec<u8>,
    /// The bytes at the start of memory that only a null pointer leads to.
    pub null_bytes: u32,
    /// For each instruction, where its rewritten form starts and where it was.
    offsets: Vec<(u32, u32)>,
}

impl Instrumented {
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

/// What the pass must know of the module.
#[derive(Default)]
struct Survey<'a> {
    sections: BTreeMap<u8, Vec<u8>>,
    /// By type index.
    parameter_counts: Vec<u32>,
    imported_functions: u32,
    bodies: Vec<FunctionBody<'a>>,
    body_types: Vec<u32>,
    tables: u32,
    globals: u32,
    memories: Vec<wasmparser::MemoryType>,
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
    fn of(binary: &'a [u8]) -> Result<Self, Error> {
        let mut survey = Self::default();
        for payload in Parser::new(0).parse_all(binary) {
            let payload = payload?;
            if let Some((id @ 1.., range)) = payload.as_section() {
                survey.sections.insert(id, binary[range].to_vec());
            }
            survey.note(payload)?;
        }
        Ok(survey)
    }

    fn note(&mut self, payload: Payload<'a>) -> Result<(), Error> {
        match payload {
            Payload::TypeSection(groups) => {
                for group in groups {
                    self.parameter_counts.extend(group?.types().map(|each| {
                        match &each.composite_type.inner {
                            CompositeInnerType::Func(function) => function.params().len() as u32,
                            _ => 0,
                        }
                    }));
                }
            }
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    match import?.ty {
                        TypeRef::Func(_) | TypeRef::FuncExact(_) => self.imported_functions += 1,
                        TypeRef::Table(_) => self.tables += 1,
                        TypeRef::Global(_) => self.globals += 1,
                        TypeRef::Memory(_) => return Err(Error::Memories),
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
            _ => {}
        }
        Ok(())
    }

    /// Adds one entry to a section, which need not exist yet.
    fn append(&mut self, id: SectionId, write: impl FnOnce(&mut Vec<u8>)) -> Result<(), Error> {
        let old = self.sections.remove(&id.into()).unwrap_or(vec![0]);
        let (mut reader, mut new) = (BinaryReader::new(&old, 0), Vec::new());
        (reader.read_var_u32()? + 1).encode(&mut new);
        new.extend(&old[reader.current_position()..]);
        write(&mut new);
        self.sections.insert(id.into(), new);
        Ok(())
    }

    fn export(&mut self, name: &str, kind: ExportKind, index: u32) -> Result<u32, Error> {
        self.append(SectionId::Export, |sink| {
            name.encode(sink);
            kind.encode(sink);
            index.encode(sink);
        })?;
        Ok(index)
    }

    fn add_global(
        &mut self,
        name: &str,
        val_type: ValType,
        initial: ConstExpr,
    ) -> Result<u32, Error> {
        self.append(SectionId::Global, |sink| {
            GlobalType { val_type, mutable: true, shared: false }.encode(sink);
            initial.encode(sink);
        })?;
        self.globals += 1;
        self.export(name, ExportKind::Global, self.globals - 1)
    }

    fn add_type(&mut self, parameters: &[ValType]) -> Result<u32, Error> {
        const FUNCTION_TYPE: u8 = 0x60;
        self.append(SectionId::Type, |sink| {
            sink.push(FUNCTION_TYPE);
            parameters.encode(sink);
            <[ValType]>::encode(&[], sink);
        })?;
        self.parameter_counts.push(parameters.len() as u32);
        Ok(self.parameter_counts.len() as u32 - 1)
    }

    fn add_everything(&mut self, level: Level) -> Result<Added, Error> {
        let [memory] = self.memories[..] else { return Err(Error::Memories) };
        let mut word = |name| self.add_global(name, ValType::I32, ConstExpr::i32_const(0));
        let added = Added {
            site: word(export::SITE)?,
            hit: word(export::HIT)?,
            hit_address: word(export::HIT_ADDRESS)?,
            hit_caller: word(export::HIT_CALLER)?,
            fuel: self.add_global(
                export::FUEL,
                ValType::I64,
                ConstExpr::i64_const(INITIAL_FUEL),
            )?,
            tick_type: self.add_type(&[])?,
            tick_table: self.tables,
            scan: self.imported_functions + self.bodies.len() as u32,
        };
        if level >= Level::Counted {
            let table = TableType {
                element_type: RefType::FUNCREF,
                table64: false,
                minimum: 1,
                maximum: Some(1),
                shared: false,
            };
            self.append(SectionId::Table, |sink| table.encode(sink))?;
            self.export(export::TICK, ExportKind::Table, added.tick_table)?;
        }
        if level >= Level::Watched {
            let shadow = MemoryType {
                minimum: memory.initial,
                maximum: memory.maximum,
                memory64: false,
                shared: false,
                page_size_log2: None,
            };
            self.append(SectionId::Memory, |sink| shadow.encode(sink))?;
            self.export(export::SHADOW, ExportKind::Memory, access::SHADOW)?;
            let scan_type = self.add_type(&access::SCAN_PARAMETERS)?;
            self.append(SectionId::Function, |sink| scan_type.encode(sink))?;
        }
        Ok(added)
    }
}

/// Rewrites the module that the lines are of. The result has no names or lines of its own.
pub fn instrument(lines: &Lines, level: Level) -> Result<Instrumented, Error> {
    let mut survey = Survey::of(lines.binary())?;
    let added = survey.add_everything(level)?;
    let (mut code, mut offsets, mut hints) = (Vec::new(), Vec::new(), BranchHints::new());
    (survey.bodies.len() + usize::from(level >= Level::Watched)).encode(&mut code);
    for ((index, body), &own_type) in
        (survey.imported_functions..).zip(&survey.bodies).zip(&survey.body_types)
    {
        let parameters = survey.parameter_counts[own_type as usize];
        let rewritten = Rewriter::rewrite(body, parameters, level, added, lines)?;
        rewritten.bytes.encode(&mut code);
        let start = (code.len() - rewritten.bytes.len()) as u32;
        offsets.extend(rewritten.offsets.iter().map(|&(new, old)| (start + new, old)));
        hints.function_hints(index, rewritten.hints);
    }
    if level >= Level::Watched {
        offsets.push((code.len() as u32, 0));
        access::scan_function(added).encode(&mut code);
    }
    let mut binary = wasm_encoder::Module::HEADER.to_vec();
    for id in ORDER {
        if id == SectionId::Code {
            hints.append_to(&mut binary);
            binary.push(id.into());
            code.encode(&mut binary);
            offsets.iter_mut().for_each(|(new, _)| *new += (binary.len() - code.len()) as u32);
        } else if let Some(contents) = survey.sections.get(&id.into()) {
            binary.push(id.into());
            contents.encode(&mut binary);
        }
    }
    let null_bytes = if survey.has_stack_pointer && !survey.has_low_data { NULL_BYTES } else { 0 };
    Ok(Instrumented { binary, null_bytes, offsets })
}
