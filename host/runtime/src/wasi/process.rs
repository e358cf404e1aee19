//! Arguments, environment, randomness and exit.

use super::{Answer, MODULE, View, with_view};
use crate::rank::{Guest, Halt};
use wasmtime::{Caller, Linker, Result};
use wasmtime_wasi::p1::types::Errno;

fn sizes(view: &mut View<'_>, strings: &[String], count: u32, bytes: u32) -> Answer {
    view.write(count, &(strings.len() as u32).to_le_bytes())?;
    view.write(
        bytes,
        &strings.iter().map(|string| string.len() as u32 + 1).sum::<u32>().to_le_bytes(),
    )
}

fn copy(view: &mut View<'_>, strings: &[String], mut pointers: u32, mut text: u32) -> Answer {
    for string in strings {
        view.write(pointers, &text.to_le_bytes())?;
        view.write(text, &[string.as_bytes(), &[0]].concat())?;
        (pointers, text) =
            (pointers.saturating_add(4), text.saturating_add(string.len() as u32 + 1));
    }
    Ok(())
}

pub fn link(linker: &mut Linker<Guest>) -> Result<()> {
    type Strings = fn(&Guest) -> &[String];
    let lists: [(&str, Strings); 2] =
        [("args", |guest| &guest.arguments), ("environ", |guest| &guest.shared.environment)];
    for (name, strings) in lists {
        for (suffix, act) in [
            ("sizes_get", sizes as fn(&mut View<'_>, &[String], u32, u32) -> Answer),
            ("get", copy),
        ] {
            linker.func_wrap(
                MODULE,
                &format!("{name}_{suffix}"),
                move |mut caller: Caller<'_, Guest>, first: u32, second: u32| {
                    with_view(&mut caller, |guest, view| act(view, strings(guest), first, second))
                },
            )?;
        }
    }
    linker.func_wrap(
        MODULE,
        "random_get",
        |mut caller: Caller<'_, Guest>, address: u32, length: u32| {
            with_view(&mut caller, |guest, view| {
                let chunks = view
                    .bytes(address, length.into())?
                    .chunks_mut(1 << 20)
                    .take_while(|_| guest.check_stop().is_ok());
                let fill = |chunk: &mut [u8]| {
                    let seeded =
                        guest.simulate(|simulation, _| simulation.fill_random(guest.rank, chunk));
                    seeded.map_or_else(|| getrandom::fill(chunk), Ok)
                };
                chunks.into_iter().try_for_each(fill).map_err(|_| Errno::Io)
            })
        },
    )?;
    linker
        .func_wrap(MODULE, "proc_exit", |code: i32| -> Result<()> { Err(Halt::Exit(code).into()) })
        .map(drop)
}
