//! The vertices of a polytope whose facets move linearly with n, as they are at one n and for some way below it (Clauss and Loechner,
//! "Parametric analysis of polyhedral iteration spaces", 1998).
//!
//! Each slab is widened by a random infinitesimal of its own. That adds no integer point, and leaves exactly as many facets
//! at each vertex as there are dimensions. The pivots of the simplex method then lead along the edges to every vertex,
//! so the cost is proportional to their number.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Sub};

use num_integer::Integer;
use rand::{Rng, SeedableRng};
use rustc_hash::FxHashSet;

use crate::algebra::Random;
use crate::algebra::montgomery::inverse_of_odd;
use crate::error::Result;

/// The most dimensions.
pub(super) const MOST_RANK: usize = 20;
/// Every minor must be below this.
const MINOR_LIMIT: u64 = 1 << 30;
/// The random widenings are below this, and so are the entries of Brion's λ. A sum of 32 products of one with a minor fits a word.
pub(super) const RANDOM_LIMIT: i64 = 1 << 27;

/// `slope`·n + `start`. Callers keep the slope below 2^20 and the start below 2^45, as the limits on boards do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Linear {
    pub slope: i64,
    pub start: i128,
}

/// The points at which a linear form lies between a lower and an upper end, which are included and move with n.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct MovingSlab {
    pub form: Vec<i128>,
    pub ends: [Linear; 2],
}

/// A vertex, as the point at one end of each of some slabs.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    /// Those slabs, one for each dimension.
    pub basis: [u8; MOST_RANK],
    /// The slabs at whose upper ends it lies, as bits.
    pub uppers: u64,
    /// The absolute determinant of their forms.
    pub determinant: i64,
}

/// The vertices of a polytope.
pub(crate) struct Vertices<'a> {
    pub(super) slabs: &'a [MovingSlab],
    pub(super) rank: usize,
    pub(super) all: Vec<Vertex>,
    /// For each vertex, row by row: the inverse of the matrix of its forms, times its determinant.
    adjugates: Vec<i32>,
    /// Whether a reflection in a point keeps the polytope and the lattice. Then only one vertex of each opposite pair is
    /// listed.
    pub(super) is_symmetric: bool,
    /// From this n up to the one that was asked for, the vertices lie on the same facets.
    pub settled: usize,
    /// Whether they do so for all later n too.
    pub is_final: bool,
}

/// A form's value at the n that was asked for, plus an infinitesimal. Those two decide the order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Value {
    whole: i128,
    infinitesimal: i64,
    /// What it gains when n grows by 1.
    slope: i64,
}

/// A vertex, with each slab's form and then each coordinate as a combination of the forms of its basis. The weights are
/// multiplied by the determinant, which makes them minors.
#[derive(Clone)]
struct Tableau {
    vertex: Vertex,
    weights: Vec<i64>,
}

/// Why a search gives no vertices.
enum Obstacle {
    /// The widenings were not generic.
    Tie,
    MinorTooLarge,
}

/// One search, with one choice of the widenings.
struct Search<'a> {
    n: usize,
    ends: Vec<[Value; 2]>,
    found: Vertices<'a>,
    /// The vertices that have been reached, each by the bits of its slabs and of its upper ends.
    reached: FxHashSet<[u64; 2]>,
    /// Those whose edges have not yet been followed.
    pending: Vec<Tableau>,
}

impl Add for Value {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let infinitesimal = self.infinitesimal + other.infinitesimal;
        Self { slope: self.slope + other.slope, whole: self.whole + other.whole, infinitesimal }
    }
}

impl Mul<i64> for Value {
    type Output = Self;

    fn mul(self, factor: i64) -> Self {
        let infinitesimal = self.infinitesimal * factor;
        Self { slope: self.slope * factor, whole: self.whole * i128::from(factor), infinitesimal }
    }
}

impl Sub for Value {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1
    }
}

impl Value {
    fn is_zero(&self) -> bool {
        self.whole == 0 && self.infinitesimal == 0
    }

    /// Compares two values, each over a positive divisor.
    #[inline]
    fn compare_ratios((a, under_a): (Self, i64), (b, under_b): (Self, i64)) -> Ordering {
        let compare = |a: i128, b: i128| (a * i128::from(under_b)).cmp(&(b * i128::from(under_a)));
        compare(a.whole, b.whole).then_with(|| compare(a.infinitesimal.into(), b.infinitesimal.into()))
    }
}

