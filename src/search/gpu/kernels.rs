//! Assembles the kernels of the search, owns their textures and buffers, and queues them in *rounds*:
//!
//! ```text
//!   finish --> start --> [ step --> step --> escapes ] x 12 --> envelope --> count
//! ```
//!
//! `finish` hands over the soups that have ended and picks the next ones, which `start` makes. Each
//! epoch then takes the cells to the second texture and back. `envelope` and `count` list the objects of
//! the soups that have settled. The sizes of all passes are fixed, so the host never waits to queue one.

use super::naming::Naming;
use super::results::{BATCHES, REPORT_WORDS, Results};
use super::table::{BUCKETS, HASH_FACTOR, TABLE_BYTES};
use crate::engine::gpu::{DeviceCaps, with_rule};
use crate::gpu::shader::Shader;
use crate::gpu::{Gpu, Kernel, LateRead, Resource, WorkQueue};
use crate::rule::TwoStateRule;
use crate::search::cluster::{CLUSTER_REACH, FLOTILLA_REACH};
use crate::search::dictionary::MAX_ENTRIES;
use crate::search::{MAX_FAST_GENERATIONS, Search};
use crate::{Result, memory};

/// The passes in a round. That is a multiple of 6, so that each round uses the lists in the same order.
const ROUND_PASSES: u32 = 24;
/// The number of places in a row of the textures. It is also the least number of slots.
pub(super) const SLOTS_ACROSS: u32 = 64;
/// The tiles along a side of a place. Few soups of Life outgrow its 512 x 512 cells.
const PLACE_TILES: u32 = 32;
/// The invocations of a pass for each slot. That is about how many tiles of a soup are active.
const INVOCATIONS_PER_SLOT: u32 = 16;
/// A soup with more spaceships, objects or unknown clusters than these is handed back.
const MAX_ESCAPES: u32 = 64;
const MAX_OBJECTS: u32 = 1024;
const MAX_SHAPES: u32 = 8;
/// An upper bound on the size of `Slot` in `shaders/search/slots.wgsl`.
const SLOT_BYTES: u32 =
    256 + 4 * MAX_OBJECTS + 256 * MAX_SHAPES + 48 * MAX_ESCAPES + 4 * PLACE_TILES * PLACE_TILES;

/// The parameters of a round.
#[derive(Clone, Copy)]
pub(super) struct Round {
    /// The number in the name of the soup that the kernels call 0.
    pub first_soup: u64,
    /// The number of soups from there on that may have been started by the end of the round.
    pub allowed_soups: u32,
    pub least_lifespan: u64,
}

/// Returns the number of soups in a batch. With [`BATCHES`] of them, the slots have work for as long
/// as one soup may run.
pub(super) fn batch_soups(slots: u32) -> u32 {
    2 * slots
}

/// Returns the shaders in the order of a round.
pub(crate) fn shaders(rule: TwoStateRule, caps: DeviceCaps, slots: u32) -> [Shader; 6] {
    let common = Shader::new(64)
        .constant("SLOTS", slots)
        .constant("SLOTS_ACROSS", SLOTS_ACROSS)
        .constant("PLACE_TILES", PLACE_TILES)
        .constant("MAX_ESCAPES", MAX_ESCAPES)
        .constant("MAX_OBJECTS", MAX_OBJECTS)
        .constant("MAX_SHAPES", MAX_SHAPES)
        .constant("MAX_ENTRIES", MAX_ENTRIES as u32);
    let finishing = (common.clone())
        .constant("BATCH_SOUPS", batch_soups(slots))
        .constant("BATCHES", BATCHES as u32)
        .constant("REPORT_WORDS", REPORT_WORDS as u32);
    let stepping =
        with_rule(common.clone(), rule, caps).constant("INVOCATIONS", slots * INVOCATIONS_PER_SLOT);
    let identifying = (common.clone())
        .constant("BUCKETS", BUCKETS as u32)
        .constant("HASH_FACTOR", HASH_FACTOR)
        .constant("CLUSTER_REACH", CLUSTER_REACH as u32)
        .constant("FLOTILLA_REACH", FLOTILLA_REACH as u32)
        .constant("MAX_GENERATIONS", MAX_FAST_GENERATIONS);
    [
        finishing.build("search-finish", "search/finish"),
        common.build("search-start", "search/start"),
        stepping.clone().build("search-step", "search/step"),
        identifying
            .clone()
            .build("search-escapes", "search/escapes"),
        stepping.build("search-envelope", "search/envelope"),
        identifying.build("search-count", "search/count"),
    ]
}

