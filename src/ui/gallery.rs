//! Lists the example boards of the gallery, which `widgets/gallery.rs` shows as a grid of
//! thumbnails. `scripts/pictures` makes the thumbnails, and they are built into the program.

use crate::engine::EngineSpec;
use crate::playback::{GalleryPreset, PresetBoard, RaceSpec, Speed};
use crate::render::View;
use crate::{Fill, Recipe, Size};

/// An example board, with the view and the speed at which it opens.
pub(super) struct Item {
    pub title: &'static str,
    pub caption: &'static str,
    /// The thumbnail, as the bytes of a PNG file.
    pub picture: &'static [u8],
    board: Board,
    view: View,
    /// The speed in generations a second.
    speed: f64,
}

/// The way in which an example's board is made. A generated board is square, and gets a new seed
/// each time that it is opened.
enum Board {
    /// A random soup with this rule, side and density.
    Soup(&'static str, u32, f64),
    /// A board of barrier death with this fill and side.
    Flood(Fill, u32),
    /// A pattern, given as RLE.
    Pattern(&'static str),
    /// A Life soup with this side, on which two engines race.
    Race(u32),
}

const GUN: &str = "#N Gosper glider gun\n#O Bill Gosper, 1970\n\
    #C The first pattern known to grow for ever. It makes a glider every 30 generations.\n\
    24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";
const ACORN: &str = "#N Acorn\n#O Charles Corderman, 1971\n\
    #C Seven cells that take 5,206 generations to settle, into 633.\nbo$3bo$2o2b3o!";

macro_rules! picture {
    ($name:literal) => {
        include_bytes!(concat!("../../assets/gallery/", $name, ".png"))
    };
}

pub(super) static ITEMS: [Item; 16] = [
    Item {
        title: "A huge soup",
        caption: "268 million cells of Life",
        picture: picture!("soup"),
        board: Board::Soup("Life", 16384, 0.5),
        view: View::Activity,
        speed: 60.0,
    },
    Item {
        title: "From fire to ash",
        caption: "A soup's whole life, sped up",
        picture: picture!("ash"),
        board: Board::Soup("Life", 768, 0.5),
        view: View::Activity,
        speed: 250.0,
    },
    Item {
        title: "Glider gun",
        caption: "It grows for ever",
        picture: picture!("gun"),
        board: Board::Pattern(GUN),
        view: View::Density,
        speed: 30.0,
    },
    Item {
        title: "Acorn",
        caption: "5,206 generations from 7 cells",
        picture: picture!("acorn"),
        board: Board::Pattern(ACORN),
        view: View::Activity,
        speed: 120.0,
    },
    Item {
        title: "Day & Night",
        caption: "Continents rise out of noise",
        picture: picture!("day-and-night"),
        board: Board::Soup("Day & Night", 768, 0.5),
        view: View::Activity,
        speed: 60.0,
    },
    Item {
        title: "Maze",
        caption: "A rule that builds corridors",
        picture: picture!("maze-rule"),
        board: Board::Soup("Maze", 256, 0.03),
        view: View::Activity,
        speed: 15.0,
    },
    Item {
        title: "Hexagonal Life",
        caption: "Each cell has six neighbours",
        picture: picture!("hexagonal"),
        board: Board::Soup("Hexagonal Life", 96, 0.3),
        view: View::Activity,
        speed: 10.0,
    },
    Item {
        title: "Anneal",
        caption: "Oil and water drawing apart",
        picture: picture!("anneal"),
        board: Board::Soup("Anneal", 768, 0.5),
        view: View::Density,
        speed: 60.0,
    },
    Item {
        title: "Brian's Brain",
        caption: "Everything is a spaceship",
        picture: picture!("brians-brain"),
        board: Board::Soup("Brian's Brain", 360, 0.2),
        view: View::Density,
        speed: 30.0,
    },
    Item {
        title: "Star Wars",
        caption: "Fleets, forts and crossfire",
        picture: picture!("star-wars"),
        board: Board::Soup("Star Wars", 360, 0.2),
        view: View::Density,
        speed: 30.0,
    },
    Item {
        title: "Xtasy",
        caption: "Spirals in sixteen states",
        picture: picture!("xtasy"),
        board: Board::Soup("Xtasy", 360, 0.1),
        view: View::Density,
        speed: 30.0,
    },
    Item {
        title: "Bugs",
        caption: "Each cell counts 121",
        picture: picture!("bugs"),
        board: Board::Soup("Bugs", 768, 0.5),
        view: View::Density,
        speed: 30.0,
    },
    Item {
        title: "A flood",
        caption: "Death finds its way past walls",
        picture: picture!("flood"),
        board: Board::Flood(Fill::Random, 768),
        view: View::DeathTime,
        speed: 60.0,
    },
    Item {
        title: "A flooded maze",
        caption: "Every path, by its length",
        picture: picture!("maze"),
        board: Board::Flood(Fill::Maze, 151),
        view: View::DeathTime,
        speed: 250.0,
    },
    Item {
        title: "GPU passes",
        caption: "A few passes, hundreds of turns",
        picture: picture!("passes"),
        board: Board::Flood(Fill::Random, 1024),
        view: View::Pass,
        speed: 2.0,
    },
    Item {
        title: "A race",
        caption: "The GPU against the CPU",
        picture: picture!("race"),
        board: Board::Race(1024),
        view: View::Activity,
        speed: 60.0,
    },
];

impl Item {
    /// Returns what the worker thread needs to open this example. `race_engines` is used only if
    /// the example is a race.
    pub fn preset(&self, race_engines: [EngineSpec; 2]) -> GalleryPreset {
        let recipe = |rule: &str, side: u32| {
            Recipe::new(
                Size::square(side),
                rule.parse().expect("the gallery names rules"),
                Recipe::fresh_seed(),
            )
        };
        let board = match self.board {
            Board::Soup(rule, side, density) => PresetBoard::Generated(Recipe {
                density: Some(density),
                ..recipe(rule, side)
            }),
            Board::Flood(fill, side) => PresetBoard::Generated(Recipe {
                fill,
                ..recipe("barrier", side)
            }),
            Board::Pattern(text) => PresetBoard::Pattern(text),
            Board::Race(side) => PresetBoard::Generated(recipe("Life", side)),
        };
        let race = matches!(self.board, Board::Race(_)).then_some(RaceSpec::between(race_engines));
        GalleryPreset {
            title: self.title,
            board,
            view: self.view,
            speed: Speed(self.speed),
            race,
        }
    }
}
