//! A canvas as SVG. Each figure and glyph is defined once and then referred to. Text is drawn as strokes, and
//! carries its words in an `aria-label` for screen readers.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use super::canvas::{Canvas, Colour, Item, Paint, TextStyle};
use super::path::{Path, Point, Rounded, Segment};
use super::{figures, font};

pub(super) fn write(canvas: &Canvas) -> String {
    let mut writer = Writer::default();
    writer.items(&canvas.items);
    let (width, height) = (canvas.width.ceil(), canvas.height.ceil());
    let definitions: String = writer.definitions.into_values().collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         fill=\"none\" fill-rule=\"evenodd\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
         <defs>\n{definitions}</defs>\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#ffffff\"/>\n{}</svg>\n",
        writer.body
    )
}

#[derive(Default)]
struct Writer {
    /// The definitions of the figures and glyphs so far, by their ids.
    definitions: BTreeMap<String, String>,
    body: String,
}

impl Writer {
    fn items(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Shape(path, paint) => self.body += &shape(path, paint),
                Item::Text { text, at, style } => self.text(text, *at, style),
                Item::Figure { piece, corner, side } => {
                    let id = piece.name();
                    self.definitions.entry(id.clone()).or_insert_with(|| {
                        let shapes = figures::shapes(*piece);
                        let shapes: String = shapes.iter().map(|(path, paint)| shape(path, paint)).collect();
                        format!("<g id=\"{id}\">\n{shapes}</g>\n")
                    });
                    let place = transform(*corner, side / figures::SIDE);
                    self.body += &format!("<use xlink:href=\"#{id}\" {place}/>\n");
                }
                Item::Group { items, corner, scale } => {
                    self.body += &format!("<g {}>\n", transform(*corner, *scale));
                    self.items(items);
                    self.body += "</g>\n";
                }
            }
        }
    }

    fn text(&mut self, text: &str, [x, y]: Point, style: &TextStyle) {
        if style.runs_upward {
            self.body += &format!("<g transform=\"rotate(-90 {} {})\">\n", Rounded(x), Rounded(y));
            self.text(text, [x, y], &TextStyle { runs_upward: false, ..*style });
            self.body += "</g>\n";
            return;
        }
        self.body += &format!(
            "<g aria-label=\"{}\" {} stroke=\"{}\" stroke-width=\"{}\">",
            escape(text),
            transform([style.left_end(text, x), y], style.size / font::EM),
            Hex(style.colour),
            font::STROKE_WIDTH,
        );
        for (symbol, offset) in font::offsets(text) {
            let id = format!("u{:x}", u32::from(symbol));
            self.body += &format!("<use xlink:href=\"#{id}\" x=\"{}\"/>", Rounded(offset));
            self.definitions.entry(id).or_insert_with_key(|id| {
                format!("<path id=\"{id}\" d=\"{}\"/>\n", Data(&font::strokes(symbol)))
            });
        }
        self.body += "</g>\n";
    }
}

fn transform([x, y]: Point, scale: f64) -> String {
    let scale = if scale == 1.0 { String::new() } else { format!(" scale({})", Rounded(scale)) };
    format!("transform=\"translate({} {}){scale}\"", Rounded(x), Rounded(y))
}

fn shape(path: &Path, paint: &Paint) -> String {
    let fill = paint.fill.map(|colour| format!(" fill=\"{}\"", Hex(colour)));
    let stroke = paint
        .stroke
        .map(|(colour, width)| format!(" stroke=\"{}\" stroke-width=\"{}\"", Hex(colour), Rounded(width)));
    format!("<path d=\"{}\"{}{}/>\n", Data(path), fill.unwrap_or_default(), stroke.unwrap_or_default())
}

/// Escapes text for an attribute. A character that XML cannot hold becomes the replacement character.
fn escape(text: &str) -> String {
    let escape = |symbol| match symbol {
        '<' | '>' | '&' | '"' | '\'' => format!("&#{};", u32::from(symbol)),
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.to_string(),
        _ => symbol.to_string(),
    };
    text.chars().map(escape).collect()
}

struct Hex(Colour);

impl Display for Hex {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0.0)
    }
}

struct Data<'a>(&'a Path);

impl Display for Data<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for segment in &self.0.0 {
            let (command, points) = match segment {
                Segment::Move(at) => ("M", std::slice::from_ref(at)),
                Segment::Line(at) => ("L", std::slice::from_ref(at)),
                Segment::Curve(points) => ("C", &points[..]),
                Segment::Close => ("Z", &[][..]),
            };
            f.write_str(command)?;
            for (index, &[x, y]) in points.iter().enumerate() {
                write!(f, "{}{} {}", if index == 0 { "" } else { " " }, Rounded(x), Rounded(y))?;
            }
        }
        Ok(())
    }
}
