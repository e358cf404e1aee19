//! Clocks, sleeping and yielding.

use super::{Answer, View, with_view};
use crate::rank::{Guest, catch_up};
use std::time::{Duration, SystemTime};
use wasmpi_insight::Simulation;
use wasmtime::{Caller, Result};
use wasmtime_wasi::p1::types::Errno;

const SUBSCRIPTION_BYTES: u32 = 48;
const EVENT_BYTES: u32 = 32;
const MAX_SUBSCRIPTIONS: u32 = 1 << 16;
const CLOCK_EVENT: u8 = 0;
const ABSOLUTE_TIME: u8 = 1;
/// A rank that reads a clock this often may be waiting for time to pass.
const READS_PER_YIELD: u32 = 64;

/// Ranks share threads, so the two clocks of processor time count from the job's start too.
fn now(guest: &Guest, clock: u32) -> Answer<Duration> {
    match clock {
        0 if guest.is_simulated() => Ok(Simulation::EPOCH + guest.elapsed()),
        0 => Ok(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()),
        1..=3 => Ok(guest.elapsed()),
        _ => Err(Errno::Inval),
    }
}

pub fn clock_res_get(mut caller: Caller<'_, Guest>, clock: u32, resolution: u32) -> Result<i32> {
    with_view(&mut caller, |guest, view| {
        now(guest, clock).and_then(|_| view.write(resolution, &1_u64.to_le_bytes()))
    })
}

pub async fn clock_time_get(
    caller: &mut Caller<'_, Guest>,
    clock: u32,
    _precision: u64,
    time: u32,
) -> Result<i32> {
    catch_up(caller).await?;
    let guest = caller.data_mut();
    guest.clock_reads = (guest.clock_reads + 1) % READS_PER_YIELD;
    if guest.clock_reads == 0 || guest.is_simulated() {
        guest.give_way().await;
    }
    with_view(caller, |guest, view| {
        view.write(time, &(now(guest, clock)?.as_nanos() as u64).to_le_bytes())
    })
}

pub async fn sched_yield(caller: &mut Caller<'_, Guest>) -> Result<i32> {
    caller.data_mut().give_way().await;
    catch_up(caller).await?;
    with_view(caller, |_, _| Ok(()))
}

/// The event that a subscription will give, and after how long. Descriptors are always ready.
fn subscription(
    guest: &Guest,
    view: &mut View<'_>,
    address: u32,
) -> Answer<([u8; EVENT_BYTES as usize], Duration)> {
    let bytes: [u8; SUBSCRIPTION_BYTES as usize] = view.read(address)?;
    let (kind, mut event) = (bytes[8], [0; EVENT_BYTES as usize]);
    event[..8].copy_from_slice(&bytes[..8]);
    event[10] = kind;
    if kind != CLOCK_EVENT {
        return Ok((event, Duration::ZERO));
    }
    let (clock, time) = (
        u32::from_le_bytes(view.read(address + 16)?),
        Duration::from_nanos(u64::from_le_bytes(view.read(address + 24)?)),
    );
    let now = now(guest, clock)?;
    Ok((event, if bytes[40] & ABSOLUTE_TIME != 0 { time.saturating_sub(now) } else { time }))
}

pub async fn poll_oneoff(
    caller: &mut Caller<'_, Guest>,
    subscriptions: u32,
    events: u32,
    count: u32,
    happened: u32,
) -> Result<i32> {
    catch_up(caller).await?;
    let mut all = Vec::new();
    let errno = with_view(caller, |guest, view| {
        (1..=MAX_SUBSCRIPTIONS).contains(&count).ok_or(Errno::Inval)?;
        view.bytes(subscriptions, (count * SUBSCRIPTION_BYTES).into())?;
        (0..count).try_for_each(|index| {
            subscription(guest, view, subscriptions + index * SUBSCRIPTION_BYTES)
                .map(|one| all.push(one))
        })
    })?;
    let Some(soonest) = all.iter().map(|(_, delay)| *delay).min().filter(|_| errno == 0) else {
        return Ok(errno);
    };
    if soonest.is_zero() {
        caller.data_mut().give_way().await;
    } else {
        caller.data_mut().sleep(soonest).await?;
    }
    let due: Vec<_> =
        all.into_iter().filter(|(_, delay)| *delay == soonest).map(|(event, _)| event).collect();
    with_view(caller, |_, view| {
        view.write(events, due.as_flattened())
            .and_then(|()| view.write(happened, &(due.len() as u32).to_le_bytes()))
    })
}