pub(super) struct Kernels {
    gpu: Gpu,
    pub queue: WorkQueue,
    pub slots: u32,
    kernels: [Kernel; 6],
    textures: [Resource; 2],
    slot_buffer: wgpu::Buffer,
    schedule: wgpu::Buffer,
    naming: wgpu::Buffer,
    dictionary: wgpu::Buffer,
    results: wgpu::Buffer,
}

impl Kernels {
    /// Compiles the kernels, and allocates `slots` slots. That must be a multiple of [`SLOTS_ACROSS`].
    pub fn new(gpu: &Gpu, search: &Search, slots: u32) -> Result<Self> {
        /// The work of an invocation, in texels, that the kernels' budgets start from.
        const COST: u32 = 64;
        let shaders = shaders(search.check_rule()?, DeviceCaps::of(gpu), slots);
        let kernels = shaders.map(|shader| Kernel::new(gpu, shader, COST));
        Kernel::compile_all(gpu, &kernels.each_ref())?;

        let extent = [SLOTS_ACROSS, 2 * slots / SLOTS_ACROSS].map(|places| places * PLACE_TILES);
        let texture = || -> Result<Resource> {
            if gpu.info.device_type != wgpu::DeviceType::DiscreteGpu {
                memory::require((16 * extent[0] * extent[1]).into(), "the search")?;
            }
            let format = wgpu::TextureFormat::Rgba32Uint;
            let view = gpu.texture(
                "soups",
                extent,
                format,
                wgpu::TextureUsages::STORAGE_BINDING,
            )?;
            Ok(Resource::Texture(view))
        };
        let buffer = |label, bytes: usize| gpu.storage_buffer(label, bytes as u64);
        let naming = buffer("soup names", size_of::<Naming>())?;
        (gpu.queue).write_buffer(&naming, 0, bytemuck::bytes_of(&Naming::new(search)?));
        let listed_tiles = 2 * slots * PLACE_TILES * PLACE_TILES;
        Ok(Self {
            gpu: gpu.clone(),
            queue: WorkQueue::new(gpu)?,
            slots,
            kernels,
            textures: [texture()?, texture()?],
            slot_buffer: buffer("slots", (slots * SLOT_BYTES) as usize)?,
            schedule: buffer("active tiles", 4 * (4 + listed_tiles) as usize)?,
            naming,
            dictionary: buffer("dictionary", TABLE_BYTES)?,
            results: buffer("search results", size_of::<Results>())?,
        })
    }

    /// Makes the kernels number their soups from 0 again. No soup may be running.
    pub fn reset_numbers(&mut self) -> Result<()> {
        self.queue.clear(&self.schedule)
    }

    /// Replaces the dictionary from the next submission on.
    pub fn upload_dictionary(&self, bytes: &[u8]) {
        self.gpu.queue.write_buffer(&self.dictionary, 0, bytes);
    }

    /// Submits some rounds, and returns the pending read of their `Results`.
    pub fn submit_rounds(&mut self, rounds: u32, round: Round) -> Result<LateRead> {
        self.queue.clear(&self.results)?;
        (0..rounds).try_for_each(|_| self.queue_round(round))?;
        self.queue.read_soon(&self.results)
    }

    fn queue_round(&mut self, round: Round) -> Result<()> {
        const BILLION: u64 = 1_000_000_000;
        let [finish, start, step, escapes, envelope, count] = &self.kernels;
        let [first, second] = &self.textures;
        let [slots, schedule, naming, dictionary, results] = [
            &self.slot_buffer,
            &self.schedule,
            &self.naming,
            &self.dictionary,
            &self.results,
        ]
        .map(Resource::from);
        let mut run = |kernel: &Kernel, own: &[&Resource], parameters: [u32; 2], per_slot: u32| {
            let resources = [&slots, &schedule].into_iter().chain(own.iter().copied());
            let resources: Vec<Resource> = resources.cloned().collect();
            (self.queue).dispatch(kernel.with(&resources, &parameters), self.slots * per_slot)
        };

        let limits = [round.allowed_soups, round.least_lifespan as u32];
        run(finish, &[&results], limits, 1)?;
        let number = [round.first_soup / BILLION, round.first_soup % BILLION];
        run(
            start,
            &[&naming, first, second],
            number.map(|part| part as u32),
            PLACE_TILES,
        )?;
        for pass in (0..ROUND_PASSES).step_by(2) {
            run(step, &[first, second], [pass, 0], INVOCATIONS_PER_SLOT)?;
            run(step, &[second, first], [pass + 1, 0], INVOCATIONS_PER_SLOT)?;
            run(escapes, &[first, &dictionary], [pass + 2, 0], 1)?;
        }
        run(envelope, &[first, second], [0; 2], PLACE_TILES)?;
        run(count, &[first, &dictionary, second], [0; 2], PLACE_TILES)
    }
}
