//! Decides the targets of an optimum by the methods whose variables are lines.

use std::sync::Arc;

use super::targets::{Objective, TargetValues};
use crate::engine::{Annealing, Armies, CaseSearch, Cases, RiderCover};
use crate::error::Result;
use crate::model::{Bitset, Slot};
use crate::problem::Extreme;
use crate::run::Budget;
use crate::run::checkpoint::key;

/// A problem of riders, as points on lines. Its slots are those of the problem's model.
#[derive(Clone)]
pub(crate) enum RiderLines {
    Cover(Arc<RiderCover>),
    /// The sides are the army's kinds, and then the safe squares if there is a score.
    Armies(Arc<Armies>),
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
            RiderLines::Cover(_) => {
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
        Some(Self {
            is_symmetric: sizes.iter().all(|sizes| sizes[0] == sizes[1]),
            constant_size: sizes
                .first()
                .map(|sizes| sizes[0])
                .filter(|&size| sizes.iter().all(|sizes| sizes[0] == size)),
            problem: problem.clone(),
            sizes,
            annealing,
            current: None,
        })
    }

    /// Whether there is an exact method, and not annealing alone.
    pub fn has_cases(&self) -> bool {
        !matches!(&self.problem, RiderLines::Armies(armies) if !armies.has_cases())
    }

    pub fn anneals(&self) -> bool {
        self.annealing.is_some()
    }

    pub fn description(&self) -> &'static str {
        match self.problem {
            RiderLines::Cover(_) => "occupied lines for the proof, in cases by the box of the empty lines",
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
    pub fn anneal(&mut self, rank: usize, steps: usize, budget: &Budget) -> Result<Option<Vec<Slot>>> {
        let Some(annealing) = &mut self.annealing else { return Ok(None) };
        let Some(squares) = annealing.search(&self.sizes[rank], steps, budget)? else { return Ok(None) };
        let best = self
            .sizes
            .partition_point(|sizes| sizes.iter().zip(&squares).any(|(size, squares)| size > squares));
        Ok(Some(annealing.placement(&self.sizes[best])))
    }

    /// The rank to decide among the open ones. To refute armies refutes all larger ones, so only the last is needed.
    pub fn next(&self, open: std::ops::Range<usize>) -> usize {
        if self.anneals() { open.end - 1 } else { open.start }
    }

    /// The share of the cases of a rank that are refuted.
    pub fn progress(&self, rank: usize) -> f64 {
        self.current.as_ref().filter(|(own, _)| *own == rank).map_or(0.0, |(_, search)| search.progress())
    }

    /// The search that decides a rank. It is kept until another rank is asked for.
    pub fn search(
        &mut self,
        rank: usize,
        targets: &TargetValues,
        budget: &Budget,
    ) -> Result<&mut CaseSearch> {
        if self.current.as_ref().is_none_or(|(own, _)| *own != rank) {
            let problem = || key(&[&targets.key(false).as_str(), &rank]);
            self.current = Some((rank, CaseSearch::new(self.cases(rank, targets)?, problem, budget)?));
        }
        Ok(&mut self.current.as_mut().expect("it was just made").1)
    }

    fn cases(&self, rank: usize, targets: &TargetValues) -> Result<Box<dyn Cases>> {
        match &self.problem {
            RiderLines::Cover(cover) => {
                let (model, pieces) = (targets.model.clone(), targets.windows(rank)?[0][0].least as usize);
                let accepts = move |slots: &[Slot]| {
                    let placed = Bitset::of(model.len(), slots.iter().copied());
                    model.others_hold(|slot| placed.contains(slot))
                };
                cover.cases(pieces, Box::new(accepts))
            }
            RiderLines::Armies(armies) => armies.cases(
                [self.sizes[rank][0], self.sizes[rank][1]],
                self.is_symmetric,
                self.constant_size,
            ),
        }
    }
}
