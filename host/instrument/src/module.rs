//! Gives a module what a level of instrumentation adds.

use crate::body::{Added, Rewriter};
use crate::survey::{Body, Rewritten, Survey};
use crate::{Error, INITIAL_FUEL, Level, Lines, access, export};
use wasm_encoder::{
    ConstExpr, Encode, ExportKind, MemoryType, RefType, SectionId, TableType, ValType,
};

impl Survey<'_> {
    fn export(&mut self, name: &str, kind: ExportKind, index: u32) -> Result<u32, Error> {
        self.append(SectionId::Export, |sink| {
            name.encode(sink);
            kind.encode(sink);
            index.encode(sink);
        })?;
        Ok(index)
    }

    fn export_global(
        &mut self,
        name: &str,
        val_type: ValType,
        initial: ConstExpr,
    ) -> Result<u32, Error> {
        let index = self.add_global(val_type, &initial)?;
        self.export(name, ExportKind::Global, index)
    }

    fn add_type(&mut self, parameters: &[ValType]) -> Result<u32, Error> {
        const FUNCTION_TYPE: u8 = 0x60;
        self.append(SectionId::Type, |sink| {
            sink.push(FUNCTION_TYPE);
            parameters.encode(sink);
            <[ValType]>::encode(&[], sink);
        })?;
        // No function that is rewritten has this type.
        self.parameters.push(Vec::new());
        Ok(self.parameters.len() as u32 - 1)
    }

    fn add_everything(&mut self, level: Level) -> Result<Added, Error> {
        let (&[memory], false) = (&self.memories[..], self.imports_memory) else {
            return Err(Error::Memories);
        };
        let mut word = |name| self.export_global(name, ValType::I32, ConstExpr::i32_const(0));
        let added = Added {
            site: word(export::SITE)?,
            hit: word(export::HIT)?,
            hit_address: word(export::HIT_ADDRESS)?,
            hit_caller: word(export::HIT_CALLER)?,
            fuel: self.export_global(
                export::FUEL,
                ValType::I64,
                ConstExpr::i64_const(INITIAL_FUEL),
            )?,
            tick_type: self.add_type(&[])?,
            tick_table: self.tables,
            scan: self.imported_functions() + self.bodies.len() as u32,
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
pub fn instrument(lines: &Lines, level: Level) -> Result<Rewritten, Error> {
    let mut survey = Survey::of(lines.binary())?;
    let added = survey.add_everything(level)?;
    let mut functions = Vec::new();
    for (body, &own_type) in survey.bodies.iter().zip(&survey.body_types) {
        let parameters = survey.parameters[own_type as usize].len() as u32;
        functions.push(Rewriter::rewrite(body, parameters, level, added, lines)?);
    }
    if level >= Level::Watched {
        let bytes = access::scan_function(added).into_raw_body();
        functions.push(Body { bytes, offsets: vec![(0, 0)], hints: Vec::new() });
    }
    Ok(survey.assemble(functions))
}
