//! Lays answers out as lines of text. Each says which m and n it is for.

use std::fmt::Display;
use std::time::Duration;

use bezzel::types::{self, Configuration};
use bezzel::{
    Answer, Chequering, Content, Forecast, Format, Interim, NextTerm, Optimum, Picture, Placement, Puzzle,
    Relabelling, Request, Result, RidersReport, Sizes, Verdict,
};
use indicatif::{BinaryBytes, HumanDuration};

use super::terminal;
use super::terms::{Terms, comment};

pub struct Text {
    request: Request,
    is_coloured: bool,
    /// Those of the problem at hand.
    sizes: Sizes,
    /// Set if the answers are the terms of a sequence.
    terms: Option<Terms>,
    has_printed: bool,
    /// A comment that waits for the first line of a b-file, so that a run with no values prints nothing.
    heading: Option<String>,
    /// Once a diagram of the problem at hand has been listed, the legend that must follow the last one.
    legend: Option<Option<String>>,
}

impl Text {
    pub fn new(request: &Request) -> Self {
        let (request, is_coloured) = (request.clone(), terminal::takes_colour());
        // An optimum that is followed by its diagrams is printed before them, as an interim answer.
        let format = request.term_format().ok().flatten().filter(|_| request.show.is_none());
        let (sizes, terms) = (Sizes::default(), format.map(Terms::new));
        Self { request, is_coloured, sizes, terms, has_printed: false, heading: None, legend: None }
    }

    /// The line that ends the last problem, if there is one.
    pub fn begin(&mut self, sizes: Sizes) -> Option<String> {
        self.sizes = sizes;
        self.legend.take().flatten()
    }

    /// What has waited for the end of the run.
    pub fn end(&mut self) -> Option<String> {
        self.legend.take().flatten().or(self.terms.take().and_then(Terms::end))
    }

    pub fn interim(&mut self, interim: &Interim) -> Vec<String> {
        match interim {
            Interim::Optimum(_) if self.terms.is_some() => Vec::new(),
            Interim::Optimum(optimum) => vec![self.optimum(optimum)],
            Interim::Example(placement, verdict) => {
                let parts =
                    [Some(placement.squares()).filter(|squares| !squares.is_empty()), self.attacks(verdict)];
                parts.into_iter().flatten().map(|part| format!("\n{part}")).collect()
            }
            Interim::CheckedUpTo(n) => {
                self.heading = Some(format!("# fitted, not proved: the values past n = {n} are conjectured"));
                Vec::new()
            }
        }
    }

    pub fn answer(&mut self, answer: &Answer) -> Result<Vec<String>> {
        if let Some(terms) = self.terms.as_mut().filter(|_| is_term(&answer.content)) {
            let line = terms.add(answer, self.request.term(answer));
            return Ok(self.heading.take().into_iter().chain(line).collect());
        }
        let (sizes, draws) = (answer.sizes(), self.request.output.is_some());
        // Several diagrams stand a line apart.
        let gap = if std::mem::replace(&mut self.has_printed, true) { "\n" } else { "" };
        let text = match &answer.content {
            Content::Count(answer) => line(sizes, answer),
            Content::Value(value) => line(sizes, &value.count),
            Content::Coefficient(coefficient) => line(sizes, &coefficient.count),
            Content::Spaces(spaces) => line(sizes, spaces),
            Content::Types(answer) if !self.request.details => line(sizes, &answer.types),
            Content::Types(answer) => titled(sizes, answer),
            Content::BySquare(counts) => titled(sizes, counts),
            Content::Rooks(theory) => titled(sizes, theory),
            Content::Puzzle(puzzle) => titled(sizes, &self.puzzle(puzzle)),
            Content::Symmetry(table) => titled(sizes, table),
            Content::Angles(angles) => titled(sizes, angles),
            Content::Table(table) => self.formula(sizes, |format| table.write(format))?,
            Content::ArmyTypes(answer) if !self.request.details => line(sizes, &answer.types),
            Content::ArmyTypes(answer) => titled(sizes, answer),
            Content::ProblemSpaces(spaces) => titled(sizes, spaces),
            Content::ProblemTable(table) => self.formula(sizes, |format| table.write(format))?,
            Content::Terms(terms) => titled(sizes, terms),
            Content::Export(file) => file.to_string(),
            Content::Formula(formula) => self.formula(sizes, |format| formula.write(format))?,
            Content::Recurrence(own) => self.formula(sizes, |format| own.write(format))?,
            Content::PolynomialFormula(formula) => self.formula(sizes, |format| formula.write(format))?,
            Content::Polynomial(polynomial, variables) => {
                let format = self.request.algebra_format()?;
                labelled(polynomial.write(variables, format)?, format, sizes)
            }
            Content::Verdict(verdict) => match (!draws).then(|| self.attacks(verdict)).flatten() {
                Some(diagram) => titled(sizes, &format_args!("{verdict}\n\n{diagram}")),
                None => titled(sizes, verdict),
            },
            Content::Explanation(explanation, variables)
                if self.request.algebra_format()? == Format::Latex =>
            {
                let title = sizes.caption().map(|caption| format!("{gap}% {caption}\n")).unwrap_or_default();
                title + &explanation.latex(variables)?
            }
            Content::Explanation(explanation, variables) => {
                let polynomial = line(sizes, &explanation.last_line(variables)?);
                let title = sizes.caption().map(|caption| format!("{gap}{caption}\n")).unwrap_or_default();
                if draws {
                    polynomial
                } else {
                    format!("{title}{}\n\n{polynomial}", explanation.write(variables, self.is_coloured)?)
                }
            }
            // The optimum and its diagrams have been printed as interim answers.
            Content::Optimum(report) => {
                let counts = report.counts.iter().filter(|_| report.optimum.value.is_some());
                return Ok(counts.map(|counts| format!("\n{counts}")).collect());
            }
            Content::Placement(placement) => self.placement(placement, sizes, gap)?,
            Content::Riders(report) if self.request.list => {
                listed_riders(report, sizes.n, self.request.details)
            }
            Content::Riders(report) => riders(report),
            Content::Board(start) => return Ok(self.board(start, sizes)),
            // The whole catalogue is one table instead.
            Content::Piece(_) if self.request.pieces.is_empty() => return Ok(Vec::new()),
            Content::Piece(_) => gap.to_owned() + &String::from_utf8_lossy(&answer.views()[0].make("text")?),
            Content::Estimate(forecast) => estimate(forecast),
        };
        Ok(self.heading.take().into_iter().chain([text]).collect())
    }

