//! A canvas as a LaTeX document of one page, or as a picture within another. It needs only TikZ. Text is set by
//! LaTeX.

use std::collections::BTreeMap;

use super::canvas::{Anchor, Canvas, Colour, Item, Paint};
use super::path::{Path, Point, Rounded, Segment};
use super::{accents, figures, font};
use crate::error::{Complaint, Result};

/// TeX's default memory runs out at about 7,300 figures, which cost the most.
const MOST_SHAPES: usize = 6000;
/// TeX's points to a unit of the canvas.
const SCALE: f64 = 0.6;
/// A longer picture is scaled down to this many points. TeX's lengths end at 16,383, and PDF's pages at
/// 14,400.
const LONGEST_SIDE: f64 = 8000.0;
const STYLE: &str = "x=1pt,y=-1pt,line cap=round,line join=round,even odd rule,inner sep=0pt,outer sep=0pt";

pub(super) fn write(canvas: &Canvas) -> Result<String> {
    if canvas.shape_count() > MOST_SHAPES {
        let mend = format!("the limit is {MOST_SHAPES} shapes and letters; draw less, or write SVG");
        return Err(Complaint::new("the picture is too large for LaTeX").mend(mend).past_limit());
    }
    let scale = SCALE.min(LONGEST_SIDE / canvas.width.max(canvas.height));
    let page = Frame { origin: [0.0; 2], scale };
    let mut writer = Writer { figures: Some(BTreeMap::new()), body: String::new() };
    writer.items(&canvas.items, page);
    let Writer { figures, body } = writer;
    let figures: String = figures.into_iter().flat_map(BTreeMap::into_values).collect();
    let corner = page.point([canvas.width, canvas.height]);
    Ok(format!(
        "\\documentclass{{article}}\n\\usepackage{{tikz}}\n\\newsavebox\\bezzelpage\n\\begin{{document}}\n\
         {figures}\\begin{{lrbox}}{{\\bezzelpage}}%\n\\begin{{tikzpicture}}[{STYLE},font=\\sffamily]\n\
         \\useasboundingbox (0,0) rectangle {corner};\n{body}\\end{{tikzpicture}}%\n\\end{{lrbox}}\n\
         \\pdfpagewidth=\\wd\\bezzelpage \\pdfpageheight=\\ht\\bezzelpage \\hoffset=-1in \\voffset=-1in\n\
         \\shipout\\box\\bezzelpage\n\\end{{document}}\n"
    ))
}

/// A small canvas as one `tikzpicture` that defines nothing, so that a document may hold any number of them.
pub(super) fn inline(canvas: &Canvas) -> String {
    let page = Frame { origin: [0.0; 2], scale: SCALE.min(LONGEST_SIDE / canvas.width.max(canvas.height)) };
    let mut writer = Writer { figures: None, body: String::new() };
    writer.items(&canvas.items, page);
    format!(
        "\\begin{{tikzpicture}}[{STYLE},font=\\sffamily\\fontsize{{10}}{{12}}\\selectfont]\n\
         \\useasboundingbox (0,0) rectangle {};\n{}\\end{{tikzpicture}}",
        page.point([canvas.width, canvas.height]),
        writer.body,
    )
}

/// The map from a group's coordinates to points on the page. We apply it ourselves, because a TikZ scope
/// would scale neither the widths of lines nor text.
#[derive(Clone, Copy)]
struct Frame {
    origin: Point,
    scale: f64,
}

impl Frame {
    fn within(self, [x, y]: Point, scale: f64) -> Self {
        let origin = [self.origin[0] + self.scale * x, self.origin[1] + self.scale * y];
        Self { origin, scale: self.scale * scale }
    }

    fn point(self, at: Point) -> String {
        let [x, y] = self.within(at, 1.0).origin.map(Rounded);
        format!("({x},{y})")
    }

    fn shape(self, path: &Path, paint: &Paint) -> String {
        let fill = paint.fill.map(|colour| format!("fill={}", rgb(colour)));
        let stroke = paint.stroke.map(|(colour, width)| {
            format!("draw={},line width={}pt", rgb(colour), Rounded(width * self.scale))
        });
        let segment = |segment: &Segment| match *segment {
            Segment::Move(at) => format!("\n  {}", self.point(at)),
            Segment::Line(at) => format!("--{}", self.point(at)),
            Segment::Curve(points) => {
                let [first, second, end] = points.map(|at| self.point(at));
                format!("..controls{first}and{second}..{end}")
            }
            Segment::Close => "--cycle".to_owned(),
        };
        let options: Vec<_> = fill.into_iter().chain(stroke).collect();
        format!("\\path[{}]{};\n", options.join(","), path.0.iter().map(segment).collect::<String>())
    }
}

