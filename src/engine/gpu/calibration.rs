//! Keeps what a calibration found, for later runs on the same adapter.
//!
//! A record is a cache: one that cannot be read or written, is damaged, or comes from another driver or other
//! kernels, is passed over in silence.

use super::automaton::Automaton;
use super::tuning::{Chip, Tuning};
use crate::format::atomic;
use crate::gpu::{Gpu, Layout, adapter};
use crate::rule::{States, Stencil, TwoStateRule};
use crate::{Edges, Error, Fuse, Rule, Size};
use std::hash::{Hash, Hasher};
use std::io::Read;
use std::path::{Path, PathBuf};

const MAX_BYTES: u64 = 4096;

pub(super) struct Record {
    path: PathBuf,
    /// The lines before the constants: all that they depend on.
    heading: String,
    chip: Chip,
    /// `None` if the search may choose it.
    depth: Option<u32>,
}

fn fingerprint(value: impl Hash) -> String {
    let mut hasher = rustc_hash::FxHasher::default();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// Changes with the kernel's source, whatever the version number says.
fn kernel_fingerprint() -> String {
    let layout = Layout::new(Size::square(1), Rule::CONWAY, 1).expect("one cell fits");
    let automaton = Automaton { layout, rule: Stencil::CONWAY, edges: Edges::Wrap, is_software: false };
    let tuning = Tuning { workgroup: 1, span: 1, rows: 1, pairs: 1, depth: 1, lanes: 1 };
    fingerprint([1, 4].map(|lanes| automaton.step_shader(Tuning { lanes, ..tuning }).source))
}

impl Record {
    /// `guess` is where the search starts.
    pub fn new(folder: &Path, gpu: &Gpu, (rule, states): (TwoStateRule, States), fuse: Fuse, guess: Tuning) -> Self {
        let depth = (fuse != Fuse::Auto).then_some(guess.depth);
        let rules = match rule {
            TwoStateRule::CONWAY => "Life",
            TwoStateRule::Counting(_) => "other rules",
            TwoStateRule::Map(_) => "map rules",
        };
        let fusing = depth.map_or("auto".into(), |depth| depth.to_string());
        let ages = if states == States::TWO { "" } else { " with dying states" };
        let subject = format!("{}, {rules}{ages}, fuse {fusing}", gpu.name());
        let driver = adapter::describe_driver(&gpu.info);
        Self {
            path: folder.join(fingerprint(&subject) + ".txt"),
            heading: format!("soupglass calibration 1\n{subject}\n{driver}\nkernels {}\n", kernel_fingerprint()),
            chip: Chip::of(gpu).running(rule.into(), states),
            depth,
        }
    }

    fn text(&self, tuning: Tuning) -> String {
        let Tuning { workgroup, span, rows, pairs, depth, lanes } = tuning;
        let constants = format!("{workgroup} {span} {rows} {pairs} {depth} {lanes}");
        format!("{}{constants}\ncheck {}\n", self.heading, fingerprint(&constants))
    }

    pub fn read(&self) -> Option<Tuning> {
        let mut text = String::new();
        std::fs::File::open(&self.path).ok()?.take(MAX_BYTES).read_to_string(&mut text).ok()?;
        let line = text.strip_prefix(&self.heading)?.lines().next()?;
        let constants: Vec<u32> = line.split(' ').map(|word| word.parse().ok()).collect::<Option<_>>()?;
        let [workgroup, span, rows, pairs, depth, lanes] = constants.try_into().ok()?;
        let tuning = Tuning { workgroup, span, rows, pairs, depth, lanes };
        let is_sound = text == self.text(tuning) && tuning.suits(self.chip);
        (is_sound && self.depth.is_none_or(|asked| asked == depth)).then_some(tuning)
    }

    pub fn write(&self, tuning: Tuning) {
        let folder = self.path.parent().expect("it is in a folder");
        let written = std::fs::create_dir_all(folder).map_err(Error::from_write).and_then(|()| {
            atomic::replace(&self.path, |file| file.write_all(self.text(tuning).as_bytes()).map_err(Error::from_write))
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
        let (Some(gpu), folder) = (crate::testing::gpu(), tempfile::tempdir().unwrap()) else { return };
        let tuning = Tuning { workgroup: 128, span: 2, rows: 64, pairs: 1, depth: 3, lanes: 1 };
        let record =
            Record::new(&folder.path().join("new"), &gpu, (TwoStateRule::CONWAY, States::TWO), Fuse::Depth(3), tuning);
        assert_eq!(record.read(), None);
        record.write(tuning);
        assert_eq!(record.read(), Some(tuning));

        // Among these are another driver, other kernels, and other constants.
        let whole = std::fs::read(&record.path).unwrap();
        for index in 0..whole.len() {
            let mut changed = whole.clone();
            changed[index] ^= 3;
            for damaged in [&changed[..], &whole[..index]] {
                std::fs::write(&record.path, damaged).unwrap();
                assert_eq!(record.read(), None, "at byte {index}");
            }
        }
        for unfit in [Tuning { depth: 5, ..tuning }, Tuning { rows: 0, ..tuning }, Tuning { span: u32::MAX, ..tuning }]
        {
            record.write(unfit);
            assert_eq!(record.read(), None, "{unfit}");
        }
    }
}
