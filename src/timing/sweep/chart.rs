//! Draws the results of a sweep, which times engines on boards of several sizes, as an SVG chart.
//! The chart plots each engine's speed against the board's area on logarithmic axes. The window
//! draws its own chart, with the labels and colours that are defined here.

use super::{Measurement, Scaling};
use crate::rule::Dynamics;
use crate::{Error, Result, Size, count};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// The size of the chart in pixels. It has the 16:9 shape of a slide.
const SIZE: (u32, u32) = (1120, 630);
const HEADING_HEIGHT: u32 = 112;
const MARGIN: i32 = 28;
/// The height in pixels of one engine's row in the legend.
const LEGEND_ROW: i32 = 32;
/// The width in pixels that the legend allows for each character of its longest name.
const LEGEND_CHARACTER: usize = 10;

/// The colours of the engines' lines. They follow Okabe and Ito's palette, whose colours
/// colour-blind viewers can tell apart.
pub(crate) const LINE_COLOURS: [[u8; 3]; 7] = [
    [0x00, 0x72, 0xb2],
    [0x56, 0xb4, 0xe9],
    [0xd5, 0x5e, 0x00],
    [0x00, 0x9e, 0x73],
    [0xcc, 0x79, 0xa7],
    [0xe6, 0x9f, 0x00],
    [0x80, 0x80, 0x80],
];
pub(crate) const SOFTWARE_CAUTION: &str =
    "This adapter is a software driver on the same CPU: its lines say nothing of real GPUs.";
const INK: RGBColor = RGBColor(0x20, 0x24, 0x2c);
const FAINT_INK: RGBColor = RGBColor(0x5c, 0x63, 0x70);
const GRID: RGBColor = RGBColor(0xe2, 0xe5, 0xea);
const CAUTION: RGBColor = RGBColor(0xb0, 0x3a, 0x00);

type Page<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = std::result::Result<(), DrawingAreaErrorKind<std::io::Error>>;

fn line_colours() -> impl Iterator<Item = RGBColor> {
    LINE_COLOURS
        .into_iter()
        .cycle()
        .map(|[red, green, blue]| RGBColor(red, green, blue))
}

/// Returns the style of text of this size and colour.
fn lettering(size: u32, colour: &RGBColor) -> TextStyle<'_> {
    ("sans-serif", size).into_font().color(colour)
}

/// Returns the label of a board's size on the horizontal axis, such as `64²` or `96×64`.
pub(crate) fn size_label(Size { width, height }: Size) -> String {
    if width == height {
        format!("{width}²")
    } else {
        format!("{width}×{height}")
    }
}

impl Scaling {
    pub fn title(&self) -> String {
        match self.rule.dynamics() {
            Dynamics::Stepping => format!("How each engine scales: a 50% soup under {}", self.rule),
            Dynamics::Flooding => format!(
                "How each engine scales: a flood under {}, to its fixed point",
                self.rule
            ),
        }
    }

