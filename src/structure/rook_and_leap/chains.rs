//! A rook with one leap, on a full rectangle, cylinder or torus, by inclusion and exclusion over the leaps' attacks
//! (Spahn and Zeilberger, "Counting permutations where the difference between entries located r places apart can
//! never be s", 2022).
//!
//! No two pieces share a row or a column, so any set of attacks joins the pieces into straight *chains*. The rows
//! that are one leap apart form paths or cycles, and so do the columns. A chain is a tile on both, and the tiles must
//! match by length. In general the states are therefore partitions. If the rows or the columns form just one path or
//! cycle, tiles go there in any order, and only their number and their total length matter.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::One;
use rustc_hash::FxHashMap;

use super::peaceful_rook;
use crate::error::Result;
use crate::problem::{Glue, Kind, Man, Mark, Offset, Problem};
use crate::run::Budget;
use crate::structure::rooks::with_free_rooks;
use crate::structure::{Offer, Task};

/// The steps for one pair of tilings in words, and for one product of large numbers beside a step for each word.
/// Rough, hand-set values.
const STEPS_PER_PAIR: f64 = 15.0;
const STEPS_PER_PRODUCT: f64 = 100.0;
/// What a partition takes in a map, and in the list that is made of it.
const PARTITION_BYTES: usize = 200;
/// More pieces, or more paths, are out of reach.
const MOST_PIECES: usize = 1 << 13;
const MOST_PATHS: usize = 1 << 10;
/// So are more chains through a given piece.
const MOST_CHAINS_AROUND: usize = 1 << 13;

/// No tile has the length 1, so that index among the lengths is free to stand for a chain that closes on itself.
const CLOSED: usize = 1;

/// The rows or the columns, as the leap joins them.
#[derive(Clone, PartialEq, Eq)]
struct Axis {
    /// The length of each path or cycle.
    lengths: Vec<usize>,
    is_cyclic: bool,
}

struct Chains {
    axes: [Axis; 2],
    /// The number of slopes that a chain may have, which is 1 or 2.
    slopes: u32,
    /// The most pieces that are wanted, and that fit.
    most: usize,
}

/// For each set of tiles, as a key: their total length, and the number of ways to lay them.
type Tilings = Vec<(u128, usize, u128)>;

pub(in crate::structure) fn offer<'a>(task: &Task<'a>) -> Option<Offer<'a>> {
    let (task, problem @ Problem { board, given, restrictions, .. }) = (*task, task.problem);
    let (kind @ Kind { reach, .. }, geometry) = (peaceful_rook(&task)?, &board.geometry);
    let leaps = || reach.leaps.iter().filter(|leap| leap.x() != 0 && leap.y() != 0);
    let lengths = |leap: &Offset| [leap.x(), leap.y()].map(|length| length.unsigned_abs() as usize);
    let leap = leaps().next().map(lengths).filter(|&first| leaps().all(|leap| lengths(leap) == first))?;
    let axis = |axis: usize| Axis::of(geometry.sides()[axis], leap[axis], geometry.wraps(axis));
    let slopes =
        [true, false].into_iter().filter(|&rises| leaps().any(|leap| (leap.x() * leap.y() > 0) == rises));
    let (slopes, most): (Vec<bool>, _) = (slopes.collect(), kind.quota.most.min(usize::MAX as u64) as usize);
    let axes = [axis(0)?, axis(1)?];
    let whole = Chains::new(axes.clone(), slopes.len() as u32, most);
    (whole.most <= MOST_PIECES && restrictions.only.is_none()).then_some(())?;
    // One cell may be closed or have a given piece. The placements that avoid it are all, less those that use it.
    let (closed, is_flat) = (board.tally(|mark| mark != Mark::Open), geometry.glue == Glue::Flat);
    (closed + given.len() <= usize::from(is_flat)).then_some(())?;
    let find_closed = || geometry.cells().find(|&cell| !problem.admits(Man { cell, kind: 0 }));
    let pinned = if closed > 0 { find_closed() } else { given.first().map(|man| man.cell) };
    let mut parts = Vec::from_iter(given.is_empty().then_some((0, 1, whole)));
    for cell in pinned.into_iter().filter(|_| most > 0) {
        let (place, most) = (geometry.position(cell).0.map(|place| place as usize), most.min(MOST_PIECES));
        let rests = Chains::around(
            &axes,
            [0, 1].map(|axis| (place[axis] % leap[axis], place[axis] / leap[axis])),
            &slopes,
            most,
        )?;
        let sign = |pieces: usize| if (pieces + closed) % 2 == 1 { 1 } else { -1 };
        parts.extend(rests.into_iter().map(|(pieces, rest)| (pieces - given.len(), sign(pieces), rest)));
    }
    let cost = parts.iter().map(|(.., chains)| chains.cost()).sum::<Option<f64>>()?;
    let is_simple = parts.iter().all(|(.., chains)| chains.axes[0].lengths.len() == 1);
    let sum = if is_simple { "their number and total length" } else { "partitions" };
    let reason = format!("inclusion and exclusion over the chains of attacks by the leap, summed by {sum}");
    let length = (most.min(geometry.rows()).min(geometry.columns()) + 1).saturating_sub(given.len());
    Some(Offer::new("chains of leaps", reason, cost, move || {
        let mut placed = vec![BigInt::ZERO; length];
        for (pieces, sign, chains) in parts {
            placed[pieces..]
                .iter_mut()
                .zip(chains.signed_chains(task.budget)?)
                .for_each(|(sum, ways)| *sum += ways * sign);
        }
        with_free_rooks(&task, placed).map(Some)
    }))
}

