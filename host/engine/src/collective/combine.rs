//! Applies a built-in or a user's operation to two vectors in host memory.

use crate::arguments::{Arg, Data, Out};
use crate::buffer::Buffer;
use crate::datatype::{Basic, Datatype};
use crate::describe::describe_handle;
use crate::error::Result;
use crate::objects::Op;
use crate::reduce::{Kernel, kernel};
use crate::state::Rank;
use crate::task::{Service, Task};
use std::rc::Rc;
use wasmpi_abi::Handle;

#[derive(Clone)]
pub enum Combiner {
    BuiltIn {
        kernel: Kernel,
        op: i32,
        basic: Basic,
    },
    User {
        function: i32,
        datatype: Rc<Datatype>,
        handle: i32,
    },
    /// For a datatype without data.
    Nothing,
}

impl Combiner {
    #[inline(always)]
    pub fn new(r: &Rank, op: Arg, data: Data) -> Result<Self> {
        let datatype = data.datatype.committed(r)?;
        match op.decode(r)? {
            _ if datatype.size() == 0 => Ok(Self::Nothing),
            Op::User(user) => Ok(Self::User {
                function: user.function,
                datatype: datatype.clone(),
                handle: data.datatype.value as i32,
            }),
            Op::Predefined(code) => {
                let built_in =
                    |basic| Some(Self::BuiltIn { kernel: kernel(code, basic)?, op: code, basic });
                datatype.uniform.and_then(built_in).ok_or_else(|| {
                    let datatype = describe_handle(Handle::Datatype.c_type(), data.datatype.value);
                    op.invalid_handle(
                        Handle::Op,
                        &format!("it is not defined for datatype {datatype}"),
                    )
                })
            }
        }
    }

    /// Sets `lower` to itself combined with `upper`, which comes from higher ranks.
    pub async fn apply(&self, task: &Task, lower: &mut [u8], upper: &[u8]) -> Result {
        match self {
            Self::BuiltIn { kernel, .. } => kernel.apply(lower, upper),
            Self::User { function, datatype, handle } => {
                Box::pin(call_user(task, (*function, *handle), datatype, lower, upper)).await?;
            }
            Self::Nothing => {}
        }
        Ok(())
    }
}

/// Lays both vectors out in the guest as their datatype says, after the two other arguments.
async fn call_user(
    task: &Task,
    (function, handle): (i32, i32),
    datatype: &Datatype,
    lower: &mut [u8],
    upper: &[u8],
) -> Result {
    const ALIGNMENT: i128 = Service::ALIGNMENT as i128;
    let count = lower.len().min(upper.len()) as u64 / datatype.size();
    if count == 0 {
        return Ok(());
    }
    let span = datatype.span(count as u32);
    let start = span.start - span.start.rem_euclid(ALIGNMENT);
    let room = (span.end - start + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    let bytes = u64::try_from(ALIGNMENT + 2 * room).unwrap_or(u64::MAX);
    task.with_scratch(bytes, async |address| {
        let bases = [0, room].map(|offset| i128::from(address) + ALIGNMENT + offset - start);
        let bounds = u64::from(address)..u64::from(address) + bytes;
        let [first, second] = bases.map(|base| {
            Buffer::within(task.rank, base, count, datatype, bounds.clone())
                .ok()
                .unwrap_or_default()
        });
        task.with(|r| {
            // As 64 bits, the length reads the same through an `int *` and an `MPI_Count *`.
            r.write(address, &count.to_le_bytes());
            Out::int_at(address + 8).set(r, handle);
            first.write(r.host(), 0, lower);
            second.write(r.host(), 0, upper);
        });
        task.call(
            function,
            &[bases[0] as i32, bases[1] as i32, address as i32, (address + 8) as i32],
        )
        .await?;
        task.with(|r| second.read(r.host(), 0, &mut lower[..second.bytes as usize]));
        Ok(())
    })
    .await
}
