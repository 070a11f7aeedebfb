//! What a placement must obey.

use super::{Cell, Family, Orthodox, Problem, Quota};
use crate::error::{Complaint, Result};

/// What a placement must obey. Pieces and walls block riders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// No piece attacks another.
    Peace,
    /// Every square is occupied or attacked.
    Cover,
    /// Every square is attacked, occupied ones too.
    Guard,
    /// Peace, and no piece of the army's kinds can be added, whatever the army's numbers.
    Maximal,
    /// Always holds.
    Any,
}

impl Rule {
    /// Every rule.
    pub const ALL: &[Self] = &[Self::Peace, Self::Cover, Self::Guard, Self::Maximal, Self::Any];

    /// The name that `--rule` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Peace => "peace",
            Self::Cover => "cover",
            Self::Guard => "guard",
            Self::Maximal => "maximal",
            Self::Any => "any",
        }
    }
}

/// How many of the targets are attacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Score {
    /// Whether an occupied square counts too.
    pub occupied: bool,
    pub squares: Quota,
}

/// All that a placement must obey, beside the army's numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rules {
    pub list: Vec<Rule>,
    /// If not, the list is a default, which a question may replace with its own.
    pub is_chosen: bool,
    /// No two bishops stand on one colour.
    pub opposite_bishops: bool,
    /// Only `coverage` sets this, to ask for its optima.
    pub score: Option<Score>,
    /// How many pieces the kinds with no number have together. Only `max` and `min` set this.
    pub pool: Option<Quota>,
}

impl Rules {
    pub fn by_default(rule: Rule) -> Self {
        Self { list: vec![rule], is_chosen: false, opposite_bishops: false, score: None, pool: None }
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.list.contains(&rule)
    }

    pub fn want_peace(&self) -> bool {
        self.has(Rule::Peace) || self.has(Rule::Maximal)
    }

    /// Whether anything asks which squares are attacked, or for more pieces.
    pub fn want_covers(&self) -> bool {
        self.score.is_some() || self.list.iter().any(|rule| !matches!(rule, Rule::Peace | Rule::Any))
    }
}

macro_rules! rule_builders {
    ($($owner:ty),+) => {$(
        impl $owner {
            /// Replaces the default rule. All of these must hold.
            #[must_use]
            pub fn with_rules(mut self, rules: &[Rule]) -> Self {
                (self.rules.list, self.rules.is_chosen) = (rules.to_vec(), true);
                self
            }

            /// Lets no two bishops stand on squares of one colour.
            #[must_use]
            pub fn opposite_bishops(mut self) -> Self {
                self.rules.opposite_bishops = true;
                self
            }

            /// Takes this rule, unless rules have been chosen.
            #[must_use]
            pub fn with_default_rule(mut self, rule: Rule) -> Self {
                if !self.rules.is_chosen {
                    self.rules.list = vec![rule];
                }
                self
            }
        }
    )+};
}

rule_builders!(Problem, Family);

impl Problem {
    /// The bishops' place in the army, which may have at most two if they are to be opposite.
    pub(crate) fn opposite_kind(&self) -> Result<usize> {
        let bishops = self
            .army
            .iter()
            .position(|kind| kind.piece.orthodox() == Some(Orthodox::Bishop) && kind.quota.most <= 2);
        bishops.ok_or_else(|| {
            Complaint::new("opposite bishops need an army with at most two bishops")
                .mend("write `2 bishops`")
                .into()
        })
    }

    /// The kinds that [`Rules::pool`] counts.
    pub(crate) fn pooled(&self) -> impl Iterator<Item = usize> {
        (0..self.army.len()).filter(|&kind| self.rules.pool.is_some() && self.army[kind].quota == Quota::ANY)
    }

    /// The quota of each kind, where the first of the pooled kinds stands for them all.
    pub(crate) fn quotas(&self) -> impl Iterator<Item = Quota> {
        let mut pool = self.rules.pool;
        let pooled = |pool: &mut Quota| std::mem::replace(pool, Quota { least: 0, most: 0 });
        self.army
            .iter()
            .map(move |kind| pool.as_mut().filter(|_| kind.quota == Quota::ANY).map_or(kind.quota, pooled))
    }

    /// The squares that need covering, ascending: those named, or else all that are not closed.
    pub(crate) fn targets(&self) -> impl Iterator<Item = Cell> {
        let all = self
            .targets
            .is_none()
            .then(|| self.board.geometry.cells().filter(|&cell| !self.board.mark(cell).is_closed()));
        self.targets.iter().flatten().copied().chain(all.into_iter().flatten())
    }
}
