//! The forms of an answer beside its JSON: text, formats for other programs, and pictures.

use super::commands::{compose, pieces, poly};
use super::json::to_json;
use super::{Answer, Content, OptimumReport};
use crate::algebra::Polynomial;
use crate::draw::Picture;
use crate::error::{Complaint, Result};
use crate::question::Placement;
use crate::question::types::Configuration;
use crate::read::Variables;
use crate::run::Budget;
use crate::write::Format;

type Maker<'a, T> = Box<dyn Fn() -> Result<T> + 'a>;

/// The forms of one thing in an [`Answer`]. Each is made only when it is asked for.
#[derive(Default)]
pub struct Views<'a> {
    texts: Vec<(&'static str, Maker<'a, String>)>,
    picture: Option<Maker<'a, Picture>>,
}

impl Answer {
    /// The views of each thing in the answer. An optimum has its text and then its placements, an
    /// explanation has itself and then its polynomial, a number of types has itself and then its
    /// characteristic polynomial, and riders have each of their configurations. Counts by square have themselves and
    /// then their board. A puzzle has itself, its given pieces, its solution and its clues. Any other answer is one thing.
    pub fn views(&self) -> Vec<Views<'_>> {
        match &self.content {
            Content::Count(_)
            | Content::Coefficient(_)
            | Content::Value(_)
            | Content::Spaces(_)
            | Content::Estimate(_) => Vec::new(),
            Content::Polynomial(polynomial, variables) => vec![Views::polynomial(polynomial, variables)],
            Content::Placement(placement) | Content::Board(placement) => {
                vec![Views::placement(placement, false)]
            }
            Content::Optimum(report) => {
                let text = Views::default().with("text", || Ok(optimum_text(report)));
                let placements =
                    optimum_placements(report).map(|placement| Views::placement(placement, true));
                [text].into_iter().chain(placements).collect()
            }
            Content::Verdict(verdict) => {
                let text =
                    || verdict.diagram().iter().fold(verdict.to_string(), |text, rows| text + "\n\n" + rows);
                let picture = || Picture::verdicts(std::slice::from_ref(verdict), true);
                vec![Views::default().with("text", move || Ok(text())).drawn(picture)]
            }
            Content::BySquare(counts) => vec![
                Views::text(counts).drawn(|| Picture::heat_maps(&[(self.sizes(), counts)])),
                Views::default()
                    .with("chart", || to_json(&counts.problem().start().chart(&Budget::default())?)),
            ],
            Content::Puzzle(puzzle) => vec![
                Views::text(puzzle).drawn(|| Picture::sheet(compose::diagrams(puzzle, self.sizes()))),
                Views::placement(&puzzle.given, false),
                Views::placement(&puzzle.solution, false),
                Views::placement(&puzzle.clues, false),
            ],
            Content::Rooks(theory) => vec![Views::text(theory)],
            Content::Explanation(explanation, variables) => vec![
                Views::default()
                    .with("text", || explanation.write(variables, false))
                    .with("latex", || explanation.latex(variables))
                    .drawn(|| explanation.picture(variables)),
                Views::polynomial(&explanation.polynomial, variables),
            ],
            Content::Formula(formula) => vec![Views::formats(|format| Ok(formula.write(format)))],
            Content::Recurrence(own) => vec![Views::formats(|format| Ok(own.write(format)))],
            Content::PolynomialFormula(formula) => vec![Views::formats(|format| Ok(formula.write(format)))],
            Content::Riders(report) => {
                let own = report.drawn.iter().map(|drawn| Views::riders(drawn).drawn(|| report.picture()));
                let problems = report.problem_spaces.iter().flatten().map(|drawn| {
                    Views::riders(drawn).drawn(|| Picture::problem_spaces(std::slice::from_ref(drawn)))
                });
                own.chain(problems).collect()
            }
            Content::Piece(piece) => vec![Views::default().with("text", || Ok(pieces::text(piece)))],
            Content::Symmetry(table) => vec![Views::text(table)],
            Content::Terms(terms) => vec![Views::text(terms)],
            Content::Types(types) => {
                vec![Views::text(types), Views::formats(|format| Ok(types.write_characteristic(format)))]
            }
            Content::Angles(angles) => vec![Views::text(angles)],
            Content::Table(table) => {
                vec![Views::text(table).with("latex", || Ok(table.write(Format::Latex)))]
            }
            Content::ArmyTypes(types) => {
                vec![Views::text(types), Views::formats(|format| Ok(types.write_characteristic(format)))]
            }
            Content::ProblemSpaces(spaces) => vec![Views::text(spaces)],
            Content::ProblemTable(table) => {
                vec![Views::text(table).with("latex", || Ok(table.write(Format::Latex)))]
            }
            Content::Export(file) => vec![Views::text(file)],
        }
    }

    /// One entry of [`Self::views`]. An optimum may show thousands of placements, and this does not
    /// prepare the views of the others.
    pub fn nth_views(&self, index: usize) -> Option<Views<'_>> {
        match (&self.content, index.checked_sub(1)) {
            (Content::Optimum(report), Some(place)) => {
                optimum_placements(report).nth(place).map(|placement| Views::placement(placement, true))
            }
            _ => self.views().into_iter().nth(index),
        }
    }
}