fn falling(from: usize, factors: usize) -> BigInt {
    (0..factors).fold(BigInt::one(), |product, factor| product * from.saturating_sub(factor))
}

impl Axis {
    /// Returns `None` if a cycle is so short that a leap and its opposite agree.
    fn of(side: usize, leap: usize, is_cyclic: bool) -> Option<Self> {
        let paths = Some(if is_cyclic { side.gcd(&leap) } else { side.min(leap) })
            .filter(|&paths| paths <= MOST_PATHS)?;
        let lengths: Vec<usize> = (0..paths).map(|first| (side - first).div_ceil(paths)).collect();
        (!is_cyclic || lengths[0] >= 3).then_some(Self { lengths, is_cyclic })
    }

    fn side(&self) -> usize {
        self.lengths.iter().sum()
    }

    /// The ways to lay so many labelled tiles, which cover so many places, on one path or cycle.
    fn layings(&self, length: usize, tiles: usize, covered: usize) -> BigInt {
        let parts = tiles + length - covered;
        if self.is_cyclic && tiles > 0 {
            falling(parts - 1, tiles - 1) * length
        } else {
            falling(parts, tiles)
        }
    }

    /// By the number of tiles and then by the places that they cover, the tilings with tiles of any length above 1.
    fn tilings_by_number(&self, most: usize, budget: &Budget) -> Result<Vec<Vec<BigInt>>> {
        let empty = || vec![vec![BigInt::ZERO; most + 1]; most / 2 + 1];
        let mut all = empty();
        all[0][0] = BigInt::one();
        for &length in &self.lengths {
            let earlier = std::mem::replace(&mut all, empty());
            let cells = || {
                (0..).zip(&earlier).flat_map(|(tiles, row)| {
                    (0..).zip(row).map(move |(covered, ways)| (tiles, covered, ways))
                })
            };
            let earlier: Vec<(usize, usize, &BigInt)> =
                cells().filter(|cell| *cell.2 != BigInt::ZERO).collect();
            for tiles in 0..=most.min(length) / 2 {
                budget.check()?;
                // The places of the tiles among the bare ones, times the ways to share out their lengths.
                let mut ways = self.layings(length, tiles, 2 * tiles) / falling(tiles, tiles);
                for covered in 2 * tiles..=if tiles == 0 { 0 } else { most.min(length) } {
                    for &(more, further, other) in earlier.iter().filter(|cell| cell.1 + covered <= most) {
                        all[tiles + more][covered + further] += other * &ways;
                    }
                    let parts = tiles + length - covered - usize::from(self.is_cyclic);
                    ways = ways * (covered - tiles) * (length - covered)
                        / ((covered + 1 - 2 * tiles) * parts.max(1));
                }
            }
        }
        Ok(all)
    }

