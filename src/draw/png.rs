//! A canvas as PNG, painted by tiny-skia. The result looks as a browser shows the canvas's SVG.

use tiny_skia::{Color, FillRule, LineCap, LineJoin, PathBuilder, Pixmap, Stroke, Transform};

use super::canvas::{Canvas, Colour, Item, Paint};
use super::path::{Path, Point, Segment};
use super::{figures, font};
use crate::error::{Complaint, Error, Result};
use crate::run::Budget;

const MOST_PIXELS: f64 = 64e6;
const MOST_SHAPES: usize = 100_000;
/// Four bytes for the image, and four for the copy that the encoder makes.
const BYTES_PER_PIXEL: usize = 8;
/// A generous allowance for a shape's stroked outline and its edges in the rasteriser. One path may hold
/// nearly all the shapes, as the arrows of a checked position do.
const BYTES_PER_SHAPE: usize = 3000;
/// Pixels to a unit of the canvas, from the best for print down to the least that can be read.
const SCALES: [f64; 4] = [2.0, 1.5, 1.0, 0.5];

pub(super) fn write(canvas: &Canvas, budget: &Budget) -> Result<Vec<u8>> {
    let size = |scale: f64| [canvas.width, canvas.height].map(|side| (side.ceil() * scale).ceil().max(1.0));
    let pixels = |scale: f64| size(scale).iter().product::<f64>();
    let shapes = canvas.shape_count();
    let Some(scale) = SCALES.into_iter().find(|&scale| pixels(scale) <= MOST_PIXELS && shapes <= MOST_SHAPES)
    else {
        let mend =
            format!("the limits are {MOST_PIXELS} pixels and {MOST_SHAPES} shapes; draw less, or write SVG");
        return Err(Complaint::new("the picture is too large for PNG").mend(mend).past_limit());
    };
    let _lease = budget.lease(BYTES_PER_PIXEL * pixels(scale) as usize + BYTES_PER_SHAPE * shapes)?;
    let [width, height] = size(scale).map(|side| side as u32);
    let mut pixmap = Pixmap::new(width, height).ok_or_else(|| failed("a side is too long"))?;
    pixmap.fill(Color::WHITE);
    paint_items(&mut pixmap, &canvas.items, Transform::from_scale(scale as f32, scale as f32));
    pixmap.encode_png().map_err(|error| failed(&error.to_string()))
}

fn failed(reason: &str) -> Error {
    Complaint::new(format!("the picture cannot be made a PNG: {reason}")).mend("write SVG").past_limit()
}

/// `transform` takes the items' coordinates to pixels.
fn paint_items(pixmap: &mut Pixmap, items: &[Item], transform: Transform) {
    let nested = |[x, y]: Point, scale: f64| {
        transform.pre_translate(x as f32, y as f32).pre_scale(scale as f32, scale as f32)
    };
    for item in items {
        match item {
            Item::Shape(path, paint) => paint_shape(pixmap, path, paint, transform),
            Item::Text { text, at: [x, y], style } => {
                let scale = style.size / font::EM;
                let line = match style.runs_upward {
                    true => nested([*x, y - style.left_end(text, 0.0)], scale).pre_rotate(-90.0),
                    false => nested([style.left_end(text, *x), *y], scale),
                };
                let paint = Paint::stroke(style.colour, font::STROKE_WIDTH);
                for (symbol, offset) in font::offsets(text) {
                    paint_shape(
                        pixmap,
                        &font::strokes(symbol),
                        &paint,
                        line.pre_translate(offset as f32, 0.0),
                    );
                }
            }
            Item::Figure { piece, corner, side } => {
                for (path, paint) in figures::shapes(*piece) {
                    paint_shape(pixmap, &path, &paint, nested(*corner, side / figures::SIDE));
                }
            }
            Item::Group { items, corner, scale } => paint_items(pixmap, items, nested(*corner, *scale)),
        }
    }
}

fn paint_shape(pixmap: &mut Pixmap, path: &Path, paint: &Paint, transform: Transform) {
    let Some(path) = skia_path(path) else { return };
    if let Some(colour) = paint.fill {
        pixmap.fill_path(&path, &solid(colour), FillRule::EvenOdd, transform, None);
    }
    if let Some((colour, width)) = paint.stroke {
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
        let stroke = Stroke { width: width as f32, line_cap, line_join, ..Stroke::default() };
        pixmap.stroke_path(&path, &solid(colour), &stroke, transform, None);
    }
}

/// Returns `None` for a path with nothing to paint.
fn skia_path(path: &Path) -> Option<tiny_skia::Path> {
    let mut builder = PathBuilder::new();
    for segment in &path.0 {
        match *segment {
            Segment::Move([x, y]) => builder.move_to(x as f32, y as f32),
            Segment::Line([x, y]) => builder.line_to(x as f32, y as f32),
            Segment::Curve(points) => {
                let [[x1, y1], [x2, y2], [x, y]] = points.map(|[x, y]| [x as f32, y as f32]);
                builder.cubic_to(x1, y1, x2, y2, x, y);
            }
            Segment::Close => builder.close(),
        }
    }
    builder.finish()
}

/// An opaque colour, with anti-aliased edges.
fn solid(colour: Colour) -> tiny_skia::Paint<'static> {
    let [_, red, green, blue] = colour.0.to_be_bytes();
    let mut paint = tiny_skia::Paint::default();
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    paint
}
