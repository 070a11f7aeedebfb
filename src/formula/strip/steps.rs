//! Finds the steps of the frontier engine that serve a strip of every length.
//!
//! Far from both ends, the constraints of a column are those of an earlier column, shifted. The one difference is
//! that a line along the strip has less of its length left. A step depends on the constraints within the pieces'
//! reach, and on the rest of such a line only as a whole: whether it has a piece, or which comes first.
//!
//! So if the steps repeat over more columns than any move spans, a longer strip has the same steps with more periods
//! in the middle. As a check on that argument, each strip is compared with the one that is a period longer.

use num_integer::Integer;

use super::Strip;
use crate::engine::Product;
use crate::error::{Complaint, Result};
use crate::model::{Counted, compile};
use crate::problem::{Manner, Offset, Rule, Rules};
use crate::run::Budget;

/// The most slots within the reach of one move.
const MOST_SLOTS_IN_REACH: u64 = 1 << 11;
/// The most operations on diagrams for one strip, which take a few seconds.
const MOST_OPERATIONS: usize = 1 << 28;
/// The first strip that is tried has this many times the reach and the period together. It needs room for
/// both ends and for the repeats between them.
const LENGTH_IN_REACHES: usize = 6;
/// If its steps do not repeat, the strip is doubled up to this many times.
const MOST_DOUBLINGS: usize = 2;
/// The steps may repeat with up to this many times the period of the moves.
const MOST_PERIOD_MULTIPLE: usize = 4;

/// One strip's steps, with the kind of the slot of each turn.
pub(super) struct Steps {
    pub product: Product,
    pub kinds: Vec<usize>,
    /// Whether the model has only conflicts.
    pub is_peaceful: bool,
    marks: Vec<Vec<u64>>,
}

/// The steps of the strips of `length` + r + k·`period` columns, for r below the period and all k. They are
/// those of `strips[r]`, with k more copies of the period that begins at the column `start`.
pub(super) struct Repeating {
    pub strips: Vec<Steps>,
    pub length: usize,
    pub period: usize,
    pub start: usize,
    /// The steps of every strip repeat at least up to this column, a whole number of periods after the start.
    pub end: usize,
    /// The turns in one column.
    pub turns: usize,
}

/// How many moves end to end a rule may span. Each rule about one piece more or less doubles that of the others,
/// and the ends of a strip show in a count of pairs for as many moves as its range has.
fn moves_spanned(rules: &Rules) -> Result<u64> {
    let is_extremal = rules.list.iter().any(|rule| rule.is_about_others());
    if is_extremal && rules.list.iter().any(|rule| matches!(rule, Rule::Connected | Rule::Pairs(..))) {
        return Err(Complaint::new("whether a piece is needed depends on the whole strip").past_limit());
    }
    let of_rule = |rule: &Rule| match *rule {
        Rule::Irredundant => 2,
        Rule::Pairs(least, most) => 1 + u64::from(if most == u32::MAX { least } else { most }),
        _ => 1,
    };
    Ok(rules.list.iter().map(of_rule).max().unwrap_or(1) * if is_extremal { 2 } else { 1 })
}

