//! Defines the options that say which board to run and on which engine, and loads that board. The
//! window and the commands `run`, `compare`, `census` and `render` share these options. A board is
//! either read from a file or generated from a `Recipe` (a size, a rule, a seed and so on). Either
//! way the result is a `World`, which is the cells with their rule and edges.

use super::advice::{notice_with_advice, with_advice};
use super::output::notify;
use super::paths;
use super::progress_bar::ProgressBar;
use super::values::{self, choice};
use crate::engine::{Listener, UnionFind, cpu};
use crate::error::refuse;
use crate::format::{FileContent, Format, ReadOptions, Reading, Shade, apgcode, soup_address};
use crate::progress::Progress;
use crate::rule::spelling;
use crate::{
    Edges, EngineKind, EngineOptions, Error, Fill, Fuse, Recipe, Result, Rule, Size, Skip,
    Symmetry, World,
};
use std::path::{Path, PathBuf};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Board")]
pub(super) struct BoardArguments {
    /// A pattern file or picture, an apgcode, a soup's address on Catagolue, or - for standard input; without one the board is generated
    #[arg(help_heading = None)]
    pub file: Option<PathBuf>,
    /// The soup that Catagolue knows by this name, such as k_test0, on the unbounded plane
    #[arg(long, value_name = "TEXT", conflicts_with = "file", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub soup: Option<String>,
    /// The symmetry of --soup, or of a whole generated board [default: C1, which is none]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = choice(Symmetry::ALL, Symmetry::name))]
    symmetry: Option<Symmetry>,
    /// The board's size
    #[arg(long, value_name = "N|WxH")]
    pub size: Option<Size>,
    /// How to generate the board [default: random]
    #[arg(long, ignore_case = true, value_parser = choice(Fill::ALL, Fill::name))]
    fill: Option<Fill>,
    /// The chance that a cell which is no barrier is alive [default: 0.5 for Life]
    #[arg(long, value_name = "P", value_parser = values::chance, allow_negative_numbers = true)]
    density: Option<f64>,
    /// The chance that a cell is a barrier [default: 0.58 for barrier death]
    #[arg(long, value_name = "P", value_parser = values::chance, allow_negative_numbers = true)]
    barriers: Option<f64>,
    /// The same seed always gives the same board [default: drawn and shown]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Such as B3/S23, B2-a/S12, 345/2/4 or R5,C0,M1,S34..58,B34..45,NM; a name such as HighLife or Bugs; or barrier,
    /// barrier-porous or barrier-smother
    #[arg(long, value_parser = rule_and_grid)]
    rule: Option<RuleAndGrid>,
    /// What lies beyond the board
    #[arg(long, ignore_case = true, value_parser = choice(Edges::ALL, Edges::name))]
    edges: Option<Edges>,
    /// Read FILE as this format, where its content could be two
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = choice(Format::ALL, Format::name), hide_possible_values = true)]
    input_format: Option<Format>,
    /// The shade that is alive in a picture [default: dark, or light on a black background]
    #[arg(long, value_name = "SHADE", ignore_case = true, value_parser = choice(Shade::ALL, Shade::name))]
    alive: Option<Shade>,
    /// Go ahead where reading would leave out part of a file, or saving over it would lose some
    #[arg(long)]
    pub lossy: bool,

    /// The engine [default: auto]
    #[arg(long, help_heading = "Engine", ignore_case = true, value_parser = choice(EngineKind::ALL, EngineKind::name))]
    pub engine: Option<EngineKind>,
    /// Part of the GPU adapter's name, as `soupglass adapters` lists it
    #[arg(long, help_heading = "Engine", value_name = "NAME")]
    adapter: Option<String>,
    /// Life generations per GPU pass, up to 16 [default: 1]
    #[arg(long, help_heading = "Engine", value_name = "K|auto")]
    fuse: Option<Fuse>,
    /// Whether cpu and gpu leave out the tiles of a Life board that cannot change [default: on]
    #[arg(long, help_heading = "Engine", ignore_case = true, value_parser = choice(Skip::ALL, Skip::name))]
    skip: Option<Skip>,
    /// Whether gpu finishes a long flood by union-find, or by relaxation alone [default: on]
    #[arg(long, help_heading = "Engine", ignore_case = true, value_parser = choice(UnionFind::ALL, UnionFind::name))]
    union_find: Option<UnionFind>,
    /// CPU threads [default: all]
    #[arg(long, help_heading = "Engine", value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The most memory for hashlife, such as 512M or 2G [default: half of what is free]
    #[arg(long, help_heading = "Engine", value_name = "SIZE", value_parser = values::bytes)]
    memory: Option<u64>,
}