    /// The tilings by the multiset of their tiles. A key is the sum of the `places` of the tiles' lengths, where
    /// that of [`CLOSED`] stands for a closed chain.
    fn tilings_by_partition(&self, places: &[u128], may_close: bool, budget: &Budget) -> Result<Tilings> {
        let most = places.len() - 1;
        let (mut all, mut lease) = (vec![(0, 0, 1)], budget.lease(0)?);
        for &length in &self.lengths {
            let mut own =
                Tilings::from_iter((may_close && length <= most).then(|| (places[CLOSED], length, 1)));
            // A partition with its number of tiles, its least tile, and the product of its multiplicities' factorials.
            let mut pending = vec![(0, 0, 0, most.min(length), BigInt::one())];
            while let Some((key, covered, tiles, longest, symmetries)) = pending.pop() {
                let ways = self.layings(length, tiles, covered) / &symmetries;
                own.push((key, covered, ways.try_into().expect("the offer has bounded the tilings")));
                budget.check().and_then(|()| lease.grow(PARTITION_BYTES))?;
                for (tile, place) in places.iter().enumerate().take(longest + 1).skip(2) {
                    for copies in 1..=(most.min(length) - covered) / tile {
                        let (key, symmetries) =
                            (key + place * copies as u128, &symmetries * falling(copies, copies));
                        pending.push((key, covered + tile * copies, tiles + copies, tile - 1, symmetries));
                    }
                }
            }
            let mut sums = FxHashMap::<u128, (usize, u128)>::default();
            for &(key, covered, ways) in &all {
                for &(other, more, times) in own.iter().filter(|tiling| covered + tiling.1 <= most) {
                    sums.entry(key + other).or_insert((covered + more, 0)).1 += ways * times;
                }
                budget.check().and_then(|()| lease.cover(PARTITION_BYTES * sums.capacity()))?;
            }
            all = sums.into_iter().map(|(key, (covered, ways))| (key, covered, ways)).collect();
        }
        Ok(all)
    }
}

impl Chains {
    /// The first axis is a single path or cycle, if either is.
    fn new(mut axes: [Axis; 2], slopes: u32, most: usize) -> Self {
        if axes[1].lengths.len() == 1 {
            axes.swap(0, 1);
        }
        Self { most: most.min(axes[0].side()).min(axes[1].side()), axes, slopes }
    }

    /// Each chain through one cell of a flat board: its number of pieces, and the board that it leaves. The cell has
    /// a path and an index on each axis, and a slope says whether a chain rises. Returns `None` if they are too many.
    fn around(
        axes: &[Axis; 2],
        cell: [(usize, usize); 2],
        slopes: &[bool],
        most: usize,
    ) -> Option<Vec<(usize, Self)>> {
        let room = [0, 1].map(|axis| [cell[axis].1, axes[axis].lengths[cell[axis].0] - 1 - cell[axis].1]);
        let mut rests = Vec::new();
        for (index, &rises) in slopes.iter().enumerate() {
            let [below, above] = if rises { [0, 1] } else { [1, 0] };
            for left in 0..=room[0][0].min(room[1][below]).min(most - 1) {
                // A lone piece has no slope, and is taken only once.
                for right in
                    usize::from(left == 0 && index > 0)..=room[0][1].min(room[1][above]).min(most - 1 - left)
                {
                    let (mut axes, taken) =
                        (axes.clone(), [[left, right], [[left, right][below], [left, right][above]]]);
                    for (axis, Axis { lengths, .. }) in axes.iter_mut().enumerate() {
                        lengths.splice(
                            cell[axis].0..=cell[axis].0,
                            [0, 1].map(|end| room[axis][end] - taken[axis][end]),
                        );
                        lengths.retain(|&length| length > 0);
                        lengths.resize(lengths.len().max(1), 0);
                    }
                    let pieces = left + right + 1;
                    rests.push((pieces, Self::new(axes, slopes.len() as u32, most - pieces)));
                    (rests.len() <= MOST_CHAINS_AROUND).then_some(())?;
                }
            }
        }
        Some(rests)
    }

    /// The length of a chain that closes on itself, if there can be one.
    fn closed_length(&self) -> Option<usize> {
        let [rows, columns] = &self.axes;
        Some(rows.lengths[0])
            .filter(|&length| rows.is_cyclic && columns.is_cyclic && columns.lengths[0] == length)
    }

    /// The length of the tile that has this place in a key.
    fn tile(&self, index: usize) -> usize {
        if index == CLOSED { self.closed_length().unwrap_or(usize::MAX) } else { index.max(1) }
    }

