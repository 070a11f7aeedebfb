//! Decides the targets of an optimum by the methods whose variables are lines.

use std::ops::Range;
use std::sync::Arc;

use super::targets::{Objective, TargetValues};
use crate::engine::{Annealing, Armies, CaseSearch, Cases, Found, RiderCover};
use crate::error::{Error, Result};
use crate::model::{Bitset, Slot};
use crate::problem::Extreme;
use crate::run::Budget;
use crate::run::checkpoint::key;

/// The sublattices wait until each would get so many steps. Hand-set.
const LEAST_SUBLATTICE_STEPS: u64 = 1_000_000;

/// A problem of riders, as points on lines. Its slots are those of the problem's model.
#[derive(Clone)]
pub(crate) enum RiderLines {
    /// With the slots of some sublattices, on which small covers are likely.
    Cover(Arc<RiderCover>, Vec<Vec<Slot>>),
    /// The sides are the army's kinds, and then the safe squares if there is a score.
    Armies(Arc<Armies>),
}

/// The search for a cover on one sublattice, which has none of a rank before this.
struct Sublattice {
    cover: RiderCover,
    rank: usize,
    search: Option<CaseSearch>,
}

/// The methods by lines at work on one optimum.
pub(super) struct LineSearch {
    problem: RiderLines,
    /// For armies, the size of each side at each rank. No size grows with the rank.
    sizes: Vec<Vec<usize>>,
    /// Whether the sizes make two sides alike, and the size of the first side if it never changes.
    is_symmetric: bool,
    constant_size: Option<usize>,
    annealing: Option<Annealing>,
    sublattices: Vec<Sublattice>,
    /// The rank that is being decided, with its search.
    current: Option<(usize, CaseSearch)>,
}

impl LineSearch {
    /// Returns `None` if the methods do not suit the objective.
    pub fn new(problem: &RiderLines, targets: &TargetValues) -> Option<Self> {
        let window = |rank: usize| {
            let window = targets.windows(rank).ok().filter(|windows| windows.len() == 1)?.pop()?;
            window.iter().all(|degrees| degrees.least <= degrees.most).then_some(window)
        };
        let (sizes, annealing) = match problem {
            RiderLines::Cover(..) => {
                let is_exact = |rank| window(rank).is_some_and(|window| window[0].span() == 1);
                (targets.extreme == Extreme::Min && (0..targets.len).all(is_exact)).then_some(())?;
                (Vec::new(), None)
            }
            RiderLines::Armies(armies) => {
                let sizes_at = |rank: usize| {
                    let pieces = window(rank)?.into_iter().map(|degrees| degrees.least as usize);
                    let safe = targets
                        .model
                        .score
                        .as_ref()
                        .map(|score| score.covers.len() - targets.value(rank) as usize);
                    Some(Vec::from_iter(pieces.chain(safe)))
                };
                let is_score = matches!(targets.objective, Objective::Score);
                (targets.extreme == if is_score { Extreme::Min } else { Extreme::Max }).then_some(())?;
                let sizes: Vec<Vec<usize>> = (0..targets.len).map(sizes_at).collect::<Option<_>>()?;
                sizes
                    .is_sorted_by(|better, worse| better.iter().zip(worse).all(|(a, b)| a >= b))
                    .then_some(())?;
                (sizes, Some(Annealing::new(armies)))
            }
        };
        let sublattices = match problem {
            RiderLines::Cover(cover, parts) => parts
                .iter()
                .map(|slots| Sublattice { cover: cover.confined_to(slots), rank: 0, search: None })
                .collect(),
            RiderLines::Armies(_) => Vec::new(),
        };
        Some(Self {
            is_symmetric: sizes.iter().all(|sizes| sizes[0] == sizes[1]),
            constant_size: sizes
                .first()
                .map(|sizes| sizes[0])
                .filter(|&size| sizes.iter().all(|sizes| sizes[0] == size)),
            problem: problem.clone(),
            sizes,
            annealing,
            sublattices,
            current: None,
        })
    }

    /// Whether there is an exact method, and not annealing alone.
    pub fn has_cases(&self) -> bool {
        !matches!(&self.problem, RiderLines::Armies(armies) if !armies.has_cases())
    }

    /// Whether the search is likely to beat branch and bound. Boxes seldom do where the first two families make no full grid.
    pub fn is_likely_best(&self) -> bool {
        !matches!(&self.problem, RiderLines::Cover(cover, _) if !cover.is_grid())
    }

    pub fn anneals(&self) -> bool {
        self.annealing.is_some()
    }