impl Vertex {
    pub fn is_upper(&self, slab: usize) -> bool {
        self.uppers >> slab & 1 == 1
    }

    /// 1 if the edge that leaves the facet of this column raises its form, and otherwise -1.
    fn inward(&self, column: usize) -> i64 {
        if self.is_upper(self.basis[column].into()) { -1 } else { 1 }
    }

    /// The vertex with another end in one column. The determinant is left as it was.
    fn exchanged(mut self, column: usize, slab: usize, is_upper: bool) -> Self {
        self.uppers = self.uppers & !(1 << self.basis[column]) | u64::from(is_upper) << slab;
        self.basis[column] = slab as u8;
        self
    }

    fn slabs(&self, rank: usize) -> u64 {
        self.basis[..rank].iter().map(|slab| 1 << slab).sum()
    }
}

impl Tableau {
    /// The tableau of a vertex that has another slab in one column, by Bareiss's rule.
    fn pivoted(&self, mut vertex: Vertex, column: usize, rank: usize) -> Result<Self, Obstacle> {
        let pivots = &self.weights[usize::from(vertex.basis[column]) * rank..][..rank];
        let (sign, old) = (pivots[column].signum(), self.vertex.determinant);
        vertex.determinant = pivots[column].abs();
        // The division by the old determinant is exact, so it is a shift and a multiplication modulo 2^64.
        let shift = old.trailing_zeros();
        let inverse = inverse_of_odd((old >> shift) as u64) as i64;
        let (mut weights, mut bits) = (self.weights.clone(), 0);
        for row in weights.chunks_exact_mut(rank).filter(|row| row[column] != 0 || vertex.determinant != old)
        {
            let own = sign * row[column];
            for (weight, pivot) in row.iter_mut().zip(pivots) {
                *weight = ((*weight * vertex.determinant - own * pivot) >> shift).wrapping_mul(inverse);
                bits |= weight.unsigned_abs();
            }
            row[column] = own;
        }
        if bits < MINOR_LIMIT { Ok(Self { vertex, weights }) } else { Err(Obstacle::MinorTooLarge) }
    }
}

impl<'a> Vertices<'a> {
    /// The vertices at one n, up to 2^24. The forms must span the space. Returns `None` if a minor is too large, or if there
    /// are too many dimensions or slabs. `reserve` is called often with the bytes in use, and may stop the work.
    pub fn at(
        n: usize,
        slabs: &'a [MovingSlab],
        reserve: &mut dyn FnMut(usize) -> Result<()>,
    ) -> Result<Option<Self>> {
        /// The number of vertices between two calls of `reserve`.
        const PERIOD: usize = 1 << 10;
        let rank = slabs[0].form.len();
        let is_small =
            |slab: &MovingSlab| slab.form.iter().all(|entry| entry.unsigned_abs() < MINOR_LIMIT.into());
        if rank > MOST_RANK || slabs.len() > u64::BITS as usize || !slabs.iter().all(is_small) {
            return Ok(None);
        }
        let mut random = Random::seed_from_u64(0);
        loop {
            let mut search = Search::new(n, slabs, &mut random);
            let mut outcome = search.begin();
            while let Some(tableau) = search.pending.pop().filter(|_| outcome.is_ok()) {
                outcome = search.visit(&tableau);
                if search.found.all.len().is_multiple_of(PERIOD) {
                    let each =
                        size_of::<Vertex>() + 2 * size_of::<[u64; 2]>() + size_of::<i32>() * rank * rank;
                    reserve(
                        2 * each * search.reached.len()
                            + size_of_val(&tableau.weights[..]) * search.pending.len(),
                    )?;
                }
            }
            match outcome {
                Ok(()) => return Ok(Some(search.found)),
                Err(Obstacle::MinorTooLarge) => return Ok(None),
                Err(Obstacle::Tie) => {}
            }
        }
    }

    /// Each listed vertex, with its adjugate.
    pub(super) fn each(&self) -> impl Iterator<Item = (&Vertex, &[i32])> {
        self.all.iter().zip(self.adjugates.chunks_exact(self.rank * self.rank))
    }