/// A rule, with the size and edges that Golly's suffix gives it, as in `B3/S23:T64,64`.
type RuleAndGrid = (Rule, Option<(Size, Edges)>);

/// Parses the value of `--rule`.
fn rule_and_grid(text: &str) -> Result<RuleAndGrid> {
    let (rule, grid) = spelling::split_grid(text);
    Ok((
        spelling::parse_rule(rule)?,
        spelling::parse_grid(grid.unwrap_or("")).map_err(with_advice)?,
    ))
}

/// The world that a command starts from, and where it came from.
pub(super) struct Start {
    pub world: World,
    /// The recipe, if the world was generated.
    pub recipe: Option<Recipe>,
    /// The format of the file and what else it held, if the world was read.
    pub file: Option<FileContent>,
}

impl BoardArguments {
    /// Returns the engine settings that the options ask for. The engine's notices go to standard
    /// error.
    pub fn engine_options(&self) -> EngineOptions {
        let (kind, fuse) = (
            self.engine.unwrap_or_default(),
            self.fuse.unwrap_or_default(),
        );
        EngineOptions {
            kind,
            adapter: self.adapter.clone(),
            fuse,
            skip: self.skip.unwrap_or_default(),
            union_find: self.union_find.unwrap_or_default(),
            memory: self.memory,
            calibration_folder: calibration_folder(),
            listener: Listener::new(|notice| notify(notice)),
            ..Default::default()
        }
    }

    /// Returns the engine options that were given, as shell text for a command that repeats them.
    pub fn engine_words(&self) -> Vec<String> {
        let options = [
            self.engine.map(|engine| format!("--engine {engine}")),
            (self.adapter.as_ref())
                .map(|adapter| format!("--adapter={}", super::shell::quoted(adapter))),
            self.fuse.map(|fuse| format!("--fuse {fuse}")),
            self.skip.map(|skip| format!("--skip {skip}")),
            self.union_find
                .map(|union_find| format!("--union-find {union_find}")),
            self.threads.map(|threads| format!("--threads {threads}")),
            self.memory.map(|bytes| format!("--memory {bytes}b")),
        ];
        options.into_iter().flatten().collect()
    }

    /// Returns the options that override what a file says. `--size` and `--edges` take precedence
    /// over a suffix of `--rule`.
    pub fn read_options(&self) -> ReadOptions {
        let (size, edges) = self.rule.and_then(|(_, grid)| grid).unzip();
        let rule = self.rule.map(|(rule, _)| rule);
        ReadOptions {
            size: self.size.or(size),
            rule,
            edges: self.edges.or(edges),
            format: self.input_format,
            live_shade: self.alive,
            lossy: self.lossy,
            ..Default::default()
        }
    }

    /// Returns FILE, or the address that stands in for it under `--soup`.
    pub fn input(&self) -> Option<PathBuf> {
        let address =
            |name: &String| soup_address::written(name, self.symmetry.unwrap_or_default()).into();
        self.soup.as_ref().map(address).or(self.file.clone())
    }

    /// Returns whether a size is given, or any option that only a generated board takes.
    pub fn describes_a_board(&self) -> bool {
        self.read_options().size.is_some() || self.generating_option().is_some()
    }

