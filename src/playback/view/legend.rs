//! Says what each colour on the board means, for the window and for exported pictures. The meanings
//! depend on the rule, the zoom and the *view*, such as density or activity.

use super::flood_colours::{ALWAYS_DEAD, DOOMED, FRONT, SEALED, TIME, UNION_FIND, WALL};
use crate::Rule;
use crate::render::{ACTIVE_TILE, Colour, DIFFERENT, Palette, View, blend};

/// An entry of a legend, which is a label and the colours that it explains.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Meaning {
    pub label: &'static str,
    pub colours: Vec<Colour>,
}

impl Meaning {
    fn new(label: &'static str, colours: &[Colour]) -> Self {
        Self {
            label,
            colours: colours.into(),
        }
    }

    /// Returns the entry for the cells that differ in a comparison.
    pub fn of_differences() -> Self {
        Self::new("differs", &[DIFFERENT])
    }
}

/// Returns the legend of `view` under `rule`. `shows_cells` says that single cells are visible,
/// rather than blended into pixels.
pub(crate) fn legend(view: View, rule: Rule, palette: Palette, shows_cells: bool) -> Vec<Meaning> {
    let (colours, meaning) = (palette.colours(), Meaning::new);
    let dead = meaning(if shows_cells { "dead" } else { "empty" }, &[colours.dead]);
    let still = meaning("still or blinking", &[colours.still]);
    let mut legend = match (view, rule.last_age()) {
        _ if view.shows_flood_times(rule) => vec![
            meaning("died early to late", &TIME),
            meaning("front", &[FRONT]),
            meaning("will die", &[DOOMED]),
            meaning("sealed off", &[SEALED]),
            meaning("dead at the start", &[ALWAYS_DEAD]),
            meaning("wall", &[WALL]),
        ],
        _ if rule.has_barriers() => vec![
            meaning("alive", &colours.life[1..2]),
            meaning("dead", &[colours.dead]),
            meaning("wall", &[colours.barrier]),
        ],
        (View::Age, last_age) => {
            let label = if shows_cells {
                "alive, from 256 generations old to newborn"
            } else {
                "changed long ago to just now"
            };
            let dying = (shows_cells && last_age > 0)
                .then(|| meaning("dying", &[blend(colours.dead, colours.glow[0], 0.55)]));
            [Some(meaning(label, &colours.glow)), dying, Some(dead)]
                .into_iter()
                .flatten()
                .collect()
        }
        (View::Trails, _) => vec![
            meaning("alive, old to new", &[colours.still, colours.glow[3]]),
            meaning(
                if shows_cells {
                    "died long ago to just now"
                } else {
                    "changed long ago to just now"
                },
                &colours.glow[..3],
            ),
            dead,
        ],
        (_, last_age @ 1..) => {
            let (first, middle, last) = (colours.heat[1], colours.heat[0], colours.life[0]);
            let dying = match last_age {
                1 => meaning("dying", &[first]),
                2 => meaning("dying, first to last state", &[first, last]),
                _ => meaning("dying, first to last state", &[first, middle, last]),
            };
            vec![meaning("alive", &colours.heat[2..]), dying, dead]
        }
        (View::Activity, _) if shows_cells => {
            let just_died = blend(colours.dead, colours.heat[0], 0.33);
            vec![
                meaning("just born", &colours.heat[2..]),
                meaning("just died", &[just_died]),
                still,
                dead,
            ]
        }
        (View::Activity, _) => vec![meaning("little to much change", &colours.heat), still, dead],
        _ if shows_cells => vec![meaning("alive", &colours.life[2..]), dead],
        _ => vec![meaning("sparse to crowded", &colours.life), dead],
    };
    if view == View::Pass {
        let ground = if rule.has_barriers() {
            DOOMED
        } else {
            colours.dead
        };
        legend.push(meaning("computed tile", &[blend(ground, ACTIVE_TILE, 0.3)]));
        legend.extend(
            rule.has_barriers()
                .then(|| meaning("killed by union-find", &[UNION_FIND])),
        );
    }
    legend
}