fn optimum_placements(report: &OptimumReport) -> impl Iterator<Item = &Placement> {
    report.optimum.example.iter().chain(report.shown.as_deref().unwrap_or_default())
}

fn optimum_text(OptimumReport { optimum, counts, .. }: &OptimumReport) -> String {
    match counts.as_ref().filter(|_| optimum.value.is_some()) {
        Some(counts) => format!("{optimum}\n{counts}"),
        None => optimum.to_string(),
    }
}

impl<'a> Views<'a> {
    /// The values of `format` for a list. Each is also a view, where the first is called `text`.
    pub const PLACEMENT_FORMATS: [&'static str; 5] = ["diagram", "fen", "squares", "permutation", "ranks"];

    /// The formats of a picture, which are also the extensions of its file.
    pub const PICTURE_FORMATS: &'static [&'static str] = &[
        "svg",
        #[cfg(feature = "png")]
        "png",
        "tex",
    ];

    /// Every form that is text, of any answer.
    pub(super) fn text_names() -> Vec<&'static str> {
        let formats = Format::ALL.iter().map(|format| format.name());
        formats.chain(Self::PLACEMENT_FORMATS[1..].iter().copied()).chain(["chart", "svg", "tex"]).collect()
    }

    /// The names of the forms that this thing has.
    pub fn names(&self) -> Vec<&'static str> {
        let pictures = self.picture.iter().flat_map(|_| Self::PICTURE_FORMATS);
        self.texts.iter().map(|(name, _)| name).chain(pictures).copied().collect()
    }

    /// The form with this name. All but `png` are UTF-8 text, and `chart` is JSON.
    ///
    /// # Errors
    /// The thing has no such form, or is past the limits of that form.
    pub fn make(&self, name: &str) -> Result<Vec<u8>> {
        match (self.texts.iter().find(|(own, _)| *own == name), &self.picture) {
            (Some((_, write)), _) => write().map(String::into_bytes),
            (None, Some(draw)) if Self::PICTURE_FORMATS.contains(&name) => {
                Self::encode(&draw()?, name, &Budget::default())
            }
            _ => Err(Complaint::new(format!("`{name}` is not a format of this answer"))
                .mend(format!("use one of {}", self.names().join(", ")))
                .into()),
        }
    }

    /// A picture in one of [`Self::PICTURE_FORMATS`].
    #[cfg_attr(not(feature = "png"), expect(unused_variables))]
    pub(crate) fn encode(picture: &Picture, format: &str, budget: &Budget) -> Result<Vec<u8>> {
        match format {
            #[cfg(feature = "png")]
            "png" => picture.png_within(budget),
            "tex" => picture.latex().map(String::into_bytes),
            _ => Ok(picture.svg().into_bytes()),
        }
    }

    fn with(mut self, name: &'static str, write: impl Fn() -> Result<String> + 'a) -> Self {
        self.texts.push((name, Box::new(write)));
        self
    }

    fn drawn(self, draw: impl Fn() -> Result<Picture> + 'a) -> Self {
        Self { picture: Some(Box::new(draw)), ..self }
    }

    fn text(thing: &'a dyn std::fmt::Display) -> Self {
        Self::default().with("text", || Ok(thing.to_string()))
    }

    fn riders(drawn: &'a Configuration) -> Self {
        Self::default().with("text", move || Ok(format!("{}\t{drawn}", drawn.recording())))
    }

    fn formats(write: impl Fn(Format) -> Result<String> + Copy + 'a) -> Self {
        Format::ALL
            .iter()
            .fold(Self::default(), |views, &format| views.with(format.name(), move || write(format)))
    }

    fn polynomial(polynomial: &'a Polynomial, variables: &'a Variables) -> Self {
        Self::formats(|format| polynomial.write(variables, format))
            .drawn(|| Picture::plot("", "pieces", &[(String::new(), poly::points(polynomial))]))
    }

    /// If `shows_attacks`, its diagram and its picture mark the attacked and the unguarded squares.
    fn placement(placement: &'a Placement, shows_attacks: bool) -> Self {
        let diagram = move || {
            Picture::admits(placement.problem(), 1)?;
            let marked = if shows_attacks { placement.check(&Budget::default())?.diagram() } else { None };
            let plain = || [placement.diagram()].into_iter().chain(placement.legend()).collect::<Vec<_>>();
            Ok(marked.unwrap_or_else(|| plain().join("\n")))
        };
        let picture = move || {
            if shows_attacks {
                Picture::verdicts(&[placement.check(&Budget::default())?], false)
            } else {
                Picture::sheet([placement.clone()])
            }
        };
        Self::default()
            .with("text", diagram)
            .with("squares", || Ok(placement.squares()))
            .with("chart", || to_json(&placement.chart(&Budget::default())?))
            .with("fen", || placement.fen())
            .with("permutation", || placement.permutation())
            .with("ranks", || placement.ranks())
            .drawn(picture)
    }
}