    /// Returns the name of the first given option that only a generated board takes.
    fn generating_option(&self) -> Option<&'static str> {
        let options = [
            ("--fill", self.fill.is_some()),
            ("--density", self.density.is_some()),
            ("--barriers", self.barriers.is_some()),
            ("--seed", self.seed.is_some()),
            ("--symmetry", self.symmetry.is_some() && self.soup.is_none()),
        ];
        options
            .into_iter()
            .find_map(|(option, is_given)| is_given.then_some(option))
    }

    /// Starts rayon's global thread pool with `--threads` threads.
    pub fn start_threads(&self) -> Result<()> {
        start_threads(self.threads)
    }

    /// Returns the recipe that the options describe. If they give no size, `default_size` chooses
    /// one for the rule.
    pub fn recipe(&self, default_size: impl Fn(Rule) -> Size) -> Result<Recipe> {
        let ReadOptions {
            size, rule, edges, ..
        } = self.read_options();
        let rule = rule.unwrap_or(Rule::CONWAY);
        let symmetry = self.symmetry.unwrap_or_default();
        let default_size = || match default_size(rule) {
            size if symmetry.needs_square() => symmetry.size_within(Size::square(size.height)),
            size => symmetry.size_within(size),
        };
        let recipe = Recipe::new(
            size.map_or_else(default_size, Ok)?,
            rule,
            self.seed.unwrap_or_else(Recipe::fresh_seed),
        );
        let recipe = Recipe {
            fill: self.fill.unwrap_or(recipe.fill),
            edges,
            density: self.density,
            barriers: self.barriers,
            symmetry,
            ..recipe
        };
        recipe.check().map(|()| recipe)
    }

    /// Reads the file, or generates a board after checking that each of `engines` could run it.
    pub fn load(
        &self,
        default_size: impl Fn(Rule) -> Size,
        engines: &[EngineOptions],
    ) -> Result<Start> {
        if let Some(path) = &self.input() {
            let Reading { world, file, .. } = self.read(path, &Progress::default())?;
            return Ok(Start {
                world,
                recipe: None,
                file: Some(file),
            });
        }
        let recipe = self.recipe(default_size)?;
        for engine in engines {
            engine.check_fits(recipe.size, recipe.rule, recipe.edges_or_default())?;
        }
        if self.seed.is_none() && recipe.uses_seed() {
            notify(format_args!("seed {}", recipe.seed));
        }
        let world = recipe.generate()?;
        if let (Rule::Barrier(rule), Some(board)) = (world.rule, world.cells.board())
            && board.population() + board.barrier_count() == recipe.size.area()
            && cpu::is_settled(board, rule)
        {
            notify(
                "this board has no dead cell, so nothing will die; to start a flood, try another --seed or a lower --density",
            );
        }
        Ok(Start {
            world,
            recipe: Some(recipe),
            file: None,
        })
    }

    /// Reads the board at `path` with these options. It refuses the options that are only for
    /// generated boards.
    pub fn read(&self, path: &Path, progress: &Progress) -> Result<Reading> {
        if let Some(option) = self.generating_option() {
            refuse!(
                "{option} is for generated boards, and this one comes from a file or --soup; to generate one, give --size and neither"
            );
        }
        read(
            path,
            &ReadOptions {
                progress: progress.clone(),
                ..self.read_options()
            },
        )
    }
}

/// Starts rayon's global thread pool, by default with a thread for each core. It can be called only
/// once.
pub(super) fn start_threads(threads: Option<u16>) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0).into());
    pool.build_global().map_err(|error| {
        Error::machine(format!(
            "cannot start threads: {error}; try a smaller --threads"
        ))
    })
}

/// Returns the folder in which the `gpu` engine remembers which kernels were fastest, if the user
/// has a cache folder.
pub(super) fn calibration_folder() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("soupglass/calibration"))
}

/// Returns whether FILE is no path, but an apgcode or a soup's address.
fn spells_pattern(text: &str) -> bool {
    apgcode::is_code(text.as_bytes()) || soup_address::find(text.as_bytes()).is_some()
}

/// Reads a file, standard input (`-`), an apgcode such as `xq4_153` or a soup's address, and prints
/// the reader's notices on standard error. A file that exists takes precedence over the last two.
pub(super) fn read(path: &Path, options: &ReadOptions) -> Result<Reading> {
    let reading = if paths::is_dash(path) {
        Reading::of_bytes(std::io::stdin().lock(), options)
            .map_err(|error| error.within("standard input"))?
    } else if let Some(code) = path
        .to_str()
        .filter(|code| spells_pattern(code) && !path.exists())
    {
        Reading::of_bytes(code.as_bytes(), options)?
    } else {
        let length = std::fs::metadata(path).map_or(0, |metadata| metadata.len());
        options.progress.begin(length.into());
        let _bar = ProgressBar::show("reading", "byte", Some(length.into()), &options.progress);
        Reading::of_file(path, options)?
    };
    reading
        .notices
        .iter()
        .map(notice_with_advice)
        .for_each(notify);
    Ok(reading)
}
