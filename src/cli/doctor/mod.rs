//! `soupglass doctor`: every adapter and instruction set against the reference, in a report for a bug tracker.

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
use sysinfo::{CpuRefreshKind, RefreshKind, System};

/// The sides of the boards that are timed. A chip needs a large one to be busy.
const SIDE: u32 = 2048;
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

/// What was found of one adapter or instruction set.
#[derive(Default)]
struct Finding {
    engine: EngineKind,
    name: String,
    details: Option<String>,
    passed: usize,
    /// Each with the options of its board.
    differences: Vec<(String, String)>,
    /// What ended the checks early.
    error: Option<Error>,
    is_skipped: bool,
    life_rate: Option<f64>,
    fused_rate: Option<f64>,
    flood_rate: Option<f64>,
}

impl Finding {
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
                // By name too, so that no other adapter stands in for one that fails.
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

pub(super) fn main(arguments: &Arguments) -> Result<Outcome> {
    let all = headless::adapters();
    let adapters = match all.matching(arguments.adapter.as_deref()) {
        Err(error) if arguments.adapter.is_some() => return Err(error),
        found => found.map(Vec::from_iter),
    };
    // The exit status is the verdict, whoever reads the rest.
    let show = |text: &str| {
        if arguments.json {
            Ok(())
        } else {
            unless_reader_is_gone(print(text))
        }
    };

    let machine =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let processor = machine
        .as_ref()
        .ok()
        .and_then(|machine| machine.cpus().first())
        .map_or("unknown", |cpu| cpu.brand().trim());
    let system = format!(
        "{}, {}",
        System::long_os_version().unwrap_or("unknown".into()),
        std::env::consts::ARCH
    );
    let (version, threads, free) = (
        env!("CARGO_PKG_VERSION"),
        rayon::current_num_threads(),
        memory::available(),
    );
    show(&format!("soupglass {version} on {system}"))?;
    show(&format!(
        "{processor}, {threads} threads, {} free",
        memory::describe(free.into())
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
