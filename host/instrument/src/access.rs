//! Holds each access to memory against the shadow. A hit only sets globals, since a call in a
//! loop would cost it its registers even when it is never made.

use crate::UNREADABLE;
use crate::body::{Added, Rewriter, Spare};
use wasm_encoder::{BlockType, Function, InstructionSink, MemArg, MemArgTarget, ValType};
use wasmparser::Operator;

/// The index of the shadow among the memories.
pub const SHADOW: u32 = 1;
/// The address, the length, and the value for `export::HIT`.
pub const SCAN_PARAMETERS: [ValType; 3] = [ValType::I32; 3];

struct Access {
    offset: u64,
    /// `None` for a load.
    written_bytes: Option<u8>,
    /// Where the operand that lies above the address can wait.
    operand: Option<Spare>,
}

fn access_of(operator: &Operator<'_>) -> Option<Access> {
    use Operator::*;
    let (memarg, written_bytes, operand) = match *operator {
        I32Load { memarg }
        | I64Load { memarg }
        | F32Load { memarg }
        | F64Load { memarg }
        | I32Load8S { memarg }
        | I32Load8U { memarg }
        | I32Load16S { memarg }
        | I32Load16U { memarg }
        | I64Load8S { memarg }
        | I64Load8U { memarg }
        | I64Load16S { memarg }
        | I64Load16U { memarg }
        | I64Load32S { memarg }
        | I64Load32U { memarg }
        | V128Load { memarg }
        | V128Load8x8S { memarg }
        | V128Load8x8U { memarg }
        | V128Load16x4S { memarg }
        | V128Load16x4U { memarg }
        | V128Load32x2S { memarg }
        | V128Load32x2U { memarg }
        | V128Load8Splat { memarg }
        | V128Load16Splat { memarg }
        | V128Load32Splat { memarg }
        | V128Load64Splat { memarg }
        | V128Load32Zero { memarg }
        | V128Load64Zero { memarg } => (memarg, None, None),
        V128Load8Lane { memarg, .. }
        | V128Load16Lane { memarg, .. }
        | V128Load32Lane { memarg, .. }
        | V128Load64Lane { memarg, .. } => (memarg, None, Some(Spare::V128)),
        I32Store { memarg } | I32Store8 { memarg } | I32Store16 { memarg } => {
            store(memarg, Spare::I32)
        }
        I64Store { memarg }
        | I64Store8 { memarg }
        | I64Store16 { memarg }
        | I64Store32 { memarg } => store(memarg, Spare::I64),
        F32Store { memarg } => store(memarg, Spare::F32),
        F64Store { memarg } => store(memarg, Spare::F64),
        V128Store { memarg }
        | V128Store8Lane { memarg, .. }
        | V128Store16Lane { memarg, .. }
        | V128Store32Lane { memarg, .. }
        | V128Store64Lane { memarg, .. } => store(memarg, Spare::V128),
        _ => return None,
    };
    Some(Access { offset: memarg.offset, written_bytes, operand })
}

fn store(
    memarg: wasmparser::MemArg,
    value: Spare,
) -> (wasmparser::MemArg, Option<u8>, Option<Spare>) {
    (memarg, Some(1 << memarg.max_align), Some(value))
}

fn in_shadow(offset: u64) -> MemArg {
    MemArg { offset, align: 0, target: MemArgTarget::Memory(SHADOW), ordering: None }
}

fn hit(site: u32, writes: bool) -> i32 {
    (2 * site + u32::from(writes)) as i32
}

/// Takes the address and then the value for `export::HIT` from the stack.
fn record(code: &mut InstructionSink<'_>, added: Added) {
    code.global_set(added.hit).global_set(added.hit_address);
    code.global_get(added.site).global_set(added.hit_caller);
}

impl Rewriter {
    /// Emits what goes before the instruction.
    pub fn watch(&mut self, operator: &Operator<'_>, site: u32, may_be_speculative: bool) {
        let [address, second, length] =
            [Spare::Address, Spare::Second, Spare::I32].map(|spare| self.spare(spare));
        let scan = self.added.scan;
        match operator {
            Operator::MemoryGrow { .. } => {
                self.code().local_tee(length).local_get(length).memory_grow(SHADOW).drop();
            }
            Operator::MemoryCopy { .. } | Operator::MemoryFill { .. } => {
                self.code().local_set(length).local_set(second).local_tee(address);
                if matches!(operator, Operator::MemoryCopy { .. }) {
                    self.code()
                        .local_get(second)
                        .local_get(length)
                        .i32_const(hit(site, false))
                        .call(scan);
                }
                self.code()
                    .local_get(address)
                    .local_get(length)
                    .i32_const(hit(site, true))
                    .call(scan);
                self.code().local_get(second).local_get(length);
            }
            _ => {
                let access = access_of(operator)
                    .filter(|access| access.written_bytes.is_some() || !may_be_speculative);
                access.into_iter().for_each(|access| self.watch_one(&access, site));
            }
        }
    }

    fn watch_one(&mut self, access: &Access, site: u32) {
        let (added, address, shadow) =
            (self.added, self.spare(Spare::Address), in_shadow(access.offset));
        let operand = access.operand.map(|spare| self.spare(spare));
        let mut code = self.code();
        operand.inspect(|&operand| _ = code.local_set(operand));
        code.local_tee(address).local_get(address);
        match access.written_bytes {
            // A load may be wider than what the program asked for, so only its first byte counts.
            None => code.i32_load8_u(shadow).i32_const(UNREADABLE.into()).i32_and(),
            Some(1) => code.i32_load8_u(shadow),
            Some(2) => code.i32_load16_u(shadow),
            Some(4) => code.i32_load(shadow),
            Some(8) => code.i64_load(shadow).i64_const(0).i64_ne(),
            Some(_) => code.v128_load(shadow).v128_any_true(),
        };
        let mut code = self.seldom();
        code.local_get(address).i32_const(access.offset as i32).i32_add();
        record(code.i32_const(hit(site, access.written_bytes.is_some())), added);
        code.end();
        operand.inspect(|&operand| _ = code.local_get(operand));
    }
}

/// The function that holds a range of any length against the shadow.
pub fn scan_function(added: Added) -> Function {
    const VECTOR_BYTES: i32 = 16;
    let (address, length, hit, mask) = (0, 1, 2, 3);
    let mut function = Function::new([(1, ValType::I32)]);
    let code = &mut function.instructions();
    let advance = |code: &mut InstructionSink<'_>, bytes| {
        code.local_get(address).i32_const(bytes).i32_add().local_set(address);
        code.local_get(length).i32_const(bytes).i32_sub().local_set(length).br(0).end().end();
    };
    code.i32_const(0xff).i32_const(UNREADABLE.into()).local_get(hit).i32_const(1).i32_and();
    code.select().local_set(mask);

    code.block(BlockType::Empty).loop_(BlockType::Empty);
    code.local_get(length).i32_const(VECTOR_BYTES).i32_lt_u().br_if(1);
    code.local_get(address).v128_load(in_shadow(0)).local_get(mask).i8x16_splat().v128_and();
    advance(code.v128_any_true().br_if(1), VECTOR_BYTES);

    code.block(BlockType::Empty).loop_(BlockType::Empty);
    code.local_get(length).i32_eqz().br_if(2);
    code.local_get(address).i32_load8_u(in_shadow(0)).local_get(mask).i32_and();
    advance(code.br_if(1), 1);

    record(code.local_get(address).local_get(hit), added);
    code.end();
    function
}