    pub fn description(&self) -> &'static str {
        match self.problem {
            RiderLines::Cover(..) => "occupied lines for the proof, in cases by the box of the empty lines",
            RiderLines::Armies(_) if self.has_cases() => {
                "colourings of the lines, by annealing and bounded by a flow"
            }
            RiderLines::Armies(_) => "colourings of the lines, by annealing",
        }
    }

    /// The number of ranks that a quick count of columns and rows refutes.
    pub fn refuted_at_once(&self) -> usize {
        let RiderLines::Armies(armies) = &self.problem else { return 0 };
        self.sizes.partition_point(|sizes| !armies.may_fit(sizes))
    }

    /// Looks for armies of a rank by annealing. The placement has the best rank that the colouring allows.
    pub fn anneal(&mut self, rank: usize, steps: u64, budget: &Budget) -> Result<Option<Vec<Slot>>> {
        let Some(annealing) = &mut self.annealing else { return Ok(None) };
        let Some(squares) = annealing.search(&self.sizes[rank], steps, budget)? else { return Ok(None) };
        let best = self
            .sizes
            .partition_point(|sizes| sizes.iter().zip(&squares).any(|(size, squares)| size > squares));
        Ok(Some(annealing.placement(&self.sizes[best])))
    }

    /// The rank to decide among the open ones. To refute armies refutes all larger ones, so only the last is needed.
    pub fn next(&self, open: Range<usize>) -> usize {
        if self.anneals() { open.end - 1 } else { open.start }
    }

    /// The share of the cases of a rank that its last turn refuted.
    pub fn last_progress(&self, rank: usize) -> f64 {
        self.current.as_ref().filter(|(own, _)| *own == rank).map_or(0.0, |(_, search)| search.last_progress)
    }

    /// The method's name, as `--verify` reports it.
    pub fn name(&self) -> &'static str {
        if self.anneals() { "colourings of the lines" } else { "occupied lines" }
    }

    /// Works on a rank for about so many steps. Its search is kept until another rank is asked for.
    pub fn decide(
        &mut self,
        rank: usize,
        targets: &TargetValues,
        steps: u64,
        budget: &Budget,
    ) -> Result<Found> {
        if self.current.as_ref().is_none_or(|(own, _)| *own != rank) {
            self.current = None;
            let Some(cases) = self.cases(rank, targets, steps, budget)? else { return Ok(Found::Undecided) };
            let problem = || key(&[&targets.key(false).as_str(), &rank]);
            self.current = Some((rank, CaseSearch::new(cases, problem, budget)?));
        }
        self.current.as_mut().map_or(Ok(Found::Undecided), |(_, search)| search.run(steps, budget))
    }

    /// Times a sample of the cases of a rank, for an estimate. Returns whether they could be set up.
    pub fn sample(&self, rank: usize, targets: &TargetValues, budget: &Budget) -> Result<bool> {
        let Some(cases) = self.cases(rank, targets, u64::MAX, budget)? else { return Ok(false) };
        CaseSearch::new(cases, String::new, budget)?.sample(budget).map(|()| true)
    }

    /// Looks for a cover of an open rank on each sublattice, for about so many steps in all. Each begins at the best rank,
    /// where the search is quickest, and goes on to the next when it has refuted one.
    pub fn try_sublattices(
        &mut self,
        open: Range<usize>,
        targets: &TargetValues,
        steps: u64,
        budget: &Budget,
    ) -> Result<Option<Vec<Slot>>> {
        let (budget, steps) = (&budget.without_checkpoint(), steps / self.sublattices.len().max(1) as u64);
        for Sublattice { cover, rank, search } in
            self.sublattices.iter_mut().filter(|_| steps >= LEAST_SUBLATTICE_STEPS)
        {
            if *rank < open.start {
                (*rank, *search) = (open.start, None);
            }
            while *rank < open.end {
                if search.is_none()
                    && let Some(cases) = cover_cases(cover, *rank, targets, steps, budget)?
                {
                    *search = Some(CaseSearch::new(cases, String::new, budget)?);
                }
                match search.as_mut().map_or(Ok(Found::Undecided), |search| search.run(steps, budget))? {
                    Found::Placement(slots) => return Ok(Some(slots)),
                    Found::Nothing => (*rank, *search) = (*rank + 1, None),
                    Found::Undecided => break,
                }
            }
        }
        Ok(None)
    }

    /// Returns `None` if a round of so many steps does not repay the setup, or if the memory has no room.
    fn cases(
        &self,
        rank: usize,
        targets: &TargetValues,
        steps: u64,
        budget: &Budget,
    ) -> Result<Option<Box<dyn Cases>>> {
        match &self.problem {
            RiderLines::Cover(cover, _) => cover_cases(cover, rank, targets, steps, budget),
            RiderLines::Armies(armies) => armies
                .cases([self.sizes[rank][0], self.sizes[rank][1]], self.is_symmetric, self.constant_size)
                .map(Some),
        }
    }
}

fn cover_cases(
    cover: &RiderCover,
    rank: usize,
    targets: &TargetValues,
    steps: u64,
    budget: &Budget,
) -> Result<Option<Box<dyn Cases>>> {
    let pieces = targets.windows(rank)?[0][0].least as usize;
    if cover.setup_steps(pieces) > steps {
        return Ok(None);
    }
    let model = targets.model.clone();
    let accepts = move |slots: &[Slot]| {
        let placed = Bitset::of(model.len(), slots.iter().copied());
        model.others_hold(|slot| placed.contains(slot))
    };
    match cover.cases(pieces, Box::new(accepts), budget) {
        Err(Error::OutOfMemory(_)) => Ok(None),
        cases => cases.map(Some),
    }
}