    /// How fast each vertex moves with n, as a denominator and numerators in lowest terms. Some are repeated.
    pub fn velocities(&self) -> impl Iterator<Item = (i128, Vec<i128>)> {
        self.each().flat_map(move |(vertex, adjugate)| {
            [false, true].into_iter().take(1 + usize::from(self.is_symmetric)).map(move |is_opposite| {
                let term = |(&entry, &slab): (&i32, &u8)| {
                    let end = usize::from(vertex.is_upper(slab.into()) != is_opposite);
                    i128::from(entry) * i128::from(self.slabs[usize::from(slab)].ends[end].slope)
                };
                let rows = adjugate.chunks_exact(self.rank);
                let numerators: Vec<i128> =
                    rows.map(|row| row.iter().zip(&vertex.basis).map(term).sum()).collect();
                let common =
                    numerators.iter().fold(vertex.determinant.into(), |common: i128, own| common.gcd(own));
                (i128::from(vertex.determinant) / common, numerators.iter().map(|own| own / common).collect())
            })
        })
    }

    /// Notes that the vertices rest on a value being positive, as it is at n.
    #[inline]
    fn rest_on(&mut self, Value { whole, infinitesimal, slope }: Value, n: usize) {
        let room = whole - i128::from(infinitesimal < 0);
        if room < i128::from(slope) * (n - self.settled) as i128 {
            self.settled = n - (room / i128::from(slope)) as usize;
        }
        self.is_final &= slope >= 0;
    }

    /// The greatest determinant of a vertex.
    pub fn largest_determinant(&self) -> i64 {
        self.all.iter().map(|vertex| vertex.determinant).max().unwrap_or(1)
    }
}

impl<'a> Search<'a> {
    fn new(n: usize, slabs: &'a [MovingSlab], random: &mut Random) -> Self {
        let widened = |slab: &MovingSlab| {
            let widening = random.random_range(1..RANDOM_LIMIT);
            [(slab.ends[0], -widening), (slab.ends[1], widening)].map(
                |(Linear { slope, start }, infinitesimal)| Value {
                    whole: start + i128::from(slope) * n as i128,
                    infinitesimal,
                    slope,
                },
            )
        };
        let rank = slabs[0].form.len();
        Self {
            n,
            ends: slabs.iter().map(widened).collect(),
            found: Vertices {
                slabs,
                rank,
                all: Vec::new(),
                adjugates: Vec::new(),
                is_symmetric: false,
                settled: 0,
                is_final: true,
            },
            reached: FxHashSet::default(),
            pending: Vec::new(),
        }
    }

    /// Some basis of slabs, at their lower ends.
    fn first_tableau(&self) -> Result<Tableau, Obstacle> {
        let Vertices { slabs, rank, .. } = self.found;
        let forms = slabs.iter().flat_map(|slab| &slab.form).map(|&entry| entry as i64);
        let identity = (0..rank * rank).map(|at| i64::from(at / rank == at % rank));
        let vertex = Vertex { basis: [0; MOST_RANK], uppers: 0, determinant: 1 };
        (0..rank).try_fold(Tableau { vertex, weights: forms.chain(identity).collect() }, |tableau, column| {
            let weight = |slab: &usize| tableau.weights[slab * rank + column].abs();
            let slab =
                (0..slabs.len()).filter(|slab| weight(slab) != 0).min_by_key(weight).expect("the forms span");
            tableau.pivoted(tableau.vertex.exchanged(column, slab, false), column, rank)
        })
    }

    /// The combination, by one row of a tableau, of a value for each slab of its basis.
    #[inline]
    fn combination(&self, tableau: &Tableau, row: usize, value: impl Fn(usize) -> Value) -> Value {
        let weights = &tableau.weights[row * self.found.rank..][..self.found.rank];
        let terms =
            weights.iter().zip(&tableau.vertex.basis).map(|(&weight, &slab)| value(slab.into()) * weight);
        terms.fold(Value::default(), Add::add)
    }

    /// How far a vertex is inside the lower and the upper end of a slab, times its determinant.
    #[inline]
    fn slacks(&self, tableau: &Tableau, slab: usize) -> [Value; 2] {
        let vertex = &tableau.vertex;
        let value = self.combination(tableau, slab, |own| self.ends[own][usize::from(vertex.is_upper(own))]);
        [value - self.ends[slab][0] * vertex.determinant, self.ends[slab][1] * vertex.determinant - value]
    }

