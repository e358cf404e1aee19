//! Gives a module the MPI functions that it imports, after checking their signatures.

use super::calls::{Arguments, plain, suspending};
use super::{Guest, Mode};
use wasmpi_abi::{Function, IMPORT_MODULE, ValueType};
use wasmpi_engine::{Callee, MAX_ARGUMENTS, WithCallee, with_callee};
use wasmtime::{
    Caller, FuncType, InstancePre, Linker, Module, Result, Val, ValType, bail, format_err,
};

pub fn link(module: &Module, mode: Mode, is_observed: bool) -> Result<InstancePre<Guest>> {
    let mut linker = Linker::new(module.engine());
    linker.allow_shadowing(true);
    crate::wasi::link(&mut linker, mode)?;
    let imports: Vec<_> =
        module.imports().filter(|import| import.module() == IMPORT_MODULE).collect();
    let has_handlers = imports.iter().any(|import| import.name().ends_with("_create_errhandler"));
    for import in imports {
        let name = import.name();
        let function = wasmpi_abi::function_index(name.trim_prefix('P'));
        let function = function.ok_or_else(|| {
            format_err!("unknown import `{IMPORT_MODULE}::{name}`: MPI has no such function")
        })?;
        let given = import
            .ty()
            .func()
            .cloned()
            .ok_or_else(|| format_err!("`{name}` must be imported as a function"))?;
        check_signature(module, &wasmpi_abi::functions()[function], &given)?;
        let suspends =
            mode == Mode::Fibers && (has_handlers || wasmpi_engine::may_suspend(function));
        if is_observed {
            define_observed(&mut linker, name, function, given, mode)?;
        } else {
            with_callee(function, Import { linker: &mut linker, name, given, suspends })?;
        }
    }
    linker.instantiate_pre(module)
}

fn check_signature(module: &Module, function: &Function, given: &FuncType) -> Result<()> {
    let value = |value_type| match value_type {
        ValueType::I32 => ValType::I32,
        ValueType::I64 => ValType::I64,
        ValueType::F64 => ValType::F64,
    };
    let signature = |narrow: bool| {
        let parameters = function
            .parameter_types()
            .map(|value_type| if narrow { ValType::I32 } else { value(value_type) });
        FuncType::new(module.engine(), parameters, [value(function.result_type())])
    };
    // The headers of the standard ABI disagree on the width of these two functions' count.
    let may_be_narrow = matches!(function.row, "Psend_init" | "Precv_init");
    if !(FuncType::eq(given, &signature(false))
        || may_be_narrow && FuncType::eq(given, &signature(true)))
    {
        bail!(
            "`{}` is imported with the wrong signature: {given}, where MPI's is {}",
            function.name,
            signature(false)
        );
    }
    Ok(())
}

#[inline(always)]
fn padded<const COUNT: usize>(given: [i32; COUNT]) -> Arguments {
    let mut arguments = [0; MAX_ARGUMENTS];
    arguments.iter_mut().zip(given).for_each(|(argument, value)| *argument = value.into());
    arguments
}

struct Import<'a> {
    linker: &'a mut Linker<Guest>,
    name: &'a str,
    given: FuncType,
    suspends: bool,
}

impl WithCallee<Result<()>> for Import<'_> {
    /// Nearly all functions take and return only `i32`, and get wasmtime's quicker typed calls.
    fn with<C: Callee>(self, callee: C) -> Result<()> {
        let Self { linker, name, given, suspends } = self;
        let returns_double = given.results().any(|result| result.is_f64());
        let narrow_arity =
            given.params().all(|parameter| parameter.is_i32()).then_some(given.params().len());
        macro_rules! typed {
            ($arity:literal if $suits:expr, $result:ty, $convert:expr; $($argument:ident)*) => {
                // A short cut is compiled only for its own number of arguments.
                if const { matches!(C::ARITY, None | Some($arity)) } {
                    if narrow_arity == Some($arity) && $suits {
                        return if suspends {
                            linker.func_wrap_async(IMPORT_MODULE, name, move |caller: Caller<'_, Guest>, ($($argument,)*)| {
                                suspending::<$result>(caller, callee, move || padded([$($argument),*]), $convert)
                            })
                        } else {
                            linker.func_wrap(IMPORT_MODULE, name, move |mut caller: Caller<'_, Guest>, $($argument: i32),*| {
                                plain(&mut caller, callee, move || padded([$($argument),*])).map::<$result, _>($convert)
                            })
                        }
                        .map(drop);
                    }
                }
            };
            ($arity:literal: $($argument:ident)*) => {
                typed!($arity if !returns_double, i32, |value| value as i32; $($argument)*)
            };
        }
        typed!(0 if returns_double, f64, |bits| f64::from_bits(bits as u64););
        typed!(1: a);
        typed!(2: a b);
        typed!(3: a b c);
        typed!(4: a b c d);
        typed!(5: a b c d e);
        typed!(6: a b c d e f);
        typed!(7: a b c d e f g);
        typed!(8: a b c d e f g h);
        typed!(9: a b c d e f g h i);
        typed!(12: a b c d e f g h i j k l);
        define_untyped(linker, name, callee.function(), given, suspends)
    }
}

fn define_untyped(
    linker: &mut Linker<Guest>,
    name: &str,
    function: usize,
    given: FuncType,
    suspends: bool,
) -> Result<()> {
    if suspends {
        linker.func_new_async(IMPORT_MODULE, name, given, move |caller, values, results| {
            suspending(
                caller,
                function,
                || widened(values),
                |value| results[0] = Val::I32(value as i32),
            )
        })
    } else {
        linker.func_new(IMPORT_MODULE, name, given, move |mut caller, values, results| {
            plain(&mut caller, function, || widened(values))
                .map(|value| results[0] = Val::I32(value as i32))
        })
    }
    .map(drop)
}

/// In a simulation any call may have to wait for its turn.
fn define_observed(
    linker: &mut Linker<Guest>,
    name: &str,
    function: usize,
    given: FuncType,
    mode: Mode,
) -> Result<()> {
    async fn call(
        mut caller: Caller<'_, Guest>,
        function: usize,
        values: &[Val],
        results: &mut [Val],
    ) -> Result<()> {
        let value = super::observed::call(&mut caller, function, widened(values)).await?;
        let is_double = wasmpi_abi::functions()[function].result_type() == ValueType::F64;
        results[0] = if is_double { Val::F64(value as u64) } else { Val::I32(value as i32) };
        Ok(())
    }
    match mode {
        Mode::Threads => {
            linker.func_new(IMPORT_MODULE, name, given, move |caller, values, results| {
                super::run_now(call(caller, function, values, results))
            })
        }
        Mode::Fibers => {
            linker.func_new_async(IMPORT_MODULE, name, given, move |caller, values, results| {
                Box::new(call(caller, function, values, results))
            })
        }
    }
    .map(drop)
}

fn widened(values: &[Val]) -> Arguments {
    std::array::from_fn(|index| {
        values.get(index).and_then(|value| value.i64().or(value.i32().map(i64::from))).unwrap_or(0)
    })
}
