//! Recognises the optima of riders that depend only on which lines are occupied, and restates them as points on lines.

use std::sync::Arc;

use crate::algebra::CompactSort;
use crate::engine::{
    Armies, Company, Incidence, LineNumber, MOST_FAMILIES, MOST_LINES, MOST_POINTS, Place, RiderCover,
};
use crate::model::Slot;
use crate::plan::RiderLines;
use crate::problem::{Cell, Glue, Man, Offset, Problem, Reach, Rule, Rules, Symmetry};

/// The shifts of a glued board are used as symmetries if there are at most so many.
const MOST_SHIFTS: usize = 1024;

/// `men` has the piece of each slot. Returns `None` unless the problem is a cover by one kind of rider, armies of one
/// rider at peace, or the squares that are safe from one kind.
pub(crate) fn rider_lines(problem: &Problem, men: &[Man]) -> Option<RiderLines> {
    let Problem { board, army, rules, .. } = problem;
    let unscored = Problem { rules: Rules { score: None, ..rules.clone() }, ..problem.clone() };
    let is_plain = unscored.is_about_attacks_alone()
        && problem.given.is_empty()
        && problem.fixing().is_ok_and(|generators| generators.is_empty());
    (has_one_rider(problem) && is_plain).then_some(())?;
    let has_only =
        |allowed: &[Rule]| rules.list.iter().all(|rule| *rule == Rule::Any || allowed.contains(rule));
    let mut slots = vec![vec![Place::Closed; board.geometry.size()]; army.len()];
    (0..).zip(men).for_each(|(slot, man)| slots[man.kind][man.cell.0] = Place::Slot(slot));
    let mut targets = vec![Place::Closed; board.geometry.size()];
    problem.targets().for_each(|cell| targets[cell.0] = Place::Target);

    if let Some(score) = rules.score {
        (score.occupied && army.len() == 1 && has_only(&[])).then_some(())?;
        slots.push(targets);
    } else if army.len() > 1 {
        let is_own_colour = |kind: usize| {
            army[kind].piece.side().is_some()
                && army[..kind].iter().all(|other| other.piece.side() != army[kind].piece.side())
        };
        (rules.has(Rule::ColourPeace)
            && has_only(&[Rule::ColourPeace])
            && (0..army.len()).all(is_own_colour))
        .then_some(())?;
    } else {
        // The bound by a box needs edges.
        let allowed = [Rule::Cover, Rule::Guard, Rule::Maximal, Rule::Peace, Rule::Connected];
        (board.geometry.glue == Glue::Flat && has_only(&allowed)).then_some(())?;
        let has_targets = rules.has(Rule::Cover) || rules.has(Rule::Guard);
        (has_targets || rules.has(Rule::Maximal)).then_some(())?;
        let targets = if has_targets { targets } else { slots[0].clone() };
        return cover(problem, slots.pop()?, targets)
            .map(|cover| RiderLines::Cover(Arc::new(cover), sublattices(problem, men)));
    }
    let incidence = incidence(problem, &mut slots)?;
    Some(RiderLines::Armies(Arc::new(Armies { incidence, places: slots })))
}

/// Whether all the kinds ride the same few families of lines and have no other move, on a board of moderate size.
pub(super) fn has_one_rider(problem: &Problem) -> bool {
    let (geometry, army) = (&problem.board.geometry, &problem.army);
    let rides_only = |reach @ Reach { leaps, rides: _, hops, paths }: &Reach| {
        leaps.is_empty()
            && hops.is_empty()
            && paths.is_empty()
            && (2..=MOST_FAMILIES).contains(&reach.lines().count())
    };
    (geometry.axes() == 2 && geometry.size() <= 2 * MOST_POINTS)
        && army.first().is_some_and(|first| {
            rides_only(&first.reach) && army.iter().all(|kind| kind.reach == first.reach)
        })
}

fn cover(problem: &Problem, slots: Vec<Place>, targets: Vec<Place>) -> Option<RiderCover> {
    let (mut places, rules) = ([slots, targets], &problem.rules);
    let incidence = incidence(problem, &mut places)?;
    let [slots, targets] = places;
    let guards_pieces = rules.has(Rule::Guard)
        && slots.iter().zip(&targets).all(|(slot, target)| slot.slot().is_none() || *target != Place::Closed);
    Some(RiderCover {
        incidence,
        is_target: targets.iter().map(|&place| place != Place::Closed).collect(),
        slots: slots.into_iter().map(Place::slot).collect(),
        company: match () {
            () if rules.want_peace() => Company::Forbidden,
            () if rules.has(Rule::Connected) => Company::Connected,
            () if guards_pieces => Company::Paired,
            () => Company::Free,
        },
    })
}