    /// A formula for one m has a title, or in a script a comment.
    fn formula(&self, sizes: Sizes, write: impl Fn(Format) -> String) -> Result<String> {
        Ok(match self.request.algebra_format()? {
            format @ (Format::Text | Format::Table | Format::Oeis) => titled(sizes, &write(format)),
            format => labelled(write(format), format, sizes),
        })
    }

    fn diagram(&self, placement: &Placement) -> String {
        if self.is_coloured { placement.coloured_diagram() } else { placement.diagram() }
    }

    fn attacks(&self, verdict: &Verdict) -> Option<String> {
        if self.is_coloured { verdict.coloured_diagram() } else { verdict.diagram() }
    }

    /// In a b-file, an optimum that is not proved is a comment.
    fn optimum(&self, optimum: &Optimum) -> String {
        match optimum.value {
            _ if self.sizes.is_empty() => optimum.to_string(),
            Some(value) if optimum.proved => line(self.sizes, &value),
            _ => comment(None, self.sizes, optimum),
        }
    }

    fn board(&self, start: &Placement, sizes: Sizes) -> Vec<String> {
        let title = sizes.caption().map(|caption| caption + ": ").unwrap_or_default();
        let mut lines = vec![format!("{title}{}", start.problem())];
        match Picture::admits(start.problem(), 1) {
            _ if self.request.output.is_some() => {}
            Ok(()) => lines.extend([self.diagram(start)].into_iter().chain(start.legend())),
            Err(_) => terminal::remark("the board is too large to draw"),
        }
        lines
    }

    /// The puzzle, and apart from it the solution. Their diagrams are left out if they go to a file, or are too large.
    fn puzzle(&self, puzzle: &Puzzle) -> String {
        let is_drawn = self.request.output.is_none() && Picture::admits(puzzle.given.problem(), 1).is_ok();
        let diagram = |placement| is_drawn.then(|| self.diagram(placement));
        let mut parts = vec![Some(puzzle.to_string()), diagram(&puzzle.given)];
        if !self.request.worksheet {
            parts.extend([
                Some(format!("solution: {}", puzzle.solution.squares())),
                diagram(&puzzle.solution),
            ]);
        }
        parts.push(puzzle.given.legend().filter(|_| is_drawn));
        parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
    }

    fn placement(&mut self, placement: &Placement, sizes: Sizes, gap: &str) -> Result<String> {
        let chequering = placement.chequering().map(Chequering::name);
        let text = match self.request.placement_format()? {
            "fen" => placement.fen()?,
            "squares" => placement.squares(),
            "permutation" => placement.permutation()?,
            "ranks" => placement.ranks()?,
            _ => {
                self.legend.get_or_insert_with(|| placement.legend());
                let symmetry = placement.symmetry().map(|kind| format!("symmetry: {kind}"));
                let parts = [sizes.caption(), symmetry, chequering.map(String::from)];
                let caption = parts.into_iter().flatten().reduce(|line, part| format!("{line}, {part}"));
                let caption = caption.map(|line| line + "\n").unwrap_or_default();
                return Ok(format!("{gap}{caption}{}", self.diagram(placement)));
            }
        };
        let mut line = prefix(sizes, '\t') + &text;
        for mark in [placement.symmetry(), chequering].into_iter().flatten() {
            line.extend(["\t", mark]);
        }
        if self.request.placement_format()? == "squares" {
            line.extend(placement.names().map(|names| format!("\t{names}")));
        }
        Ok(line)
    }
}