struct Writer {
    /// The definition of a saved box for each figure so far, by the figure's name. Without these, each figure
    /// is drawn where it stands.
    figures: Option<BTreeMap<String, String>>,
    body: String,
}

impl Writer {
    fn items(&mut self, items: &[Item], frame: Frame) {
        for item in items {
            match item {
                Item::Shape(path, paint) => self.body += &frame.shape(path, paint),
                Item::Text { text, at, style } => {
                    let anchor = match style.anchor {
                        Anchor::Start => "base west",
                        Anchor::Middle => "base",
                        Anchor::End => "base east",
                    };
                    let turn = if style.runs_upward { ",rotate=90" } else { "" };
                    // The layout has room for the width in the stroke font, so wider text is shrunk.
                    let width = Rounded((style.width(text) * 10.0 / style.size).min(LONGEST_SIDE));
                    self.body += &format!(
                        "\\node[anchor={anchor}{turn},text={},scale={}] at {} {{\\sbox0{{{}}}\
                         \\ifdim\\wd0>{width}pt\\resizebox{{{width}pt}}{{\\height}}{{\\box0}}\\else\\box0\\fi}};\n",
                        rgb(style.colour),
                        Rounded(style.size * frame.scale / 10.0),
                        frame.point(*at),
                        escape(text),
                    );
                }
                Item::Figure { piece, corner, side } => {
                    let Some(saved) = &mut self.figures else {
                        let own = frame.within(*corner, side / figures::SIDE);
                        self.body.extend(
                            figures::shapes(*piece).iter().map(|(path, paint)| own.shape(path, paint)),
                        );
                        continue;
                    };
                    let name = format!("\\bezzel{}", piece.name());
                    saved.entry(piece.name()).or_insert_with(|| {
                        let own = Frame { origin: [0.0; 2], scale: 1.0 };
                        let shapes = figures::shapes(*piece);
                        let shapes: String =
                            shapes.iter().map(|(path, paint)| own.shape(path, paint)).collect();
                        format!(
                            "\\newsavebox{name}\n\\sbox{name}{{\\begin{{tikzpicture}}[{STYLE}]\n\
                             \\useasboundingbox (0,0) rectangle {};\n{shapes}\\end{{tikzpicture}}}}\n",
                            own.point([figures::SIDE; 2]),
                        )
                    });
                    self.body += &format!(
                        "\\node[anchor=north west,scale={}] at {} {{\\usebox{name}}};\n",
                        Rounded(side * frame.scale / figures::SIDE),
                        frame.point(*corner),
                    );
                }
                Item::Group { items, corner, scale } => self.items(items, frame.within(*corner, *scale)),
            }
        }
    }
}

fn rgb(colour: Colour) -> String {
    let [_, red, green, blue] = colour.0.to_be_bytes();
    format!("{{rgb,255:red,{red};green,{green};blue,{blue}}}")
}

/// Escapes text so that LaTeX prints it literally. A symbol that the default fonts lack becomes a question
/// mark.
pub(super) fn escape(text: &str) -> String {
    let escape = |symbol: char| match (symbol, font::script(symbol)) {
        (_, Some((digit, rise))) => {
            format!("${{}}{}{{\\mathsf{digit}}}$", if rise > 0.0 { '^' } else { '_' })
        }
        ('#' | '%' | '&', _) => format!("\\{symbol}"),
        ('\\' | '$' | '{' | '}' | '^' | '_' | '~' | '<' | '>' | '|' | '"' | '`' | '\'', _) => {
            format!("{{\\ttfamily\\symbol{{{}}}}}", u32::from(symbol))
        }
        ('-', _) => "-{}".to_owned(),
        ('×', _) => "$\\times$".to_owned(),
        ('−', _) => "$-$".to_owned(),
        ('·', _) => "$\\cdot$".to_owned(),
        ('…', _) => "\\dots{}".to_owned(),
        (' '..='~', _) => symbol.to_string(),
        ('ß', _) => "\\ss{}".to_owned(),
        ('ø', _) => "\\o{}".to_owned(),
        ('Ø', _) => "\\O{}".to_owned(),
        _ => accents::parted(symbol)
            .map_or("?".to_owned(), |(letter, accent)| format!("\\{}{{{letter}}}", accent.command)),
    };
    text.chars().map(escape).collect()
}
