//! What a placement must obey.

use super::{Cell, Family, Orthodox, Piece, Problem, Quota};
use crate::error::{Complaint, Result};

/// What a placement must obey. Pieces and walls block riders. A blocker may always be attacked.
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
    /// No piece attacks its own kind. Other kinds are not in the way.
    KindPeace,
    /// No piece attacks one of the other colour.
    ColourPeace,
    /// Each piece attacks exactly so many others.
    Attacks(u32),
    /// There is a piece, and attacks, taken both ways, join all the pieces. Blockers are left out.
    Connected,
}

impl Rule {
    /// Every rule that takes no number.
    pub const ALL: &[Self] = &[
        Self::Peace,
        Self::Cover,
        Self::Guard,
        Self::Maximal,
        Self::Any,
        Self::KindPeace,
        Self::ColourPeace,
        Self::Connected,
    ];

    /// Its name in a request, without its number.
    pub fn name(self) -> &'static str {
        match self {
            Self::Peace => "peace",
            Self::Cover => "cover",
            Self::Guard => "guard",
            Self::Maximal => "maximal",
            Self::Any => "any",
            Self::KindPeace => "kind-peace",
            Self::ColourPeace => "colour-peace",
            Self::Attacks(_) => "attacks",
            Self::Connected => "connected",
        }
    }
}

/// How many of the targets are attacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Score {
    /// Whether an occupied square counts as attacked.
    pub occupied: bool,
    pub squares: Quota,
}

/// All that a placement must obey, beside the army's numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rules {
    pub list: Vec<Rule>,
    /// Whether the user chose the list. Otherwise it is a default, which a question may replace with its own.
    pub is_chosen: bool,
    /// No two bishops of one side stand on one colour.
    pub opposite_bishops: bool,
    /// A constraint on the number of squares attacked. Only `coverage` sets it, to ask for its optima.
    pub score: Option<Score>,
    /// A constraint on the total number of pieces of the kinds that have no number of their own. Only `max`
    /// and `min` set it.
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
        self.has(Rule::Peace) || self.has(Rule::Maximal) || self.has(Rule::Attacks(0))
    }

    /// Whether the rules need cover constraints: they ask which squares are attacked, or whether another
    /// piece fits.
    pub fn want_covers(&self) -> bool {
        self.score.is_some()
            || self.list.iter().any(|rule| matches!(rule, Rule::Cover | Rule::Guard | Rule::Maximal))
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
    /// Refuses rules that make no sense for the army.
    pub(crate) fn check_rules(&self) -> Result<()> {
        let most_bishops = self.bishops().map(|kind| self.army[kind].quota.most).max();
        let shades = self.board.geometry.shades() as u64;
        if self.rules.opposite_bishops && most_bishops.is_none_or(|most| most > shades) {
            let most = if shades == 2 { "two" } else { "three" };
            let cause = format!("opposite bishops need an army with at most {most} bishops");
            return Err(Complaint::new(cause).about("opposite-bishops").mend("write `2 bishops`").into());
        }
        self.check_colours()
    }

    /// Refuses `colour-peace` if a piece that attacks has no colour.
    pub(crate) fn check_colours(&self) -> Result<()> {
        let is_plain = |piece: &&Piece| piece.side().is_none() && !piece.is_blocker();
        match self.pieces().find(is_plain).filter(|_| self.rules.has(Rule::ColourPeace)) {
            None => Ok(()),
            Some(piece) => {
                let many = piece.plural();
                let complaint =
                    Complaint::new(format!("`colour-peace` needs colours, and the {many} have none"));
                Err(complaint.about("rule").mend(format!("write `white {many}` or `black {many}`")).into())
            }
        }
    }

    /// The kinds that are bishops: one, or one for each side.
    pub(crate) fn bishops(&self) -> impl Iterator<Item = usize> {
        (0..self.army.len()).filter(|&kind| self.army[kind].piece.orthodox() == Some(Orthodox::Bishop))
    }

    /// Whether a further piece can end an attack under peace, or begin one between two others.
    pub(crate) fn has_blockers_or_hoppers(&self) -> bool {
        self.army.iter().any(|kind| kind.piece.is_blocker() || !kind.reach.hops.is_empty())
    }

    /// The kinds that [`Rules::pool`] counts.
    pub(crate) fn pooled(&self) -> impl Iterator<Item = usize> {
        (0..self.army.len()).filter(|&kind| self.rules.pool.is_some() && self.army[kind].quota == Quota::ANY)
    }

    /// The quota of each kind, except that the first pooled kind gets the whole pool and the other pooled
    /// kinds get 0.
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
