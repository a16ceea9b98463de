//! Computes an object's *apgcode*, which is Catagolue's identifier for it, such as `xs4_33` for the
//! block. The prefix gives the class with the population or the period. The rest gives the cells in
//! the extended Wechsler format, which has one character for each column of a strip of five rows.

use super::cycle::Cycle;
use super::shape::Shape;
use crate::format::apgcode::{self, STRIP_ROWS};
use crate::rule::Symmetry;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// Returns the canonical apgcode of a cycle. Of the codes of all its phases under all `symmetries`,
/// that is the shortest, and of equally short ones the first in ASCII order.
pub(super) fn canonical(cycle: &Cycle, symmetries: &[Symmetry]) -> String {
    let codes = cycle.phases.iter().flat_map(|phase| {
        symmetries
            .iter()
            .map(|&symmetry| encode(&phase.turned(symmetry)))
    });
    let cells = codes
        .min_by(|a, b| a.len().cmp(&b.len()).then_with(|| a.cmp(b)))
        .unwrap_or_default();
    match (cycle.phases.len(), cycle.heading) {
        (1, [0, 0]) => format!("xs{}_{cells}", cycle.phases[0].population()),
        (period, [0, 0]) => format!("xp{period}_{cells}"),
        (period, _) => format!("xq{period}_{cells}"),
    }
}

/// Encodes a shape in the extended Wechsler format. Its top left must be at 0, 0.
fn encode(shape: &Shape) -> String {
    let (width, height) = (shape.area().width as usize, shape.area().height as usize);
    let mut strips = vec![vec![0; width]; height.div_ceil(STRIP_ROWS as usize)];
    for [x, y] in shape.cells() {
        strips[(y / STRIP_ROWS) as usize][x as usize] |= 1 << (y % STRIP_ROWS);
    }
    strips
        .iter()
        .map(|strip| encode_strip(strip))
        .collect::<Vec<_>>()
        .join("z")
}

/// Encodes the columns of one strip. Runs of empty columns are shortened with `w`, `x` and `y`, and
/// those at the end are left out.
fn encode_strip(columns: &[usize]) -> String {
    let (mut code, mut blanks) = (String::new(), 0);
    for &column in columns {
        if column == 0 {
            blanks += 1;
            continue;
        }
        while blanks >= 4 {
            let run = blanks.min(3 + DIGITS.len());
            code.extend(['y', DIGITS[run - 4].into()]);
            blanks -= run;
        }
        code += ["", "0", "w", "x"][std::mem::take(&mut blanks)];
        code.push(DIGITS[column].into());
    }
    code
}

/// Returns the cells of an apgcode, which need not be canonical. Returns `None` if the text is not
/// an apgcode or has no cells.
pub(super) fn decode(code: &str) -> Option<Shape> {
    apgcode::decode(code)
        .filter(|alive| !alive.is_empty())
        .map(|alive| Shape::from_cells(&alive))
}