    /// Finds one vertex by the dual simplex method, with Bland's rule against cycling. If the polytope is empty,
    /// it finds instead for which n the same reason holds.
    fn begin(&mut self) -> Result<(), Obstacle> {
        let (rank, slabs) = (self.found.rank, self.ends.len());
        if let Some(&[low, high]) = self.ends.iter().find(|[low, high]| low > high) {
            self.found.rest_on(low - high, self.n);
            return Ok(());
        }
        let mut tableau = self.first_tableau()?;
        let violation = |tableau: &Tableau, slab: usize| {
            let slacks = self.slacks(tableau, slab);
            (0..2).find(|&end| slacks[end] < Value::default()).map(|end| (slab, end == 1, slacks[end]))
        };
        while let Some((slab, is_upper, slack)) = (0..slabs).find_map(|slab| violation(&tableau, slab)) {
            let vertex = tableau.vertex;
            let helps = |column: &usize| {
                tableau.weights[slab * rank + column] * vertex.inward(*column) * if is_upper { -1 } else { 1 }
                    > 0
            };
            let Some(column) = (0..rank).filter(helps).min_by_key(|&column| vertex.basis[column]) else {
                if slack.is_zero() {
                    return Err(Obstacle::Tie);
                }
                self.found.rest_on(slack * -1, self.n);
                return Ok(());
            };
            tableau = tableau.pivoted(vertex.exchanged(column, slab, is_upper), column, rank)?;
        }
        self.ends.iter().for_each(|&[low, high]| self.found.rest_on(high - low, self.n));
        self.found.is_symmetric = self.is_symmetric(&tableau);
        self.reach(&tableau.vertex);
        self.pending.push(tableau);
        Ok(())
    }

    /// Whether, for every n, some integer point gives each form the sum of its two ends.
    fn is_symmetric(&self, tableau: &Tableau) -> bool {
        let (sum, determinant) =
            (|slab: usize| self.ends[slab][0] + self.ends[slab][1], tableau.vertex.determinant);
        (0..self.ends.len() + self.found.rank).all(|row| {
            let value = self.combination(tableau, row, sum);
            if row < self.ends.len() {
                value == sum(row) * determinant
            } else {
                value.slope % determinant == 0 && value.whole % i128::from(determinant) == 0
            }
        })
    }

    /// Marks a vertex as reached, and says whether it is new.
    fn reach(&mut self, vertex: &Vertex) -> bool {
        let slabs = vertex.slabs(self.found.rank);
        let opposite = if self.found.is_symmetric { slabs ^ vertex.uppers } else { vertex.uppers };
        self.reached.insert([slabs, vertex.uppers.min(opposite)])
    }

    /// Lists a vertex, and follows each of its edges to the first facet that stops it.
    fn visit(&mut self, tableau: &Tableau) -> Result<(), Obstacle> {
        let (rank, vertex) = (self.found.rank, tableau.vertex);
        // For each edge: its length, as a value over a divisor, and the end at which it stops.
        let mut stops = [((Value::default(), 1), 0, false); MOST_RANK];
        for (stop, slab) in stops.iter_mut().zip(vertex.basis[..rank].iter().map(|&slab| usize::from(slab))) {
            *stop = ((self.ends[slab][1] - self.ends[slab][0], 1), slab, !vertex.is_upper(slab));
        }
        let basis = vertex.slabs(rank);
        for slab in (0..self.ends.len()).filter(|slab| basis >> slab & 1 == 0) {
            let slacks = self.slacks(tableau, slab);
            if slacks.iter().any(Value::is_zero) {
                return Err(Obstacle::Tie);
            }
            slacks.into_iter().for_each(|slack| self.found.rest_on(slack, self.n));
            let weights = tableau.weights[slab * rank..][..rank].iter().enumerate();
            for (column, &weight) in weights.filter(|(_, weight)| **weight != 0) {
                let is_upper = weight * vertex.inward(column) > 0;
                let length = (slacks[usize::from(is_upper)], weight.abs());
                if Value::compare_ratios(length, stops[column].0).is_lt() {
                    stops[column] = (length, slab, is_upper);
                }
            }
        }
        for (column, &(_, slab, is_upper)) in stops[..rank].iter().enumerate() {
            let next = vertex.exchanged(column, slab, is_upper);
            if self.reach(&next) {
                self.pending.push(tableau.pivoted(next, column, rank)?);
            }
        }
        self.found.all.push(vertex);
        self.found
            .adjugates
            .extend(tableau.weights[self.ends.len() * rank..].iter().map(|&entry| entry as i32));
        Ok(())
    }
}