fn is_term(content: &Content) -> bool {
    matches!(content, Content::Count(_) | Content::Value(_) | Content::Coefficient(_) | Content::Optimum(_))
}

/// The value of each size, with a separator after it.
fn prefix(Sizes { m, n }: Sizes, separator: char) -> String {
    m.into_iter().chain(n).map(|size| format!("{size}{separator}")).collect()
}

pub fn line(sizes: Sizes, value: &dyn Display) -> String {
    format!("{}{value}", prefix(sizes, ' '))
}

/// An answer of several lines, which gets its sizes as a title.
fn titled(sizes: Sizes, answer: &dyn Display) -> String {
    sizes.caption().map_or_else(|| answer.to_string(), |caption| format!("{caption}\n{answer}\n"))
}

/// Says which sizes a polynomial or a formula is for, in a way that leaves it fit to paste.
fn labelled(text: String, format: Format, sizes: Sizes) -> String {
    match format {
        _ if sizes.is_empty() => text,
        Format::Table => format!("{sizes}\n{text}"),
        Format::Latex => format!("{text} % {sizes}"),
        Format::Sage => format!("{text}  # {sizes}"),
        Format::Mathematica => format!("{text} (* {sizes} *)"),
        Format::Pari => format!("{text} \\\\ {sizes}"),
        Format::Oeis => text,
        _ => line(sizes, &text),
    }
}

fn entry(drawn: &Configuration) -> String {
    format!("{}\t{drawn}", drawn.recording())
}

fn problem_spaces(report: &RidersReport) -> impl Iterator<Item = String> {
    report.problem_spaces.iter().flatten().map(|drawn| format!("  {}", entry(drawn)))
}

/// With `numbers`, the problem spaces and the extra spaces are counted instead.
fn listed_riders(report: &RidersReport, n: Option<u64>, numbers: bool) -> String {
    let n = n.map(|n| format!("{n}\t")).unwrap_or_default();
    let entries = report.drawn.iter().map(|drawn| format!("{n}{}", entry(drawn)));
    if let (true, Some(problems), Some(extra)) = (numbers, &report.problem_spaces, &report.extra_spaces) {
        return entries.map(|entry| format!("{entry}\t{}\t{extra}", problems.len())).collect();
    }
    entries.chain(problem_spaces(report)).collect::<Vec<_>>().join("\n")
}

fn riders(report: &RidersReport) -> String {
    let Some(drawn) = &report.drawn else { return "no positions have this recording".into() };
    let mut lines = vec![format!("positions  {drawn}"), format!("recording  {}", drawn.recording())];
    lines.extend(report.canonical.iter().map(|canonical| format!("canonical  {canonical}")));
    if let Some(relabellings) = &report.relabellings {
        lines.push(format!("\nrelabellings: {}", relabellings.len()));
        lines.extend(relabellings.iter().map(|Relabelling { order, recording, .. }| {
            let order: Vec<_> = order.iter().map(|rider| format!("P{rider}")).collect();
            format!("  {}  {recording}", order.join(" "))
        }));
    }
    if let Some(extensions) = &report.extensions {
        let generic = types::spaces(&report.piece, drawn.positions().len());
        lines.push(format!("\nspaces: {}, of at most {generic}", extensions.len()));
        lines.extend(extensions.iter().map(|extension| format!("  {extension}")));
    }
    lines.extend(report.problem_spaces.iter().map(|found| format!("\nproblem spaces: {}", found.len())));
    lines.extend(problem_spaces(report));
    lines.extend(report.extra_spaces.iter().map(|extra| format!("\nextra spaces: {extra}")));
    lines.join("\n")
}

fn estimate(forecast: &Forecast) -> String {
    const MILLENNIUM: f64 = 3.2e10;
    const BY_GROWTH: &str = "from the growth of the earlier terms";
    let figures = |seconds: f64, bytes: u64, at_least: bool| {
        let about = if at_least { "at least" } else { "about" };
        let time = match seconds {
            ..0.1 if !at_least => "under 0.1 seconds".into(),
            ..100.0 => format!("{about} {seconds:.1} seconds"),
            ..MILLENNIUM => format!("{about} {}", HumanDuration(Duration::from_secs_f64(seconds))),
            _ => "more than a thousand years".into(),
        };
        format!("time    {time}\nmemory  {about} {}", BinaryBytes(bytes))
    };
    let &Forecast { seconds, bytes, units, sampled, at_least, extrapolated, next, .. } = forecast;
    let further = if extrapolated { format!(", and {BY_GROWTH}") } else { String::new() };
    let all = figures(seconds, bytes, at_least);
    let all = format!("{all}\nan estimate for this machine, from {sampled} of {units} units{further}");
    let Some(NextTerm { m, n, seconds, bytes, at_least, extrapolated, .. }) = next else { return all };
    let basis = if extrapolated { format!(", {BY_GROWTH}") } else { String::new() };
    format!("{all}\n\nthe next term{}{basis}:\n{}", Sizes { m, n }.at(), figures(seconds, bytes, at_least))
}
