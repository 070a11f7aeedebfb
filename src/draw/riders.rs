//! Riders in the plane with their lines. The regions of the first rider are tinted and numbered, or else some
//! of the spaces between the lines are shaded.

use std::collections::BTreeSet;
use std::f64::consts::{PI, TAU};

use super::canvas::{Anchor, Canvas, Colour, Paint, TextStyle};
use super::path::{Path, Point};
use super::picture::Picture;
use super::sheet::{MOST_BOARDS, grid, message_sheet};
use crate::algebra::CompactSort;
use crate::error::{Complaint, Result, field, phrase};
use crate::problem::Vector;
use crate::riders::{Configuration, Recording};

/// The colours of the riders and their lines, which repeat after the last.
const RIDER_COLOURS: [u32; 8] =
    [0x1f2328, 0x1f5fbf, 0xc2410c, 0x15803d, 0x9333ea, 0xb45309, 0x0e7490, 0xbe185d];
const TINT: Colour = Colour(0xf3efe4);
const SPACE_TINTS: [Colour; 2] = [Colour(0xf3efe4), Colour(0xd5e3f0)];
const PROBLEM: Colour = Colour(0xf5a623);
/// The share of a drawing's side that the riders span, and that they span together with the corners of spaces.
const SPREAD: f64 = 0.56;
const SPREAD_WITH_SPACES: f64 = 0.8;
/// The side of a drawing that is alone in its picture.
const LONE_SIDE: f64 = 440.0;
const CAPTION: TextStyle = TextStyle::new(12.0, Anchor::Middle);

impl Picture {
    /// The most drawings on a sheet of [`Self::riders`].
    pub const MOST_DRAWINGS: usize = MOST_BOARDS;

    /// The most spaces that [`Self::spaces`] shades.
    pub const MOST_SPACES: usize = 10_000;

    /// Draws configurations of riders in a grid, each over its recording.
    ///
    /// # Errors
    /// There are more than [`Self::MOST_DRAWINGS`].
    pub fn riders(configurations: &[Configuration]) -> Result<Self> {
        sheet(configurations, |riders, side| {
            let plane = Plane::new(riders, riders.points.len(), side, &[]);
            plane.panel(None, &riders.recording().to_string())
        })
    }

    /// Draws the answer of [`types::problem_spaces`](crate::types::problem_spaces) in a grid. In each
    /// configuration the last rider is left out, and the space in which it stands is shaded.
    ///
    /// # Errors
    /// There are more than [`Self::MOST_DRAWINGS`].
    pub fn problem_spaces(configurations: &[Configuration]) -> Result<Self> {
        sheet(configurations, |riders, side| {
            let (standing, recording) = (riders.points.len().saturating_sub(1), riders.recording());
            let whole = Plane::new(riders, standing, side, &crossings(riders, standing));
            let corners: Vec<_> =
                whole.space(&recording).into_iter().map(|corner| whole.position(corner)).collect();
            let plane = Plane::new(riders, standing, side, &corners);
            plane.panel(Some(&[(&recording, PROBLEM)]), &recording.to_string())
        })
    }

    /// Draws riders with every crossing of their lines, and shades their `spaces` in two alternating tints. Those
    /// that are among the `problem_spaces` get a strong colour.
    ///
    /// ```
    /// use bezzel::{Options, Picture, types};
    ///
    /// let options = Options::default();
    /// let drawn = types::realise(&"semiqueen".parse()?, &"1,6,5".parse()?, &options)?.unwrap();
    /// let problems = types::problem_spaces(&drawn, &options)?;
    /// let picture = Picture::spaces(&drawn, &drawn.spaces(&options.budget)?, Some(&problems))?;
    /// assert!(picture.svg().contains("34 spaces, 4 of them problem spaces"));
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    ///
    /// # Errors
    /// There are more than [`Self::MOST_SPACES`].
    pub fn spaces(
        riders: &Configuration,
        spaces: &[Recording],
        problem_spaces: Option<&[Configuration]>,
    ) -> Result<Self> {
        if spaces.len() > Self::MOST_SPACES {
            let cause = format!("a picture shades at most {} spaces", Self::MOST_SPACES);
            return Err(Complaint::new(cause).mend("take fewer riders or lines").past_limit());
        }
        let problems: BTreeSet<_> =
            problem_spaces.into_iter().flatten().map(Configuration::recording).collect();
        // A step across any line changes one region's number by 1, or between 1 and 2r.
        let parity = |space: &Recording| space.regions().iter().fold(0, |sum, region| (sum ^ region) & 1);
        let colour =
            |space| if problems.contains(space) { PROBLEM } else { SPACE_TINTS[usize::from(parity(space))] };
        let shaded: Vec<_> = spaces.iter().map(|space| (space, colour(space))).collect();
        let mut caption = format!("{}: {} spaces", riders.recording(), spaces.len());
        if problem_spaces.is_some() {
            let shown = shaded.iter().filter(|(_, colour)| *colour == PROBLEM).count();
            caption += &format!(", {shown} of them problem spaces");
        }
        let standing = riders.points.len();
        let plane = Plane::new(riders, standing, LONE_SIDE, &crossings(riders, standing));
        Ok(Self(grid(vec![plane.panel(Some(&shaded), &caption)], &[])))
    }
}

