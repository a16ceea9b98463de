//! A sweep's chart in the window: the plotting crate draws it with egui's painter.

use super::WARNING;
use crate::timing::sweep::{CHART_SIZE, Scaling};
use crate::ui::action::{Action, Purpose};
use crate::ui::model::Model;
use egui::epaint::TextShape;
use egui::{Color32, FontId, Painter, Pos2, Rect, Stroke, Ui, Vec2, vec2};
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind, FontTransform,
};
use std::convert::Infallible;

/// What the dialog leaves of the window for its frame and buttons.
const SURROUND: Vec2 = vec2(80.0, 130.0);
/// The plotting crate gives the height of a line, and egui wants that of its letters.
const LINE_HEIGHT: f32 = 1.24;

pub(super) fn show(ui: &mut Ui, model: &mut Model, scaling: &Scaling) {
    let page = vec2(CHART_SIZE.0 as f32, CHART_SIZE.1 as f32);
    let scale = ((ui.ctx().content_rect().size() - SURROUND) / page).min_elem().clamp(0.3, 1.0);
    let (response, painter) = ui.allocate_painter(page * scale, egui::Sense::hover());
    ui.set_max_width(response.rect.width());
    let failure = scaling.draw(Canvas { painter: &painter, corner: response.rect.min, scale }).err();
    for notice in scaling.left_out.iter().cloned().chain(failure.map(|error| error.to_string())) {
        ui.colored_label(WARNING, notice);
    }
    ui.horizontal(|ui| {
        let hint = "As .svg for the chart, or as .csv for its figures";
        model.button(ui, "Save the chart", Action::Browse(Purpose::Chart)).on_hover_text(hint);
        model.button(ui, "Close", Action::Escape);
    });
}

struct Canvas<'a> {
    painter: &'a Painter,
    corner: Pos2,
    /// Points for each of the chart's pixels.
    scale: f32,
}

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

fn colour(BackendColor { alpha, rgb: (red, green, blue) }: BackendColor) -> Color32 {
    Color32::from_rgb(red, green, blue).gamma_multiply(alpha as f32)
}

impl Canvas<'_> {
    fn point(&self, (x, y): BackendCoord) -> Pos2 {
        self.corner + vec2(x as f32, y as f32) * self.scale
    }

    fn stroke(&self, style: &impl BackendStyle) -> Stroke {
        Stroke::new(style.stroke_width() as f32 * self.scale, colour(style.color()))
    }

    /// The inside and the outline of a shape.
    fn paints(&self, style: &impl BackendStyle, is_filled: bool) -> (Color32, Stroke) {
        if is_filled { (colour(style.color()), Stroke::NONE) } else { (Color32::TRANSPARENT, self.stroke(style)) }
    }
}

impl DrawingBackend for Canvas<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        CHART_SIZE
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, point: BackendCoord, fill: BackendColor) -> Drawn {
        self.painter.rect_filled(Rect::from_min_size(self.point(point), Vec2::splat(self.scale)), 0.0, colour(fill));
        Ok(())
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Drawn {
        self.painter.line(path.into_iter().map(|point| self.point(point)).collect(), self.stroke(style));
        Ok(())
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
        is_filled: bool,
    ) -> Drawn {
        let (fill, stroke) = self.paints(style, is_filled);
        self.painter.rect(
            Rect::from_two_pos(self.point(from), self.point(to)),
            0.0,
            fill,
            stroke,
            egui::StrokeKind::Middle,
        );
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(&mut self, centre: BackendCoord, radius: u32, style: &S, is_filled: bool) -> Drawn {
        let (fill, stroke) = self.paints(style, is_filled);
        self.painter.circle(self.point(centre), radius as f32 * self.scale, fill, stroke);
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, anchor: BackendCoord) -> Drawn {
        let (font, ink) = (FontId::proportional(style.size() as f32 / LINE_HEIGHT * self.scale), colour(style.color()));
        let galley = self.painter.layout_no_wrap(text.into(), font, ink);
        let across = match style.anchor().h_pos {
            HPos::Left => 0.0,
            HPos::Center => 0.5,
            HPos::Right => 1.0,
        };
        let down = match style.anchor().v_pos {
            VPos::Top => 0.0,
            VPos::Center => 0.5,
            VPos::Bottom => 1.0,
        };
        let quarter_turns = match style.transform() {
            FontTransform::None => 0.0,
            FontTransform::Rotate90 => 1.0,
            FontTransform::Rotate180 => 2.0,
            FontTransform::Rotate270 => 3.0,
        };
        let angle = quarter_turns * std::f32::consts::FRAC_PI_2;
        let corner = self.point(anchor) - egui::emath::Rot2::from_angle(angle) * (galley.size() * vec2(across, down));
        self.painter.add(TextShape::new(corner, galley, ink).with_angle(angle));
        Ok(())
    }
}
