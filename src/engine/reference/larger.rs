//! The reference step for Larger than Life, which `finite` calls. It counts each cell's
//! neighbourhood by adding up its rows, each of which is a difference of two prefix sums.

use crate::board::bits::BitGrid;
use crate::progress::Progress;
use crate::rule::{LargerThanLifeRule, Shape};
use crate::{Edges, Result};
use std::collections::VecDeque;

/// Returns whether the offset `x`, `y` is in the neighbourhood. Both must be within the range.
fn is_neighbour(rule: &LargerThanLifeRule, x: i64, y: i64) -> bool {
    let range = i64::from(rule.range);
    match rule.shape {
        Shape::Square => true,
        Shape::Diamond => x.abs() + y.abs() <= range,
        Shape::Circle => 4 * (x * x + y * y) < (2 * range + 1).pow(2),
    }
}

/// Writes to `to` the live cells that follow `from`, as if the rule had no dying states.
pub(super) fn step(
    from: &BitGrid,
    to: &mut BitGrid,
    rule: &LargerThanLifeRule,
    edges: Edges,
    progress: &Progress,
) -> Result<()> {
    let (width, height, range) = (
        i64::from(from.size().width),
        i64::from(from.size().height),
        i64::from(rule.range),
    );
    let is_alive = |x: i64, y: i64| {
        let is_on_board =
            edges == Edges::Wrap || (0..width).contains(&x) && (0..height).contains(&y);
        is_on_board && from.get(x.rem_euclid(width) as u32, y.rem_euclid(height) as u32)
    };
    // For each column from `-range` on, this counts the live cells of row `y` to the left of it.
    let prefix_sums = |y: i64| {
        let mut counts = vec![0u32];
        for x in -range..width + range {
            counts.push(counts[counts.len() - 1] + u32::from(is_alive(x, y)));
        }
        counts
    };
    let half_width = |y: i64| {
        (1..=range)
            .take_while(|&x| is_neighbour(rule, x, y))
            .count()
    };
    let half_widths: Vec<usize> = (-range..=range).map(half_width).collect();

    let mut rows: VecDeque<Vec<u32>> = (-range..range).map(prefix_sums).collect();
    for y in 0..height {
        progress.check()?;
        rows.push_back(prefix_sums(y + range));
        let mut counts = vec![0; width as usize];
        for (row, reach) in rows.iter().zip(&half_widths) {
            for (middle, count) in (range as usize..).zip(&mut counts) {
                *count += row[middle + reach + 1] - row[middle - reach];
            }
        }
        for (x, count) in (0..).zip(counts) {
            let was_alive = from.get(x, y as u32);
            let count = count - u32::from(was_alive && !rule.counts_itself);
            let [least, most] = if was_alive { rule.survival } else { rule.birth };
            to.set(x, y as u32, (least..=most).contains(&count));
        }
        rows.pop_front();
    }
    Ok(())
}