fn sheet(configurations: &[Configuration], panel: fn(&Configuration, f64) -> Canvas) -> Result<Picture> {
    let side = match configurations.len() {
        0 => return Ok(Picture(message_sheet("nothing to draw"))),
        1 => LONE_SIDE,
        2..=MOST_BOARDS => 190.0,
        _ => {
            return Err(Complaint::new(format!("a sheet holds at most {MOST_BOARDS} drawings"))
                .mend(phrase!["take fewer, with ", field("limit").with("N")])
                .past_limit());
        }
    };
    Ok(Picture(grid(configurations.iter().map(|riders| panel(riders, side)).collect(), &[])))
}

fn real(point: Vector) -> Point {
    [point.x as f64, point.y as f64]
}

fn cross(a: Point, b: Point) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

/// The crossings of the first riders' lines with neighbouring slopes. All other crossings lie in their convex hull.
fn crossings(riders: &Configuration, standing: usize) -> Vec<Point> {
    let (steps, points, mut found) = (&riders.lines.0, &riders.points[..standing], Vec::new());
    for (&first, &second) in
        steps.iter().zip(steps.iter().cycle().skip(1)).filter(|(first, second)| first != second)
    {
        let (first, second) = (real(first), real(second));
        for (a, b) in points.iter().flat_map(|&a| points.iter().map(move |&b| (real(a), real(b)))) {
            let along = cross([b[0] - a[0], b[1] - a[1]], second) / cross(first, second);
            found.push([a[0] + along * first[0], a[1] + along * first[1]]);
        }
    }
    found
}

/// Where a ray leaves the drawing's square, once that is shrunk by `inset` on every side.
fn exit(from: Point, way: Point, side: f64, inset: f64) -> Point {
    let reach = |axis: usize| {
        (if way[axis] > 0.0 { side - inset - from[axis] } else { from[axis] - inset }) / way[axis].abs()
    };
    let length = reach(0).min(reach(1));
    [0, 1].map(|axis| from[axis] + length * way[axis])
}

/// The unit vector at this angle clockwise from straight up, on a canvas whose y runs down.
fn heading(angle: f64) -> Point {
    [angle.sin(), -angle.cos()]
}

/// The part of a convex polygon that lies clockwise of a line, on the canvas (Sutherland and Hodgman's clipping).
fn clipped(polygon: &[Point], through: Point, way: Point) -> Vec<Point> {
    let height = |point: Point| cross(way, [point[0] - through[0], point[1] - through[1]]);
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (start, end) = (height(from), height(to));
        kept.extend((start >= 0.0).then_some(from));
        if (start >= 0.0) != (end >= 0.0) {
            kept.push([0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * start / (start - end)));
        }
    }
    kept
}

/// Riders, placed on a square of the canvas.
struct Plane {
    side: f64,
    /// The position in the middle of the square, and the length of a unit on the canvas.
    centre: Point,
    scale: f64,
    points: Vec<Point>,
    /// The angle of each ray of a rider, clockwise from straight up. The first comes again after a full turn.
    rays: Vec<f64>,
}