    /// For each length of a tile, its place in a key of mixed radix. Returns `None` if keys outgrow their word.
    fn places(&self) -> Option<Vec<u128>> {
        let (mut places, mut place) = (vec![0], 1u128);
        for index in 1..=self.most {
            places.push(place);
            place = place.checked_mul((self.most / self.tile(index) + 1) as u128)?;
        }
        Some(places)
    }

    fn cost(&self) -> Option<f64> {
        let (most, [first, second]) = (self.most as f64, &self.axes);
        let product = STEPS_PER_PRODUCT + most * most / 100.0;
        if first.lengths.len() == 1 {
            let tilings = |&length: &usize| (length as f64).min(most).powi(2) / 4.0;
            return Some(
                most * most * product * (1.0 + second.lengths[1..].iter().map(tilings).sum::<f64>() / 8.0),
            );
        }
        self.places()?;
        // This is Hardy and Ramanujan's estimate of the number of partitions.
        let partitions = |length: usize| {
            let n = (length as f64).min(most).max(1.0);
            (std::f64::consts::PI * (2.0 * n / 3.0).sqrt()).exp() / (4.0 * n * 3f64.sqrt())
        };
        let mut cost = 10.0 * STEPS_PER_PRODUCT * partitions(self.most);
        for axis in [first, second] {
            // A tiling is known by the places that are joined to the next, which are fewer than the pieces.
            let side = axis.side() as f64;
            (side.min(most * (side + 1.0).log2()) < f64::from(u128::BITS - 1)).then_some(())?;
            let before = |index: usize| partitions(axis.lengths[..index].iter().sum());
            cost += STEPS_PER_PAIR
                * (0..)
                    .zip(&axis.lengths)
                    .map(|(index, &length)| before(index) * partitions(length))
                    .sum::<f64>();
        }
        Some(cost)
    }

    /// By the number of pieces: the signed number of ways to place them all in chains of at least two.
    fn signed_chains(&self, budget: &Budget) -> Result<Vec<BigInt>> {
        let ([first, second], mut sums) = (&self.axes, vec![BigInt::ZERO; self.most + 1]);
        let sign = |attacks: usize| if attacks.is_multiple_of(2) { 1 } else { -1 };
        if let [length] = first.lengths[..] {
            let _lease = budget.lease(self.most.pow(2) * (64 + self.most / 4))?;
            for (tiles, row) in second.tilings_by_number(self.most, budget)?.into_iter().enumerate() {
                budget.check()?;
                let mut ways =
                    first.layings(length, tiles, 2 * tiles) * BigInt::from(self.slopes).pow(tiles as u32);
                for (covered, tilings) in row.into_iter().enumerate().skip(2 * tiles) {
                    sums[covered] += tilings * &ways * sign(covered - tiles);
                    ways = ways * (length - covered)
                        / (tiles + length - covered).saturating_sub(first.is_cyclic.into()).max(1);
                }
            }
            if self.closed_length().is_some_and(|length| length <= self.most) {
                sums[length] += BigInt::from(length * second.lengths.len()) * self.slopes * sign(length);
            }
            return Ok(sums);
        }
        let (places, may_close) =
            (self.places().expect("the offer has checked this"), self.closed_length().is_some());
        let rows = first.tilings_by_partition(&places, may_close, budget)?;
        let columns =
            (first != second).then(|| second.tilings_by_partition(&places, may_close, budget)).transpose()?;
        let columns: Option<FxHashMap<u128, u128>> =
            columns.map(|all| all.into_iter().map(|(key, _, ways)| (key, ways)).collect());
        let _lease = budget.lease(2 * PARTITION_BYTES * rows.len())?;
        for (mut key, covered, ways) in rows {
            let Some(&other) = columns.as_ref().map_or(Some(&ways), |columns| columns.get(&key)) else {
                continue;
            };
            let (mut term, mut attacks) = (BigInt::from(ways) * other, covered);
            while key > 0 {
                let index = places.partition_point(|&place| place <= key) - 1;
                // Each tile takes a slope and one of the equal tiles on the other axis, and a closed one a rotation.
                let choices = self.slopes as usize * if index == CLOSED { self.tile(index) } else { 1 };
                let mut copies = 0;
                while key >= places[index] {
                    (key, copies) = (key - places[index], copies + 1);
                    term *= choices * copies;
                }
                attacks -= if index == CLOSED { 0 } else { copies };
            }
            sums[covered] += term * sign(attacks);
        }
        Ok(sums)
    }
}