/// The points are the cells that are open in some list of places. Each list is given for all cells, and is cut down to the
/// points. Returns `None` if there are no points, or too many points or lines.
fn incidence(problem: &Problem, places: &mut [Vec<Place>]) -> Option<Incidence> {
    let board = &problem.board;
    let is_point = |cell: &Cell| places.iter().any(|places| places[cell.0] != Place::Closed);
    let cells: Vec<Cell> = board.geometry.cells().filter(is_point).collect();
    (1..=MOST_POINTS).contains(&cells.len()).then_some(())?;
    let mut families: Vec<_> =
        problem.army[0].reach.lines().map(|step| (step, lines_along(problem, &cells, step))).collect();
    families.compact_sort_by_key(|(_, lines)| lines.len());
    families.iter().all(|(_, lines)| lines.len() <= MOST_LINES).then_some(())?;
    let mut incidence = Incidence {
        families: Vec::new(),
        lines_through: vec![Vec::new(); cells.len()],
        symmetries: Vec::new(),
    };
    for (_, lines) in &families {
        let start = incidence.lines();
        for (number, line) in (start..).zip(lines) {
            line.iter().for_each(|&point| incidence.lines_through[point].push(number as LineNumber));
        }
        incidence.families.push(start..start + lines.len());
    }
    places.iter_mut().for_each(|places| *places = cells.iter().map(|cell| places[cell.0]).collect());
    let steps: Vec<Offset> = families.into_iter().map(|(step, _)| step).collect();
    let (geometry, turns) = (&board.geometry, problem.symmetries());
    let shifts = geometry.shifts(MOST_SHIFTS).unwrap_or_else(|| vec![geometry.identity()]);
    let symmetries = turns.iter().flat_map(|turn| shifts.iter().map(|shift| geometry.compose(shift, turn)));
    incidence.symmetries =
        symmetries.filter_map(|own| on_lines(problem, &own, &cells, places, &steps, &incidence)).collect();
    Some(incidence)
}

/// The lines of one ride, as lists of points, in their order across the board. A wall cuts a line in two.
pub(super) fn lines_along(problem: &Problem, cells: &[Cell], step: Offset) -> Vec<Vec<usize>> {
    let (board, mut is_met, mut lines) = (&problem.board, vec![false; cells.len()], Vec::new());
    for (point, &cell) in cells.iter().enumerate() {
        if !is_met[point] {
            let along = [cell].into_iter().chain(board.ray(cell, step)).chain(board.ray(cell, -step));
            let points = along.filter_map(|other| cells.binary_search(&other).ok());
            let position = board.geometry.position(cell);
            let offset = i128::from(position.x()) * i128::from(step.y())
                - i128::from(position.y()) * i128::from(step.x());
            lines.push((
                offset,
                Vec::from_iter(points.filter(|&other| !std::mem::replace(&mut is_met[other], true))),
            ));
        }
    }
    lines.compact_sort_by_key(|(offset, line)| (*offset, line[0]));
    lines.into_iter().map(|(_, line)| line).collect()
}

/// The image of each line under a symmetry, or `None` if that does not keep the places and the lines.
fn on_lines(
    problem: &Problem,
    symmetry: &Symmetry,
    cells: &[Cell],
    places: &[Vec<Place>],
    steps: &[Offset],
    incidence: &Incidence,
) -> Option<Vec<LineNumber>> {
    let family =
        |&step: &Offset| steps.iter().position(|&other| [other, -other].contains(&symmetry.turn.of(step)));
    let families: Vec<usize> = steps.iter().map(family).collect::<Option<_>>()?;
    let mut images = vec![None; incidence.lines()];
    for (point, &cell) in cells.iter().enumerate() {
        let image = cells.binary_search(&problem.board.geometry.image(symmetry, cell)?).ok()?;
        places
            .iter()
            .all(|places| (places[point] == Place::Closed) == (places[image] == Place::Closed))
            .then_some(())?;
        for (&line, &family) in incidence.lines_through[point].iter().zip(&families) {
            let line_of_image = incidence.lines_through[image][family];
            (*images[usize::from(line)].get_or_insert(line_of_image) == line_of_image).then_some(())?;
        }
    }
    images.into_iter().collect()
}

/// The slots on each of the two colours. Pieces on one colour must cover the other by their rows and columns, which leaves
/// few choices of lines. Most of the smallest known covers by queens are such.
fn sublattices(problem: &Problem, men: &[Man]) -> Vec<Vec<Slot>> {
    let geometry = &problem.board.geometry;
    let on_shade = |shade| {
        (0..).zip(men).filter(|(_, man)| geometry.shade(man.cell) == shade).map(|(slot, _)| slot).collect()
    };
    (0..geometry.shades()).map(on_shade).collect()
}