impl Plane {
    /// The square shows the first `standing` riders and the positions `shown`.
    fn new(riders: &Configuration, standing: usize, side: f64, shown: &[Point]) -> Self {
        let positions: Vec<Point> = riders.points[..standing].iter().copied().map(real).collect();
        let ends = |axis: usize| {
            let coordinates = positions.iter().chain(shown).map(|point| point[axis]);
            coordinates
                .fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], at| [low.min(at), high.max(at)])
        };
        let ([left, right], [bottom, top]) = (ends(0), ends(1));
        let spread = if shown.is_empty() { SPREAD } else { SPREAD_WITH_SPACES };
        let scale = spread * side / (right - left).max(top - bottom).max(1.0);
        let centre = [(left + right) / 2.0, (bottom + top) / 2.0];
        let place =
            |&[x, y]: &Point| [side / 2.0 + scale * (x - centre[0]), side / 2.0 - scale * (y - centre[1])];
        let angles: Vec<f64> =
            riders.lines.0.iter().map(|step| (step.x as f64).atan2(step.y as f64)).collect();
        let rays = [0.0, PI].iter().flat_map(|turn| angles.iter().map(move |angle| angle + turn));
        let (points, rays) = (positions.iter().map(place).collect(), rays.chain([angles[0] + TAU]).collect());
        Self { side, centre, scale, points, rays }
    }

    /// The position in the plane of a point of the canvas.
    fn position(&self, [x, y]: Point) -> Point {
        [
            self.centre[0] + (x - self.side / 2.0) / self.scale,
            self.centre[1] - (y - self.side / 2.0) / self.scale,
        ]
    }

    /// The corners of the space that the last entries of a recording name, as far as it lies in the square.
    fn space(&self, recording: &Recording) -> Vec<Point> {
        let mut polygon = vec![[0.0, 0.0], [self.side, 0.0], [self.side; 2], [0.0, self.side]];
        for (&point, &region) in self.points.iter().rev().zip(recording.regions().iter().rev()) {
            let Some(&[from, to]) = self.rays.get(usize::from(region) - 1..=usize::from(region)) else {
                return Vec::new();
            };
            polygon = clipped(&clipped(&polygon, point, heading(from)), point, heading(to + PI));
        }
        polygon
    }

    /// The riders and their lines over a caption. Either these spaces are shaded, or the first rider's regions.
    fn panel(&self, shaded: Option<&[(&Recording, Colour)]>, caption: &str) -> Canvas {
        let (side, points, rays) = (self.side, self.points.clone(), &self.rays);
        let angles = &rays[..rays.len() / 2];
        let mut canvas = Canvas::new(side, side + 2.0 * CAPTION.size);
        for &(space, colour) in shaded.unwrap_or_default() {
            let corners = self.space(space);
            if !corners.is_empty() {
                canvas.shape(Path::polygon(&corners), Paint::fill(colour));
            }
        }
        let (mut numbers, numbered) = (Vec::new(), points.first().filter(|_| shaded.is_none()));
        for (&first, (region, wedge)) in numbered.into_iter().cycle().zip((1..).zip(rays.windows(2))) {
            let corners = [[side, 0.0], [side, side], [0.0, side], [0.0, 0.0]]
                .map(|[x, y]| ((x - first[0]).atan2(first[1] - y) - wedge[0]).rem_euclid(TAU));
            let mut turns: Vec<f64> = corners
                .into_iter()
                .filter(|&turn| turn < wedge[1] - wedge[0])
                .chain([0.0, wedge[1] - wedge[0]])
                .collect();
            turns.compact_sort_by(f64::total_cmp);
            let outline: Vec<Point> = turns
                .iter()
                .map(|turn| exit(first, heading(wedge[0] + turn), side, 0.0))
                .chain([first])
                .collect();
            if region % 2 == 1 {
                canvas.shape(Path::polygon(&outline), Paint::fill(TINT));
            }
            numbers.push((region, exit(first, heading((wedge[0] + wedge[1]) / 2.0), side, 0.055 * side)));
        }
        let colours = || RIDER_COLOURS.into_iter().map(Colour).cycle();
        for (&point, colour) in points.iter().zip(colours()) {
            let line = |angle: &f64| {
                Path::polyline(&[0.0, PI].map(|turn| exit(point, heading(angle + turn), side, 0.0)))
            };
            canvas.shape(angles.iter().map(line).collect(), Paint::stroke(colour, 0.5 + side / 800.0));
        }
        let size = 7.0 + side / 60.0;
        let mut label = |number: usize, [x, y]: Point, disc: Colour, ink: Colour| {
            canvas.shape(Path::circle([x, y], 0.66 * size), Paint::fill(disc));
            canvas.text(
                &number.to_string(),
                [x, y + 0.35 * size],
                TextStyle::new(size, Anchor::Middle).coloured(ink),
            );
        };
        numbers.into_iter().for_each(|(region, at)| {
            label(region, at, if region % 2 == 1 { TINT } else { Colour::WHITE }, Colour::GREY)
        });
        (1..)
            .zip(points)
            .zip(colours())
            .for_each(|((rider, point), colour)| label(rider, point, colour, Colour::WHITE));
        canvas.shape(Path::rectangle([0.0; 2], [side; 2]), Paint::stroke(Colour::GREY, 0.8));
        let style = TextStyle { size: CAPTION.size * (side / CAPTION.width(caption)).min(1.0), ..CAPTION };
        canvas.text(caption, [side / 2.0, side + 1.4 * CAPTION.size], style);
        canvas
    }
}
