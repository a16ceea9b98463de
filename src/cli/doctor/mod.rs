//! Implements `soupglass doctor`, which checks this machine and prints a report for a bug tracker.
//! It checks and times the `cpu` engine with every SIMD instruction set, and the `gpu` engine on
//! every adapter. `checks.rs` has the boards, and compares each result with that of the plain
//! `reference` engine.

mod checks;

use super::Outcome;
use super::output::{print, unless_reader_is_gone};
use crate::count::rounded;
use crate::engine::cpu::simd::InstructionSet;
use crate::gpu::adapter::{self, Adapter};
use crate::gpu::{Gpu, headless};
use crate::{EngineKind, EngineOptions, Error, Fuse, Result, memory};
use checks::Check;
use serde_json::{Value, json};

/// The side of the boards that are timed on the CPU and on software drivers.
const SIDE: u32 = 2048;
/// The side of the boards that are timed on a real GPU, which a smaller board would not keep busy.
const HARDWARE_SIDE: u32 = 8192;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Check only the adapters with this in their names
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// The results for one adapter or instruction set.
#[derive(Default)]
struct Finding {
    engine: EngineKind,
    /// The name of the adapter or instruction set.
    name: String,
    /// The type and the driver of an adapter.
    details: Option<String>,
    /// The number of boards that matched the reference.
    passed: usize,
    /// The boards that did not match. Each is given as its command-line options and a description
    /// of the difference.
    differences: Vec<(String, String)>,
    /// The error that ended the checks early.
    error: Option<Error>,
    /// Whether the adapter was not checked because it has no compute shaders.
    is_skipped: bool,
    /// The cell updates a second in Life.
    life_rate: Option<f64>,
    /// The cell updates a second in Life when each GPU pass computes several generations.
    fused_rate: Option<f64>,
    /// The cells solved a second in barrier death.
    flood_rate: Option<f64>,
}

impl Finding {
    /// Runs every check on the engine of `options`, and then times it on boards of this `side`.
    fn examine(&mut self, checks: &[Check], options: &EngineOptions, side: u32) -> Result<()> {
        for check in checks {
            match check
                .difference(options)
                .map_err(|error| error.within(check.options()))?
            {
                None => self.passed += 1,
                Some(difference) => self.differences.push((check.options(), difference)),
            }
        }
        self.life_rate = Some(checks::life_rate(options, side, Fuse::Off)?);
        if self.engine == EngineKind::Gpu {
            self.fused_rate = Some(checks::life_rate(options, side, Fuse::Auto)?);
        }
        self.flood_rate = Some(checks::flood_rate(options, side)?);
        Ok(())
    }

    /// Examines the `cpu` engine with one instruction set.
    fn of_cpu(checks: &[Check], simd: InstructionSet) -> Self {
        let mut finding = Self {
            engine: EngineKind::Cpu,
            name: simd.name(),
            ..Self::default()
        };
        let options = EngineOptions {
            simd: Some(simd),
            ..EngineKind::Cpu.into()
        };
        finding.error = finding.examine(checks, &options, SIDE).err();
        finding
    }

    /// Examines the `gpu` engine on one adapter.
    fn of_adapter(checks: &[Check], found: &Adapter) -> Self {
        let (name, kind) = (found.name(), super::adapters::kind(found.info.device_type));
        let mut finding = Self {
            engine: EngineKind::Gpu,
            details: Some(format!("{kind}, {}", adapter::describe_driver(&found.info))),
            is_skipped: !found.can_compute(),
            name: name.clone(),
            ..Self::default()
        };
        if !finding.is_skipped {
            let examine = |gpu: Gpu| {
                let side = if gpu.is_software() {
                    SIDE
                } else {
                    HARDWARE_SIDE
                };
                // The adapter is also named, so that the engine cannot fall back on another one if
                // this one fails.
                let options = EngineOptions {
                    gpu: Some(gpu),
                    adapter: Some(name),
                    ..EngineKind::Gpu.into()
                };
                finding.examine(checks, &options, side)
            };
            finding.error = Gpu::open(found).and_then(examine).err();
        }
        finding
    }