impl Strip<'_> {
    /// The most columns that a bounded move spans, and the period of the moves that never end. It fails if a ride
    /// winds round a glued board, since its lines then depend on the length.
    fn reach_and_period(&self) -> Result<[usize; 2]> {
        let (problem, axis) = (&self.family.problem, self.axis);
        let is_glued = !self.family.is_unglued();
        let (mut reach, mut period) = (1u64, if problem.rules.opposite_bishops { 2 } else { 1u64 });
        let rules = &problem.rules;
        let sees_whole_lines = rules.list.iter().any(|rule| {
            rule.is_about_others()
                || *rule == Rule::Irredundant
                || rules.ignores_blocking && rule.range().is_some()
                || matches!(rule, Rule::Pairs(..))
        });
        // How often a step fits across the strip, or `None` if it goes straight along.
        let fits = |step: &Offset| {
            let across = self
                .family
                .sides
                .iter()
                .zip(step.0)
                .enumerate()
                .filter(|&(other, (_, gap))| other != axis && gap != 0);
            across.map(|(_, (side, gap))| (side.start.max(1) as u64 - 1) / gap.unsigned_abs()).min()
        };
        for moves in problem.army.iter().map(|kind| &kind.reach) {
            for step in moves.leaps.iter().filter(|step| is_glued || fits(step) != Some(0)) {
                reach = reach.max(step.0[axis].unsigned_abs());
            }
            for path in &moves.paths {
                let times = if path.manner == Manner::Lame { 1 } else { path.range.into() };
                let times = fits(&path.step).filter(|_| !is_glued).map_or(times, |fits| fits.min(times));
                reach = reach.max(path.step.0[axis].unsigned_abs().saturating_mul(times));
            }
            for step in moves.rides.iter().chain(&moves.hops) {
                match (step.0[axis].unsigned_abs(), fits(step)) {
                    (1.., None) if sees_whole_lines => {
                        return Err(Complaint::new(
                            "these rules depend on every piece of a line along the strip",
                        )
                        .past_limit());
                    }
                    (0, _) | (1, None) => {}
                    _ if is_glued => return Err(Complaint::new("a ride winds round the board").past_limit()),
                    (along, None) => period = period.lcm(&along).min(MOST_SLOTS_IN_REACH),
                    (along, Some(times)) => reach = reach.max(along.saturating_mul(times)),
                }
            }
        }
        reach = reach.saturating_mul(moves_spanned(rules)?);
        let sides = self.family.sides.iter().filter(|side| side.slope == 0);
        let column = sides
            .fold(problem.army.len() as u64, |slots, side| slots.saturating_mul(side.start.max(0) as u64));
        let cause = match reach.saturating_add(period).saturating_mul(column) {
            0 => "the strip has no cells".into(),
            1..=MOST_SLOTS_IN_REACH => return Ok([reach as usize, period as usize]),
            _ => format!("more than {MOST_SLOTS_IN_REACH} slots lie within the reach of a move"),
        };
        Err(Complaint::new(cause).past_limit())
    }

    fn steps(&self, columns: usize, budget: &Budget) -> Result<Steps> {
        let problem = self.problem(columns);
        let model = compile(&problem, Counted::EveryKind, budget)?.model;
        // The geometry has an order along each axis, the last axis first.
        let order = &model.orders[self.family.sides.len() - 1 - self.axis];
        let product = Product::normalised(&model, order, MOST_OPERATIONS, budget)?;
        Ok(Steps {
            marks: (0..product.len()).map(|turn| product.marks_of(turn)).collect(),
            kinds: order.iter().map(|&slot| model.kind(slot)).collect(),
            is_peaceful: model.has_only_conflicts(),
            product,
        })
    }

    /// Fails with a limit if the steps do not come to repeat.
    pub(super) fn repeating_steps(&self) -> Result<Repeating> {
        let [reach, move_period] = self.reach_and_period()?;
        for length in
            (0..=MOST_DOUBLINGS).map(|doublings| (LENGTH_IN_REACHES * (reach + move_period)) << doublings)
        {
            let first = self.steps(length, self.budget)?;
            let turns = first.marks.len() / length;
            let column = |index: usize| first.marks.get(index * turns..(index + 1) * turns);
            let run = |period: usize| {
                let repeats = |&index: &usize| column(index + period) == column(index);
                let start = length / 2 - (0..length / 2).rev().take_while(repeats).count();
                let periods = ((start..length).take_while(repeats).count() + period) / period;
                (periods * period >= 2 * (reach + period)).then_some((
                    period,
                    start,
                    start + periods * period,
                ))
            };
            let Some((period, start, mut end)) =
                (1..=MOST_PERIOD_MULTIPLE).find_map(|times| run(times * move_period))
            else {
                continue;
            };
            let mut strips = vec![first];
            for more in 1..2 * period {
                strips.push(self.steps(length + more, self.budget)?);
            }
            while end > start
                && strips.iter().any(|strip| strip.marks[..end * turns] != strips[0].marks[..end * turns])
            {
                end -= period;
            }
            let pumps = |(short, long): (&Steps, &Steps)| {
                let (before, after) = short.marks.split_at(end * turns);
                let pumped = before.iter().chain(&before[(end - period) * turns..]).chain(after);
                pumped.eq(&long.marks)
                    && [short, long].iter().all(|strip| strip.product.has_keys_like(&strips[0].product))
            };
            if end > start && strips.iter().zip(&strips[period..]).all(pumps) {
                strips.truncate(period);
                return Ok(Repeating { strips, length, period, start, end, turns });
            }
        }
        Err(Complaint::new("its frontier grows with the length of the strip").past_limit())
    }
}
