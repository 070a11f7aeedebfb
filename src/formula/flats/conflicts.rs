//! The conflicts that an army may have, as relations between its pieces.
//!
//! A leap or a ride is one relation. A hop is two: a hurdle and its victim are a step apart, and the hopper stands
//! somewhere on their line. A piece in between would stop that hop, but would itself attack, provided that every kind
//! hops or rides along the line. With three pieces in all, nothing can be in between.

use super::canonical::Table;
use super::relation::{Congruence, Periods, Relation};
use crate::algebra::CompactSort;
use crate::formula::polygon::{Turn, turned};
use crate::problem::{Kind, Offset, Vector};
use crate::run::checkpoint::{Encode, Encoder};

const LONGEST_MOVE: i64 = 1000;
/// The relations are bits of a word, whose highest bits are left for the symmetries that tie pieces together.
pub(super) const MOST_RELATIONS: usize = 120;

pub(in crate::formula) struct Conflicts {
    /// The congruences of every relation that is part of a conflict.
    pub(super) relations: Vec<Vec<Congruence>>,
    /// For each two kinds, the relations that are conflicts on their own, as bits. After the kinds comes one for a
    /// closed cell, which conflicts with a piece that stands on it.
    pub between: Table,
    /// For each kind and each line of its hops: the relations of one step along that line, and of any number.
    pub hops: Vec<Vec<[usize; 2]>>,
    /// What becomes of each relation when the two pieces change places.
    pub reversal: Vec<usize>,
    /// What becomes of each relation under each symmetry of the board that keeps the army's moves.
    pub symmetries: Vec<Vec<usize>>,
}

pub(super) fn each_bit(mut bits: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(bit)
    })
}

pub(super) fn permuted(bits: u128, images: &[usize]) -> u128 {
    each_bit(bits).map(|bit| 1 << images[bit]).sum()
}

fn planar(step: &Offset) -> Vector {
    Vector { x: step.x(), y: step.y() }
}

fn lines(steps: &[Offset]) -> impl Iterator<Item = Vector> {
    steps.iter().map(planar).filter(|&step| step > -step)
}

/// Whether the peace of this army on a plane is a matter of relations.
pub(super) fn has_relations(army: &[Kind]) -> bool {
    let pieces = army.iter().map(|kind| kind.quota.most).fold(0, u64::saturating_add);
    let is_shared =
        |hop| army.iter().all(|Kind { reach, .. }| reach.hops.contains(hop) || reach.rides.contains(hop));
    army.iter().all(|Kind { piece, reach, .. }| {
        let mut steps = reach.leaps.iter().chain(&reach.rides).chain(&reach.hops);
        !piece.is_blocker()
            && reach.paths.is_empty()
            && (pieces <= 3 || reach.hops.iter().all(is_shared))
            && steps.all(|step| step.x().abs().max(step.y().abs()) <= LONGEST_MOVE)
    })
}

impl Encode for Conflicts {
    fn encode(&self, encoder: &mut Encoder) {
        let numbers = |own: &Congruence| [own.form[0], own.form[1], own.value as i64, own.modulus];
        let relations =
            Vec::from_iter(self.relations.iter().map(|own| Vec::from_iter(own.iter().map(numbers))));
        let between =
            Vec::from_iter(self.between.iter().flatten().map(|&bits| Vec::from_iter(each_bit(bits))));
        encoder.object(&[("relations", &relations), ("between", &between), ("hops", &self.hops)]);
    }
}

impl Conflicts {
    /// As [`Self::of`], on a board with no glued edges.
    pub fn under(army: &[Kind], turns: &[Turn]) -> Option<Self> {
        let turns: Vec<_> = turns.iter().map(|&turn| move |step| turned(turn, step)).collect();
        Self::of(army, [0, 0], &Vec::from_iter(turns.iter().map(|turn| turn as &dyn Fn(Vector) -> Vector)))
    }

    /// `turns` are linear parts of symmetries of the board, and form a group. Returns `None` if the army has too
    /// many relations, or has other conflicts.
    pub fn of(army: &[Kind], periods: Periods, turns: &[&dyn Fn(Vector) -> Vector]) -> Option<Self> {
        has_relations(army).then_some(())?;
        let together = Relation::At(Vector { x: 0, y: 0 });
        let own = |Kind { reach, .. }: &Kind| {
            let leaps = reach.leaps.iter().map(planar).map(Relation::At);
            lines(&reach.rides).map(Relation::Along).chain(leaps).chain([together]).collect::<Vec<_>>()
        };
        let hops = |kind: &Kind| {
            Vec::from_iter(lines(&kind.reach.hops).map(|step| [Relation::At(step), Relation::Along(step)]))
        };
        let reversed = |relation: Relation| relation.mapped(|step| -step);
        let all = army.iter().flat_map(|kind| own(kind).into_iter().chain(hops(kind).concat()));
        let mut relations: Vec<Relation> =
            all.chain([together]).flat_map(|one| [one, reversed(one)]).collect();
        relations.compact_sort_by(Ord::cmp);
        relations.dedup();
        (relations.len() <= MOST_RELATIONS).then_some(())?;
        let index = |one: Relation| relations.binary_search(&one).ok();
        let images = |map: &dyn Fn(Relation) -> Relation| {
            relations.iter().map(|&one| index(map(one))).collect::<Option<Vec<_>>>()
        };
        let reversal = images(&reversed)?;
        let bits = |kind| own(kind).into_iter().filter_map(index).map(|bit| 1 << bit).sum::<u128>();
        let on_one_cell = 1 << index(together)?;
        // Two pieces on one cell are on every line through it, so where either rides that is no further conflict.
        let implied =
            |a: &Kind, b: &Kind| if a.reach.rides.len() + b.reach.rides.len() > 0 { on_one_cell } else { 0 };
        let of_pair = |a, b| (bits(a) | permuted(bits(b), &reversal)) & !implied(a, b);
        let row = |a| army.iter().map(|b| of_pair(a, b)).chain([on_one_cell]).collect();
        let between: Table = army.iter().map(row).chain([vec![on_one_cell; army.len() + 1]]).collect();
        let indices =
            |kind| hops(kind).iter().filter_map(|&[at, along]| Some([index(at)?, index(along)?])).collect();
        let hops: Vec<Vec<[usize; 2]>> = army.iter().map(indices).chain([Vec::new()]).collect();
        let keeps_moves = |images: &Vec<usize>| {
            between.iter().flatten().all(|&bits| permuted(bits, images) == bits)
                && hops
                    .iter()
                    .all(|own| own.iter().all(|hop| own.iter().any(|other| other[1] == images[hop[1]])))
        };
        let symmetries =
            turns.iter().filter_map(|turn| images(&|one| one.mapped(turn))).filter(keeps_moves).collect();
        let relations = relations.iter().map(|relation| relation.congruences(periods)).collect();
        Some(Self { relations, between, hops, reversal, symmetries })
    }
}