    fn verdict(&self) -> &'static str {
        if !self.differences.is_empty() {
            "different"
        } else if self.error.is_some() {
            "failed"
        } else if self.is_skipped {
            "skipped"
        } else {
            "ok"
        }
    }

    /// Returns this finding's paragraph of the report. `checks` is the number of boards.
    fn text(&self, checks: usize) -> String {
        let mut lines = vec![format!("{}: {}", self.engine, self.name)];
        lines.extend(self.details.clone());
        lines.push(if self.is_skipped {
            "skipped: it has no compute shaders".into()
        } else {
            format!(
                "{}: {} of {checks} boards match the reference",
                self.verdict(),
                self.passed
            )
        });
        lines.extend(
            self.differences
                .iter()
                .map(|(options, difference)| format!("{options}: {difference}")),
        );
        lines.extend(self.error.as_ref().map(Error::to_string));
        let rates = [
            ("Life", self.life_rate),
            ("fused", self.fused_rate),
            ("barrier death", self.flood_rate),
        ];
        let rates: Vec<String> = rates
            .into_iter()
            .filter_map(|(name, rate)| Some(format!("{name} {}", rounded(rate?))))
            .collect();
        if !rates.is_empty() {
            lines.push(format!(
                "cells a second, none skipped: {}",
                rates.join(", ")
            ));
        }
        lines.join("\n  ")
    }

    fn json(&self) -> Value {
        let differences = self
            .differences
            .iter()
            .map(|(board, what)| json!({ "board": board, "difference": what }));
        json!({
            "engine": self.engine.name(), "name": self.name, "details": self.details, "verdict": self.verdict(),
            "passed": self.passed, "differences": differences.collect::<Vec<_>>(),
            "error": self.error.as_ref().map(Error::to_string),
            "life_cells_per_second": self.life_rate, "fused_cells_per_second": self.fused_rate,
            "barrier_cells_per_second": self.flood_rate,
        })
    }
}

/// Prints the report. A wrong result gives `Outcome::Different`. Otherwise, an engine that could
/// not be checked gives an error.
pub(super) fn main(arguments: &Arguments) -> Result<Outcome> {
    let all = headless::adapters();
    let adapters = match all.matching(arguments.adapter.as_deref()) {
        Err(error) if arguments.adapter.is_some() => return Err(error),
        found => found.map(Vec::from_iter),
    };
    // The exit status is the verdict, so a closed pipe must not change it.
    let show = |text: &str| {
        if arguments.json {
            Ok(())
        } else {
            unless_reader_is_gone(print(text))
        }
    };

    let (system, processor) = (crate::machine::system(), crate::machine::processor());
    let (version, threads, free) = (
        env!("CARGO_PKG_VERSION"),
        rayon::current_num_threads(),
        memory::available(),
    );
    show(&format!("soupglass {version} on {system}"))?;
    show(&format!(
        "{processor}, {threads} threads, {} free",
        memory::format_bytes(free.into())
    ))?;

    let (checks, mut findings) = (Check::all()?, Vec::new());
    let on_cpu = InstructionSet::available()
        .into_iter()
        .map(|simd| Finding::of_cpu(&checks, simd));
    for finding in on_cpu.chain(
        adapters
            .iter()
            .flatten()
            .map(|found| Finding::of_adapter(&checks, found)),
    ) {
        show(&format!("\n{}", finding.text(checks.len())))?;
        findings.push(finding);
    }
    if let Err(error) = &adapters {
        show(&format!("\ngpu: {error}"))?;
    }

    let is_different = findings
        .iter()
        .any(|finding| !finding.differences.is_empty());
    let failed = findings.iter().find(|finding| finding.error.is_some());
    if arguments.json {
        unless_reader_is_gone(print(json!({
            "version": version, "system": system, "processor": processor, "threads": threads, "free_memory": free,
            "boards": checks.len(), "results": findings.iter().map(Finding::json).collect::<Vec<_>>(),
            "match": !is_different,
        })))?;
    }
    if is_different {
        show("\nDIFFERENT: please put this report in a bug report").map(|()| Outcome::Different)
    } else if let Some(Finding { name, .. }) = failed {
        Err(Error::machine(format!("{name} could not be checked")))
    } else {
        show("\nmatch: every cell is the same").map(|()| Outcome::Done)
    }
}
