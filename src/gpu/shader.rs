//! Assembles a compute shader from constants and the files under `shaders/`.
//!
//! The files use two extensions to WGSL:
//!
//! - `#import folder/file` adds that file, unless it has been added already. A name in capitals,
//!   such as `#import KERNEL`, stands for the file that the host has [selected](Shader::select).
//! - The lines between `#for name in COUNT` and `#end` are repeated, each time in a block where
//!   `name` is a constant. WGSL cannot ask for a loop to be unrolled, and an array stays in
//!   registers only if every index into it is constant.

use std::collections::HashMap;

macro_rules! files {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!("../../shaders/", $name, ".wgsl")))),*] };
}

/// The name and the text of every file that can be imported.
const FILES: &[(&str, &str)] = files![
    "flood/barrier",
    "flood/regions",
    "flood/regions_kill",
    "flood/regions_label",
    "flood/regions_merge",
    "flood/relax",
    "life/copy_tiles",
    "life/dispatch_sizes",
    "life/edges",
    "life/lanes",
    "life/larger",
    "life/larger_rows",
    "life/ring",
    "life/rows",
    "life/rule_counting",
    "life/rule_gates",
    "life/short",
    "life/step",
    "life/streaming",
    "life/sums",
    "life/tile",
    "life/tile_subgroup",
    "life/tile_workgroup",
    "life/wake",
    "search/clusters",
    "search/count",
    "search/envelope",
    "search/escapes",
    "search/finish",
    "search/sha256",
    "search/slots",
    "search/start",
    "search/step",
    "search/window",
    "shared/board",
    "shared/copy",
    "shared/epochs",
    "shared/job",
    "shared/segment",
    "view/block_sums",
    "view/count",
    "view/downsample",
];

/// The WGSL source of a compute shader, and the builder that assembles it.
#[derive(Clone, Default)]
pub(crate) struct Shader {
    /// The name that messages, profilers and statistics show.
    pub name: &'static str,
    /// The number of invocations in a workgroup.
    pub workgroup: u32,
    pub source: String,
    /// The values of the integer constants, which `#for` can use as counts.
    numbers: HashMap<&'static str, u32>,
    /// The file that each placeholder stands for.
    selected: HashMap<&'static str, &'static str>,
}

impl Shader {
    pub fn new(workgroup: u32) -> Self {
        Self {
            workgroup,
            ..Self::default()
        }
        .constant("WORKGROUP", workgroup)
    }

    /// Defines a `u32` constant.
    pub fn constant(mut self, name: &'static str, value: u32) -> Self {
        self.numbers.insert(name, value);
        self.code(&format!("const {name} = {value}u;\n"))
    }

    /// Defines a `bool` constant.
    pub fn flag(self, name: &str, value: bool) -> Self {
        self.code(&format!("const {name} = {value};\n"))
    }

    /// Adds WGSL that the host has generated.
    pub fn code(mut self, wgsl: &str) -> Self {
        self.source += wgsl;
        self
    }

    /// Makes `#import PLACEHOLDER` import `file`.
    pub fn select(mut self, placeholder: &'static str, file: &'static str) -> Self {
        self.selected.insert(placeholder, file);
        self
    }

    /// Finishes the shader with `file` and all that it imports.
    pub fn build(self, name: &'static str, file: &'static str) -> Self {
        let text = self.import(file, &mut Vec::new());
        Self {
            name,
            ..self.code(&text)
        }
    }

    /// Returns the expanded text of a file or placeholder, or nothing if it is among `imported`.
    fn import(&self, name: &'static str, imported: &mut Vec<&str>) -> String {
        let name = self.selected.get(name).copied().unwrap_or(name);
        if imported.contains(&name) {
            return String::new();
        }
        imported.push(name);
        let (_, text) = FILES
            .iter()
            .find(|(known, _)| *known == name)
            .unwrap_or_else(|| panic!("no shader {name}"));
        self.expand(&mut text.lines(), imported)
    }

    /// Expands lines up to the `#end` that closes them, or to the end of the file.
    fn expand(&self, lines: &mut std::str::Lines<'static>, imported: &mut Vec<&str>) -> String {
        let mut text = String::new();
        while let Some(line) = lines.next().filter(|line| line.trim() != "#end") {
            if let Some(file) = line.strip_prefix("#import ") {
                text += &self.import(file, imported);
            } else if let Some((name, count)) = line
                .trim()
                .strip_prefix("#for ")
                .and_then(|head| head.split_once(" in "))
            {
                let count = count.parse().unwrap_or_else(|_| self.numbers[count]);
                let body = self.expand(lines, imported);
                text.extend(
                    (0..count).map(|index: u32| format!("{{ const {name} = {index}u;\n{body}}}\n")),
                );
            } else {
                text.extend([line, "\n"]);
            }
        }
        text
    }
}
