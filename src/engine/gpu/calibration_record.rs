//! Stores the tuning that a calibration found in a small text file, for later runs of the Life
//! engine on the same adapter.
//!
//! A record is a cache, so it never causes an error. One that cannot be read or written, is
//! damaged, or comes from another driver or other kernels, is ignored.

use super::automaton::Automaton;
use super::tuning::{Design, Tuning};
use crate::format::atomic;
use crate::gpu::{Gpu, Layout, adapter};
use crate::rule::Stencil;
use crate::{Edges, Error, Fuse, Rule, Size};
use std::hash::{Hash, Hasher};
use std::io::Read;
use std::path::{Path, PathBuf};
use strum::IntoEnumIterator;

/// The most bytes that are read from a record's file.
const MAX_BYTES: u64 = 4096;

/// The file that holds the calibration for one adapter, kind of rule, fuse setting and class of
/// board size.
pub(super) struct Record {
    path: PathBuf,
    /// The lines that the file must start with. They name everything that the tuning depends on.
    heading: String,
    automaton: Automaton,
    /// The fuse depth that the tuning must have, or `None` if the search may choose it.
    depth: Option<u32>,
}

fn fingerprint(value: impl Hash) -> String {
    let mut hasher = rustc_hash::FxHasher::default();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// Returns a hash of the kernels' source, which changes with them even if the program's version
/// does not.
fn kernel_fingerprint(automaton: Automaton) -> String {
    let layout = Layout::new(Size::square(1), Rule::CONWAY, 1).expect("one cell fits");
    let automaton = Automaton {
        layout,
        rule: Stencil::CONWAY,
        edges: Edges::Wrap,
        ..automaton
    };
    let source_of = |design| {
        automaton
            .step_shader(Tuning {
                design,
                rows: 2,
                ..Tuning::PLAIN
            })
            .source
    };
    fingerprint(Vec::from_iter(Design::iter().map(source_of)))
}

impl Record {
    pub fn new(folder: &Path, gpu: &Gpu, automaton: Automaton, fuse: Fuse) -> Self {
        let depth = (fuse != Fuse::Auto).then(|| automaton.guess(fuse).depth);
        let rules = match automaton.rule {
            Stencil::CONWAY => "Life",
            _ if automaton.runs_gates() => "map rules",
            _ => "other rules",
        };
        let fusing = depth.map_or("auto".into(), |depth| depth.to_string());
        let ages = if automaton.keeps_ages() {
            " with dying states"
        } else {
            ""
        };
        // The best design depends on how well the board fills the GPU, so each class of sizes has
        // its own record.
        let side = 1u64 << (automaton.layout.size.area().ilog2() / 2);
        let subject = format!(
            "{}, {rules}{ages}, fuse {fusing}, from {side} a side",
            gpu.name()
        );
        let (driver, kernels) = (
            adapter::describe_driver(&gpu.info),
            kernel_fingerprint(automaton),
        );
        Self {
            path: folder.join(fingerprint(&subject) + ".txt"),
            heading: format!("soupglass calibration 1\n{subject}\n{driver}\nkernels {kernels}\n"),
            automaton,
            depth,
        }
    }

    /// Returns the whole file for a tuning: the heading, the tuning's line and a checksum of that
    /// line.
    fn text(&self, tuning: Tuning) -> String {
        let Tuning {
            design,
            depth,
            span,
            rows,
            lanes,
            workgroup,
            pairs,
        } = tuning;
        let line = format!("{design} {depth} {span} {rows} {lanes} {workgroup} {pairs}");
        format!("{}{line}\ncheck {}\n", self.heading, fingerprint(&line))
    }

    /// Returns the stored tuning, or `None` if it is missing, damaged, stale or not allowed.
    pub fn read(&self) -> Option<Tuning> {
        let mut text = String::new();
        std::fs::File::open(&self.path)
            .ok()?
            .take(MAX_BYTES)
            .read_to_string(&mut text)
            .ok()?;
        let (name, constants) = text
            .strip_prefix(&self.heading)?
            .lines()
            .next()?
            .split_once(' ')?;
        let design = name.parse().ok()?;
        let constants: Vec<u32> = constants
            .split(' ')
            .map(|word| word.parse().ok())
            .collect::<Option<_>>()?;
        let [depth, span, rows, lanes, workgroup, pairs] = constants.try_into().ok()?;
        let tuning = Tuning {
            design,
            depth,
            span,
            rows,
            lanes,
            workgroup,
            pairs,
        };
        let is_sound = text == self.text(tuning) && self.automaton.allows(tuning);
        (is_sound && self.depth.is_none_or(|asked| asked == depth)).then_some(tuning)
    }

    /// Stores a tuning atomically. A failure is only logged.
    pub fn write(&self, tuning: Tuning) {
        let folder = self.path.parent().expect("it is in a folder");
        let written = std::fs::create_dir_all(folder)
            .map_err(Error::from_write)
            .and_then(|()| {
                atomic::replace(&self.path, |file| {
                    file.write_all(self.text(tuning).as_bytes())
                        .map_err(Error::from_write)
                })
            });
        if let Err(error) = written {
            log::warn!("the calibration was not kept: {error}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_comes_back_unless_it_is_damaged_stale_or_unfit() {
        let (Some(gpu), folder) = (crate::testing::gpu(), tempfile::tempdir().unwrap()) else {
            return;
        };
        let tuning = Tuning {
            workgroup: 128,
            span: 2,
            rows: 64,
            depth: 3,
            ..Tuning::PLAIN
        };
        let automaton = super::super::tests::automaton(
            &crate::testing::soup(64, 64, "Life", Edges::Wrap),
            &gpu,
            64,
        );
        let record = Record::new(&folder.path().join("new"), &gpu, automaton, Fuse::Depth(3));
        assert_eq!(record.read(), None);
        record.write(tuning);
        assert_eq!(record.read(), Some(tuning));

        // Changing each byte in turn also covers records from another driver, of other kernels, and
        // with other constants.
        let whole = std::fs::read(&record.path).unwrap();
        for index in 0..whole.len() {
            let mut changed = whole.clone();
            changed[index] ^= 3;
            for damaged in [&changed[..], &whole[..index]] {
                std::fs::write(&record.path, damaged).unwrap();
                assert_eq!(record.read(), None, "at byte {index}");
            }
        }
        for unfit in [
            Tuning { depth: 5, ..tuning },
            Tuning { rows: 0, ..tuning },
            Tuning {
                span: u32::MAX,
                ..tuning
            },
        ] {
            record.write(unfit);
            assert_eq!(record.read(), None, "{unfit}");
        }
    }
}
