//! Parses and prints an engine with its settings, written as `gpu` or `gpu:fuse=auto:skip=off`. The
//! command line and the window use this form to name the engines that they compare or race.

use super::{EngineKind, EngineOptions, Fuse, Skip, UnionFind};
use crate::error::refuse;
use crate::{Edges, Result, Rule};

/// An engine, and those of its options that can be written after its name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct EngineSpec {
    pub kind: EngineKind,
    pub fuse: Fuse,
    pub skip: Skip,
    pub union_find: UnionFind,
}

impl EngineSpec {
    pub fn with_kind(self, kind: EngineKind) -> Self {
        Self { kind, ..self }
    }

    /// Parses `text` as a spec. The settings that it leaves out are taken from `self`.
    pub fn amended(self, text: &str) -> Result<Self> {
        let mut parts = text.split(':');
        let mut spec = self.with_kind(parts.next().unwrap_or_default().parse()?);
        for setting in parts {
            match setting.to_ascii_lowercase().split_once('=') {
                Some(("fuse", value)) => spec.fuse = value.parse()?,
                Some(("skip", value)) => spec.skip = value.parse()?,
                Some(("union-find", value)) => spec.union_find = value.parse()?,
                _ => refuse!(
                    "{setting:?} is no setting of an engine; write fuse=K, fuse=auto, skip=off or union-find=off"
                ),
            }
        }
        Ok(spec)
    }

    /// Returns the two engines that are most worth racing under this rule and these edges, each
    /// with the settings of `self`.
    pub fn race_engines(self, rule: Rule, edges: Edges) -> [Self; 2] {
        let second = if EngineKind::Cpu.suits(rule, edges) {
            EngineKind::Cpu
        } else {
            EngineKind::Reference
        };
        [EngineKind::fastest(rule, edges), second].map(|kind| self.with_kind(kind))
    }
}

/// Leaves out the settings that have their default value, and those that the engine ignores.
impl std::fmt::Display for EngineSpec {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (mut text, is_gpu) = (self.kind.to_string(), self.kind == EngineKind::Gpu);
        if self.fuse != Fuse::Off && is_gpu {
            text += &format!(":fuse={}", self.fuse);
        }
        if self.skip == Skip::Off && (is_gpu || self.kind == EngineKind::Cpu) {
            text += ":skip=off";
        }
        if self.union_find == UnionFind::Off && is_gpu {
            text += ":union-find=off";
        }
        f.pad(&text)
    }
}

impl EngineOptions {
    pub(crate) fn spec(&self) -> EngineSpec {
        EngineSpec {
            kind: self.kind,
            fuse: self.fuse,
            skip: self.skip,
            union_find: self.union_find,
        }
    }

    pub(crate) fn with_spec(
        &self,
        EngineSpec {
            kind,
            fuse,
            skip,
            union_find,
        }: EngineSpec,
    ) -> Self {
        Self {
            kind,
            fuse,
            skip,
            union_find,
            ..self.clone()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spec_is_read_as_it_is_written_and_inherits_the_rest() {
        for text in [
            "reference",
            "cpu:skip=off",
            "gpu:fuse=3",
            "gpu:fuse=auto:skip=off:union-find=off",
        ] {
            assert_eq!(
                EngineSpec::default().amended(text).unwrap().to_string(),
                text
            );
        }
        let unskipped = EngineSpec {
            skip: Skip::Off,
            ..EngineSpec::default()
        };
        assert_eq!(
            unskipped.amended("GPU:Fuse=7").unwrap().to_string(),
            "gpu:fuse=7:skip=off"
        );
        for text in ["", "gpu:", "gpu:fused", "gpu:fuse=17", "tpu"] {
            assert!(unskipped.amended(text).is_err(), "{text}");
        }
    }
}
