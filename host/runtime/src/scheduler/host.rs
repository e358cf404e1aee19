//! Connects one shard of the engine to this machine.

use super::ends::Outgoing;
use crate::files::GrantedFiles;
use crate::shared::Core;
use std::sync::Arc;
use wasmpi_engine::{Files, Frame, Host, LineKernel, Move, Payload, Place, Source, Target};

#[repr(align(128))]
pub struct NativeHost {
    core: Arc<Core>,
    outgoing: Outgoing,
    first_shard: u32,
    files: GrantedFiles,
}

impl NativeHost {
    pub fn new(core: Arc<Core>, outgoing: Outgoing, first_shard: u32) -> Self {
        Self { files: GrantedFiles::new(core.clone()), core, outgoing, first_shard }
    }
}

impl Host for NativeHost {
    fn memory_bytes(&self, rank: u32) -> u64 {
        self.core.memories.bytes(rank)
    }

    fn read(&self, rank: u32, address: u32, into: &mut [u8]) {
        self.core.memories.read(rank, address, into);
    }

    fn write(&mut self, rank: u32, address: u32, bytes: &[u8]) {
        self.core.memories.write(rank, address, bytes);
    }

    fn copy(&mut self, from: Source<'_>, to: Target<'_>, moves: &[Move]) {
        self.core.memories.copy(from, to, moves);
    }

    fn copy_past_caches(&mut self, from: u32, to: u32, block: Move) {
        self.core.memories.copy_past_caches(from, to, block);
    }

    fn combine(
        &mut self,
        kernel: LineKernel,
        operands: [Place; 2],
        into: (Target<'_>, u32),
        length: u32,
    ) -> bool {
        self.core.memories.combine(kernel, operands, into, length);
        true
    }

    fn prefetch(&self, rank: u32, address: u32, length: u32) {
        self.core.memories.prefetch(rank, address, length);
    }

    #[inline(always)]
    fn post(&mut self, shard: u32, build: impl FnOnce() -> Frame, payload: Payload<'_>) -> bool {
        let fill = |into: &mut [u8]| match payload {
            Payload::Bytes(bytes) => into.copy_from_slice(bytes),
            Payload::Guest { rank, address, .. } => self.core.memories.read(rank, address, into),
        };
        self.outgoing.post(shard - self.first_shard, build, payload.length(), fill)
    }

    fn seconds(&mut self, _: u32) -> f64 {
        self.core.clock.elapsed().as_secs_f64()
    }

    fn files(&mut self) -> &mut dyn Files {
        &mut self.files
    }
}
