//! A problem in the formats of other programs.

use super::Options;
use super::optimum::with_optimum_resolved;
use crate::engine::sat::{self, Demand};
use crate::error::{Complaint, Result};
use crate::model::Cnf;
use crate::model::{Conflicts, Counted, Model, Slot, compile};
use crate::problem::{Equivalence, Man, Problem};
use crate::run::{Budget, Lease};

const MOST_EDGES: usize = 1 << 24;

/// What [`export`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// A formula in DIMACS CNF, with one solution for each placement.
    Cnf,
    /// The conflict graph in DIMACS edge format. Its independent sets are the placements of any number of
    /// pieces, since a graph cannot hold the army's numbers.
    Graph,
    /// The conflict graph in Graphviz's DOT.
    Dot,
}

impl ExportFormat {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Cnf, Self::Graph, Self::Dot];

    /// The format's name in a request.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cnf => "cnf",
            Self::Graph => "graph",
            Self::Dot => "dot",
        }
    }
}

/// The answer of [`export`]. Its `Display` writes the whole file.
pub struct Export {
    pub(crate) problem: Problem,
    /// The piece that each slot represents.
    pub(crate) men: Vec<Man>,
    pub(crate) body: Body,
    /// Whether the body leaves it to the army's numbers that no line or region is empty.
    pub(crate) has_implied_covers: bool,
    _lease: Lease,
}

/// The content of an export. Edges are in ascending order, each with its lower slot first.
pub(crate) enum Body {
    Cnf(Cnf),
    Graph(Vec<[Slot; 2]>),
    Dot(Vec<[Slot; 2]>),
}

impl std::fmt::Debug for Export {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Export").field("problem", &self.problem).finish_non_exhaustive()
    }
}

/// Translates a problem to a Boolean formula or a graph, for another program to solve. There is a variable or
/// a vertex for each kind of piece on each cell.
///
/// ```
/// use bezzel::{Budget, ExportFormat, Problem};
///
/// let graph = bezzel::export(&Problem::parse("3x3", "knights")?, ExportFormat::Graph, &Budget::default())?;
/// assert!(graph.to_string().contains("p edge 9 8"));
/// # Ok::<(), bezzel::Error>(())
/// ```
///
/// # Errors
/// Fails if the army has a k with no value, if the problem counts placements up to symmetry, if a graph
/// cannot express the rules, if the file would be past the limit, or if the budget is spent.
pub fn export(problem: &Problem, format: ExportFormat, budget: &Budget) -> Result<Export> {
    let refuse = |complaint: Complaint, mend: &str| Err(complaint.mend(mend).into());
    let problem =
        &*with_optimum_resolved(problem, &Options { budget: budget.clone(), ..Options::default() })?;
    if problem.unfixed().equivalence != Equivalence::default() {
        let complaint = Complaint::new("an export has every placement, not their classes");
        return refuse(complaint, "leave out the symmetry options");
    }
    let compiled = compile(problem, Counted::WhereNeeded, budget)?;
    if format != ExportFormat::Cnf && !compiled.model.has_only_conflicts() {
        let cause = "a graph holds only conflicts between two pieces, but these rules ask for more";
        return refuse(Complaint::new(cause).about("format"), "export the format `cnf`");
    }
    let (model, mut lease) = (&compiled.model, compiled.lease);
    let body = match format {
        ExportFormat::Cnf => Body::Cnf(sat::encode(model, &compiled.given, &[Demand::of(model)], budget)?),
        ExportFormat::Graph => Body::Graph(edges(model, &mut lease, budget)?),
        ExportFormat::Dot => Body::Dot(edges(model, &mut lease, budget)?),
    };
    Ok(Export {
        problem: problem.clone(),
        men: compiled.slots.men,
        body,
        has_implied_covers: compiled.has_implied_covers,
        _lease: lease,
    })
}

/// The edges of the conflict graph, with each line expanded into its pairs.
fn edges(model: &Model, lease: &mut Lease, budget: &Budget) -> Result<Vec<[Slot; 2]>> {
    let conflicts = Conflicts::of(model);
    let mut edges = Vec::new();
    for slot in model.slots() {
        budget.check()?;
        let mut later: Vec<Slot> = conflicts.neighbours(slot).filter(|&other| other > slot).collect();
        later.sort_unstable();
        later.dedup();
        if edges.len() + later.len() > MOST_EDGES {
            let cause = format!("the graph is too large: the limit is {MOST_EDGES} edges");
            return Err(Complaint::new(cause).about("format").mend("export the format `cnf`").past_limit());
        }
        lease.grow(2 * size_of::<[Slot; 2]>() * later.len())?;
        edges.extend(later.into_iter().map(|other| [slot, other]));
    }
    Ok(edges)
}
