//! What the engine has a guest do: run a callback, or find room in its memory.

use super::{Guest, Halt, Mode, memory_of};
use crate::mappings::Mappings;
use crate::outcome::Fault;
use std::collections::HashMap;
use wasmpi_engine::Service;
use wasmtime::{Caller, Extern, Func, Ref, Result, Val};

const PAGE_BYTES: u32 = 1 << 16;

/// For a guest without `mpi_alloc`: the pages that the host added to its memory.
#[derive(Default)]
pub struct Pages {
    /// How many pages each live allocation has, by address.
    lent: HashMap<u32, u32>,
    /// Addresses by number of pages, which is a power of two so that they are reused.
    returned: HashMap<u32, Vec<u32>>,
}

fn export(caller: &mut Caller<'_, Guest>, name: &str) -> Option<Extern> {
    match caller.data().instance {
        Some(instance) => instance.get_export(caller, name),
        None => caller.get_export(name),
    }
}

/// `None` if the function has another type.
async fn call(
    caller: &mut Caller<'_, Guest>,
    function: Func,
    arguments: &[i32],
    returns: bool,
) -> Result<Option<i32>> {
    let signature = function.ty(&caller);
    let has_shape = signature.params().len() == arguments.len()
        && signature.results().len() == usize::from(returns);
    if !has_shape || !signature.params().chain(signature.results()).all(|value| value.is_i32()) {
        return Ok(None);
    }
    let (arguments, mut result) =
        (arguments.iter().copied().map(Val::I32).collect::<Vec<_>>(), [Val::I32(0)]);
    let results = &mut result[..usize::from(returns)];
    match caller.data().mode {
        Mode::Threads => function.call(caller, &arguments, results)?,
        Mode::Fibers => {
            // Each callback that has not returned has a fiber of its own.
            let _mappings = Mappings::reserve(Mappings::PER_FIBER).ok_or_else(|| {
                let message = "more callbacks at once than vm.max_map_count has room for".into();
                Halt::Failed(Fault::Limit { message })
            })?;
            function.call_async(caller, &arguments, results).await?;
        }
    }
    Ok(result[0].i32())
}

pub async fn serve(caller: &mut Caller<'_, Guest>, service: Service) -> Result<Option<i32>> {
    match service {
        Service::Callback { function, arguments, returns } => {
            let table = export(caller, "__indirect_function_table").and_then(Extern::into_table);
            let Some(Ref::Func(Some(function))) =
                table.and_then(|table| table.get(&mut *caller, function.into()))
            else {
                return Ok(None);
            };
            call(caller, function, &arguments, returns).await
        }
        Service::Allocate { bytes } => {
            match export(caller, "mpi_alloc").and_then(Extern::into_func) {
                Some(allocate) => {
                    call(caller, allocate, &[bytes as i32, Service::ALIGNMENT as i32], true).await
                }
                None => lend_pages(caller, bytes.div_ceil(PAGE_BYTES).next_power_of_two()),
            }
        }
        Service::Free { address } => {
            let pages = &mut caller.data_mut().pages;
            if let Some(count) = pages.lent.remove(&address) {
                pages.returned.entry(count).or_default().push(address);
            } else if let Some(free) = export(caller, "mpi_free").and_then(Extern::into_func) {
                return call(caller, free, &[address as i32], false).await;
            }
            Ok(None)
        }
    }
}

fn lend_pages(caller: &mut Caller<'_, Guest>, count: u32) -> Result<Option<i32>> {
    let address = match caller.data_mut().pages.returned.get_mut(&count).and_then(Vec::pop) {
        Some(address) => address,
        None => match grow(caller, count.into()) {
            Ok(earlier_pages) => earlier_pages as u32 * PAGE_BYTES,
            Err(error) if error.is::<Halt>() => return Err(error),
            Err(_) => return Ok(None),
        },
    };
    caller.data_mut().pages.lent.insert(address, count);
    Ok(Some(address as i32))
}

/// Gives the number of pages before.
fn grow(caller: &mut Caller<'_, Guest>, pages: u64) -> Result<u64> {
    caller.data().shadow.map(|shadow| shadow.grow(&mut *caller, pages)).transpose()?;
    memory_of(caller)?.grow(caller, pages)
}
