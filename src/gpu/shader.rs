//! Assembles a shader from constants and files.
//!
//! WGSL cannot ask for a loop to be unrolled, and an array stays in registers only if every index
//! into it is constant. So the files may use one extension: the lines between `#for name in COUNT`
//! and `#end` are repeated, each time in a block where `name` is a constant.

use std::collections::HashMap;

#[derive(Clone)]
pub(crate) struct Shader {
    /// For messages, profilers and statistics.
    pub name: &'static str,
    pub workgroup: u32,
    pub source: String,
    numbers: HashMap<&'static str, u32>,
}

impl Shader {
    pub fn new(workgroup: u32) -> Self {
        let empty = Self { name: "", workgroup, source: String::new(), numbers: HashMap::new() };
        empty.constant("WORKGROUP", workgroup).include(include_str!("../../shaders/shared/job.wgsl"))
    }

    pub fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    pub fn constant(mut self, name: &'static str, value: u32) -> Self {
        self.source += &format!("const {name} = {value}u;\n");
        self.numbers.insert(name, value);
        self
    }

    pub fn flag(mut self, name: &str, value: bool) -> Self {
        self.source += &format!("const {name} = {value};\n");
        self
    }

    pub fn include(mut self, file: &str) -> Self {
        let text = self.unroll(&mut file.lines());
        self.source += &text;
        self
    }

    /// Takes lines up to the `#end` that closes them, or to the end of the file.
    fn unroll(&self, lines: &mut std::str::Lines<'_>) -> String {
        let mut text = String::new();
        while let Some(line) = lines.next().filter(|line| line.trim() != "#end") {
            let Some((name, count)) = line.trim().strip_prefix("#for ").and_then(|head| head.split_once(" in ")) else {
                text.extend([line, "\n"]);
                continue;
            };
            let (count, body) = (count.parse().unwrap_or_else(|_| self.numbers[count]), self.unroll(lines));
            text.extend((0..count).map(|index: u32| format!("{{ const {name} = {index}u;\n{body}}}\n")));
        }
        text
    }
}