    /// Returns the title of the vertical axis.
    pub fn rate_label(&self) -> &'static str {
        match self.rule.dynamics() {
            Dynamics::Stepping => "Cell updates a second (log scale)",
            Dynamics::Flooding => "Cells solved a second (log scale)",
        }
    }

    /// Describes the GPU and the CPU in one line.
    pub fn machine(&self) -> String {
        let gpu = self
            .adapter
            .as_ref()
            .map(|adapter| format!("GPU: {}  ·  ", adapter.name));
        format!(
            "{}CPU: {} threads, {}",
            gpu.unwrap_or_default(),
            self.threads,
            self.simd
        )
    }

    /// Returns whether the `gpu` engine ran on a software driver.
    pub fn is_on_software(&self) -> bool {
        self.adapter
            .as_ref()
            .is_some_and(|adapter| adapter.is_software)
    }

    /// Returns each engine's name once, in the order in which they were measured.
    pub fn engines(&self) -> Vec<&str> {
        let mut seen = std::collections::HashSet::new();
        self.measurements
            .iter()
            .map(|measurement| measurement.engine.as_str())
            .filter(|&engine| seen.insert(engine))
            .collect()
    }

    /// Returns the chart as the text of an SVG file.
    pub fn svg(&self) -> Result<String> {
        let mut text = String::new();
        let drawn = self.draw(&SVGBackend::with_string(&mut text, SIZE).into_drawing_area());
        drawn
            .map(|()| text)
            .map_err(|error| Error::machine(format!("cannot draw the chart: {error}")))
    }

    fn draw(&self, page: &Page<'_>) -> Drawn {
        let engines = self.engines();
        let longest = engines.iter().map(|engine| engine.len()).max().unwrap_or(0);
        let legend_width = (80 + LEGEND_CHARACTER * longest).min(SIZE.0 as usize / 2) as u32;
        page.fill(&WHITE)?;
        let (heading, body) = page.split_vertically(HEADING_HEIGHT);
        let (plot, legend) = body.split_horizontally(SIZE.0 - legend_width);
        self.draw_heading(&heading)?;
        self.draw_plot(&plot, &engines)?;
        for ((engine, colour), row) in engines.iter().zip(line_colours()).zip(1..) {
            let y = row * LEGEND_ROW;
            legend.draw(&PathElement::new([(0, y), (36, y)], colour.stroke_width(3)))?;
            legend.draw(&Circle::new((18, y), 5, colour.filled()))?;
            legend.draw_text(
                engine,
                &lettering(22, &INK).pos(Pos::new(HPos::Left, VPos::Center)),
                (46, y),
            )?;
        }
        page.present()
    }

    fn draw_heading(&self, area: &Page<'_>) -> Drawn {
        area.draw_text(&self.title(), &lettering(34, &INK), (MARGIN, 20))?;
        area.draw_text(&self.machine(), &lettering(20, &FAINT_INK), (MARGIN, 62))?;
        if self.is_on_software() {
            area.draw_text(SOFTWARE_CAUTION, &lettering(20, &CAUTION), (MARGIN, 86))?;
        }
        Ok(())
    }

    /// Draws the axes and a line for each engine. The horizontal axis has a tick at each board's
    /// area, and the vertical axis at each power of ten.
    fn draw_plot(&self, area: &Page<'_>, engines: &[&str]) -> Drawn {
        let point =
            |measurement: &Measurement| (measurement.size.area() as f64, measurement.rate());
        let mut areas: Vec<f64> = self
            .measurements
            .iter()
            .map(|measurement| point(measurement).0)
            .collect();
        areas.dedup();
        let across = areas[0] / 1.6..areas[areas.len() - 1] * 1.6;
        let powers = || {
            self.measurements
                .iter()
                .map(|measurement| measurement.rate().log10())
        };
        let lowest = powers().fold(f64::INFINITY, f64::min).floor() as i32;
        let highest = powers().fold(f64::NEG_INFINITY, f64::max).floor() as i32 + 1;
        let decades: Vec<f64> = (lowest..=highest).map(|power| 10f64.powi(power)).collect();
        let up = decades[0]..decades[decades.len() - 1];

        let mut chart = ChartBuilder::on(area)
            .margin(16)
            .margin_left(MARGIN)
            .x_label_area_size(64)
            .y_label_area_size(96)
            .build_cartesian_2d(
                across.log_scale().with_key_points(areas),
                up.log_scale().with_key_points(decades),
            )?;
        let name_of_area = |area: &f64| {
            let sized = self
                .measurements
                .iter()
                .find(|measurement| point(measurement).0 == *area);
            sized
                .map(|measurement| size_label(measurement.size))
                .unwrap_or_default()
        };
        chart
            .configure_mesh()
            .bold_line_style(GRID)
            .axis_style(FAINT_INK)
            .label_style(lettering(21, &FAINT_INK))
            .axis_desc_style(lettering(23, &INK))
            .x_desc("Cells on the board (log scale)")
            .y_desc(self.rate_label())
            .x_label_formatter(&name_of_area)
            .y_label_formatter(&|&rate| count::decade(rate.log10().round() as i32))
            .draw()?;
        for (engine, colour) in engines.iter().zip(line_colours()) {
            let points = || {
                self.measurements
                    .iter()
                    .filter(|measurement| measurement.engine == *engine)
                    .map(point)
            };
            chart.draw_series(LineSeries::new(points(), colour.stroke_width(3)))?;
            chart.draw_series(points().map(|point| Circle::new(point, 5, colour.filled())))?;
        }
        Ok(())
    }
}
