//! A program's own reduction operations.

use super::prelude::*;
use crate::objects::{Op, UserOp};

pub fn op_create(r: &mut Rank, function: Arg, commutes: bool, op: Out) -> Result {
    let handle = r.rare.ops.insert(UserOp { function: function.function()?, commutes })?;
    op.set(r, handle);
    Ok(())
}

pub use op_create as op_create_c;

pub fn op_commutative(r: &mut Rank, op: Op, commutes: Out) -> Result {
    let answer = match op {
        Op::Predefined(code) => !matches!(code, mpi::REPLACE | mpi::NO_OP),
        Op::User(user) => user.commutes,
    };
    commutes.set(r, answer);
    Ok(())
}

pub fn op_free(r: &mut Rank, op: Arg) -> Result {
    let (slot, op) = op.slot(r)?;
    r.rare.ops.remove(op.value as i32).ok_or_else(|| op.not_freeable(Handle::Op))?;
    slot.set(r, mpi::OP_NULL);
    Ok(())
}
