//! The kernels that walk down strips of a board: a pass, the search for awake tiles, and a copy.

use super::automaton::{Automaton, copy_shader};
use super::tuning::{Chip, Tuning};
use crate::Result;
use crate::gpu::shader::Shader;
use crate::gpu::{Dispatcher, Layout, Textures};
use crate::progress::Progress;
use std::time::{Duration, Instant};
use wgpu::BindingResource::TextureView;

/// How long each candidate of a calibration is timed.
pub(super) const TRIAL: Duration = Duration::from_millis(40);
/// A huge board is timed on a part that fills the chip this many times over, and has at least this many texels.
const TRIAL_FILLS: u32 = 8;
const TRIAL_TEXELS: u32 = 1 << 23;

/// The kernels of one board, each compiled when it is first needed.
pub(super) struct Kernels {
    pub automaton: Automaton,
    steps: Vec<Kernel>,
    copy: Option<Kernel>,
}

impl Kernels {
    pub fn new(automaton: Automaton) -> Self {
        Self { automaton, steps: Vec::new(), copy: None }
    }

    pub fn step(&mut self, textures: &Textures, tuning: Tuning) -> Result<&mut Kernel> {
        // A walk's rows are an argument, and need no kernel of their own.
        let is_it = |kernel: &Kernel| Tuning { rows: tuning.rows, ..kernel.tuning } == tuning;
        let index = self.steps.iter().position(is_it).unwrap_or(self.steps.len());
        if index == self.steps.len() {
            self.steps.push(Kernel::new(
                textures,
                self.automaton.step_shader(tuning),
                tuning,
                self.automaton.cost(tuning),
            )?);
        }
        Ok(&mut self.steps[index])
    }

    /// `tiles` is the tuning that walks them.
    pub fn copy(&mut self, textures: &Textures, tiles: Tuning) -> Result<&mut Kernel> {
        Ok(match &mut self.copy {
            Some(copy) => copy,
            empty => {
                empty.insert(Kernel::new(textures, copy_shader(textures.layout, tiles), tiles.shallow(1), tiles.rows)?)
            }
        })
    }
}

/// The walks of one pass: the `count` tiles of `list`, or else the first `count` of all.
#[derive(Clone, Copy)]
pub(super) struct Walks<'a> {
    pub list: &'a wgpu::Buffer,
    pub is_listed: bool,
    pub rows: u32,
    pub count: u32,
}

impl<'a> Walks<'a> {
    /// The whole board. A shader binds a list all the same.
    pub fn all(layout: Layout, span: u32, rows: u32, list: &'a wgpu::Buffer) -> Self {
        Self { list, is_listed: false, rows, count: layout.invocations(span, rows) }
    }

    pub fn arguments(self) -> [u32; 4] {
        [self.rows, self.count, self.is_listed.into(), 0]
    }
}

/// A kernel that reads one texture and writes another.
pub(super) struct Kernel {
    dispatcher: Dispatcher,
    pub tuning: Tuning,
    pub compile_time: Duration,
    no_list: wgpu::Buffer,
    stride: u32,
}

impl Kernel {
    pub fn new(textures: &Textures, shader: Shader, tuning: Tuning, cost: u32) -> Result<Self> {
        let started = Instant::now();
        let dispatcher = Dispatcher::new(&textures.gpu, shader, cost)?;
        let no_list = textures.gpu.storage_buffer("empty list", 8)?;
        let mut kernel =
            Self { dispatcher, tuning, compile_time: Duration::ZERO, no_list, stride: textures.layout.stride };
        // Some drivers only compile at the first dispatch. This one has no walk, and writes nothing.
        kernel.dispatcher.run_once(kernel.bind(&textures.front, &kernel.no_list, &textures.back), 1)?;
        Ok(Self { compile_time: started.elapsed(), ..kernel })
    }

    /// One for each walk, and those that are the halos of teams.
    fn invocations(&self, walks: Walks<'_>) -> u32 {
        match self.tuning.lanes {
            1 => walks.count,
            lanes => (walks.count.div_ceil(self.stride) * (self.stride + 2)).div_ceil(lanes - 2) * lanes,
        }
    }

    fn bind(&self, source: &wgpu::TextureView, list: &wgpu::Buffer, target: &wgpu::TextureView) -> wgpu::BindGroup {
        self.dispatcher.bind([TextureView(source), list.as_entire_binding(), TextureView(target)])
    }

    pub fn run_once(&mut self, source: &wgpu::TextureView, target: &wgpu::TextureView, walks: Walks<'_>) -> Result<()> {
        self.dispatcher.arguments = walks.arguments();
        self.dispatcher.run_once(self.bind(source, walks.list, target), self.invocations(walks))
    }

    /// Runs passes between the two textures, fewer if cancelled, and tells `finished` of those that are done.
    pub fn run(
        &mut self,
        textures: &mut Textures,
        walks: Walks<'_>,
        passes: u64,
        progress: &Progress,
        mut finished: impl FnMut(u64),
    ) -> Result<()> {
        let Textures { front, back, .. } = &*textures;
        let bindings = [self.bind(front, walks.list, back), self.bind(back, walks.list, front)];
        self.dispatcher.arguments = walks.arguments();
        self.dispatcher.run(&bindings, self.invocations(walks), passes, progress, |passes| {
            textures.flip(passes);
            finished(passes);
        })
    }

    /// With every tile awake. This overwrites the back texture.
    pub fn seconds_per_generation(&mut self, textures: &Textures) -> Result<f64> {
        let Tuning { span, rows, depth, .. } = self.tuning;
        let all = Walks::all(textures.layout, span, rows, &self.no_list);
        let enough = (TRIAL_TEXELS / (span * rows)).max(TRIAL_FILLS * Chip::of(&textures.gpu).invocations());
        let timed = Walks { count: all.count.min(enough), ..all };
        self.dispatcher.arguments = timed.arguments();
        let bindings = [self.bind(&textures.front, all.list, &textures.back)];
        let (started, mut passes, mut fastest) = (Instant::now(), 1, f64::INFINITY);
        while started.elapsed() < TRIAL {
            let round = Instant::now();
            self.dispatcher.run(&bindings, self.invocations(timed), passes, &Progress::default(), |_| {})?;
            fastest = fastest.min(round.elapsed().as_secs_f64() / passes as f64);
            passes *= 2;
        }
        Ok(fastest * f64::from(all.count) / f64::from(timed.count) / f64::from(depth))
    }
}
