//! What a placement must obey.

use super::{Cell, Family, Orthodox, Piece, Problem, Quota, Statement};
use crate::algebra::Degrees;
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
    /// The number of others that each piece attacks lies in a range. Here and below, the two numbers are the least
    /// and the most, and `u32::MAX` sets no upper bound.
    AttacksBetween(u32, u32),
    /// The number of pairs of pieces with an attack between them, one way or both, lies in a range.
    Pairs(u32, u32),
    /// On each square, the number of pieces that stand there or attack it lies in a range.
    CoverBetween(u32, u32),
    /// On each square, the number of pieces that attack it lies in a range.
    GuardBetween(u32, u32),
    /// Without any one piece, some square that is now occupied or attacked would be neither.
    Irredundant,
    /// Without any one piece, the other rules and limits would fail. Those leave out [`Self::Saturated`], the
    /// army's numbers, and the symmetries that fix a placement.
    Minimal,
    /// With any one more piece, the other rules and limits would fail, in the same sense.
    Saturated,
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
        Self::Irredundant,
        Self::Minimal,
        Self::Saturated,
    ];

    /// Every rule that takes a range, with the range that forbids nothing.
    pub(crate) const RANGED: &[Self] = &[
        Self::AttacksBetween(0, u32::MAX),
        Self::Pairs(0, u32::MAX),
        Self::CoverBetween(0, u32::MAX),
        Self::GuardBetween(0, u32::MAX),
    ];

    /// Its name in a request, without its number.
    pub fn name(self) -> &'static str {
        match self {
            Self::Peace => "peace",
            Self::Cover | Self::CoverBetween(..) => "cover",
            Self::Guard | Self::GuardBetween(..) => "guard",
            Self::Maximal => "maximal",
            Self::Any => "any",
            Self::KindPeace => "kind-peace",
            Self::ColourPeace => "colour-peace",
            Self::Attacks(_) | Self::AttacksBetween(..) => "attacks",
            Self::Connected => "connected",
            Self::Pairs(..) => "pairs",
            Self::Irredundant => "irredundant",
            Self::Minimal => "minimal",
            Self::Saturated => "saturated",
        }
    }

    /// The range that is written after its name, if it takes one.
    pub(crate) fn range(self) -> Option<Degrees> {
        match self {
            Self::Attacks(number) => Some(Degrees::exactly(number)),
            Self::AttacksBetween(least, most)
            | Self::Pairs(least, most)
            | Self::CoverBetween(least, most)
            | Self::GuardBetween(least, most) => Some(Degrees { least, most }),
            _ => None,
        }
    }

    /// The same rule with another range, under its plainest name.
    pub(crate) fn with_range(self, range: Quota) -> Self {
        let Degrees { least, most } = range.degrees();
        match (self, least, most) {
            (Self::AttacksBetween(..), ..) if least == most => Self::Attacks(least),
            (Self::AttacksBetween(..), ..) => Self::AttacksBetween(least, most),
            (Self::Pairs(..), ..) => Self::Pairs(least, most),
            (Self::CoverBetween(..), 1, u32::MAX) => Self::Cover,
            (Self::CoverBetween(..), ..) => Self::CoverBetween(least, most),
            (Self::GuardBetween(..), 1, u32::MAX) => Self::Guard,
            (Self::GuardBetween(..), ..) => Self::GuardBetween(least, most),
            _ => self,
        }
    }

    /// Whether the rule says that no piece attacks another.
    pub(crate) fn is_peace(self) -> bool {
        matches!(
            self,
            Self::Peace | Self::Maximal | Self::Attacks(0) | Self::AttacksBetween(0, 0) | Self::Pairs(0, 0)
        )
    }

    /// Whether the rule is about what one piece more or less would do to the other rules.
    pub(crate) fn is_about_others(self) -> bool {
        matches!(self, Self::Minimal | Self::Saturated)
    }

    /// Whether the words of this rule ask for more of something than those of the other allow.
    fn exceeds(self, other: Self) -> bool {
        let least =
            self.range().map_or(matches!(self, Self::Cover | Self::Guard).into(), |range| range.least);
        let most = other.range().map_or(u32::MAX, |range| range.most);
        match (self, other) {
            (Self::Attacks(_) | Self::AttacksBetween(..) | Self::Pairs(..), _) if other.is_peace() => {
                least > 0
            }
            // Whatever guards a square also covers it.
            (Self::Guard | Self::GuardBetween(..), Self::CoverBetween(..)) => least > most,
            _ => self.name() == other.name() && least > most,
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
    /// Riders attack through pieces, though not through walls.
    pub ignores_blocking: bool,
    /// A constraint on the number of squares attacked. Only `coverage` and the distribution by safe squares set it.
    pub score: Option<Score>,
    /// A constraint on the number of attacking pairs. Only the distribution by pairs sets it. Unlike
    /// [`Rule::Pairs`], it is ignored by `minimal` and `saturated`.
    pub pairs: Option<Quota>,
    /// A constraint on the total number of pieces of the kinds that have no number of their own. Only `max`
    /// and `min` set it.
    pub pool: Option<Quota>,
}

impl Rules {
    pub fn by_default(rule: Rule) -> Self {
        Self {
            list: vec![rule],
            is_chosen: false,
            opposite_bishops: false,
            ignores_blocking: false,
            score: None,
            pairs: None,
            pool: None,
        }
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.list.contains(&rule)
    }

    pub fn want_peace(&self) -> bool {
        self.list.iter().any(|rule| rule.is_peace())
    }

    /// Whether the list asks for peace and for nothing else.
    pub fn are_peace_alone(&self) -> bool {
        self.want_peace()
            && self.list.iter().all(|&rule| rule == Rule::Any || rule.is_peace() && rule != Rule::Maximal)
    }

    /// Whether some rule is about which squares are attacked.
    pub fn ask_about_targets(&self) -> bool {
        use Rule::{Cover, CoverBetween, Guard, GuardBetween, Irredundant};
        self.list
            .iter()
            .any(|rule| matches!(rule, Cover | Guard | CoverBetween(..) | GuardBetween(..) | Irredundant))
    }

    /// Whether some rule may fail on the empty board.
    pub fn demand_pieces(&self) -> bool {
        use Rule::{Connected, CoverBetween, GuardBetween, Pairs, Saturated};
        let demands = |rule: &Rule| {
            matches!(
                rule,
                Connected | Saturated | Pairs(1.., _) | CoverBetween(1.., _) | GuardBetween(1.., _)
            )
        };
        self.want_covers() || self.list.iter().any(demands)
    }

    /// Refuses two rules whose words contradict each other.
    pub(super) fn refuse_contradiction(&self) -> Result<()> {
        let mut pairs = self.list.iter().flat_map(|&one| self.list.iter().map(move |&other| (one, other)));
        let Some((one, other)) = pairs.find(|(one, other)| one.exceeds(*other)) else { return Ok(()) };
        let (text, start) = (format!("{other},{one}"), other.to_string().len() + 1);
        let complaint = Complaint::new(format!("`{one}` contradicts `{other}`")).about("rule");
        Err(complaint.at(&text, start..text.len()).mend("leave one of them out, or widen a range").into())
    }

    /// Whether the rules need cover constraints: they ask which squares are attacked, or whether another
    /// piece fits.
    pub fn want_covers(&self) -> bool {
        self.score.is_some()
            || self.list.iter().any(|rule| matches!(rule, Rule::Cover | Rule::Guard | Rule::Maximal))
    }
}

/// As it is written in a request.
impl std::fmt::Display for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())?;
        match self.range() {
            None => Ok(()),
            Some(Degrees { least, most }) if least == most => write!(f, "={least}"),
            Some(Degrees { least, most: u32::MAX }) => write!(f, "={least}.."),
            Some(Degrees { least: 0, most }) => write!(f, "=..{most}"),
            Some(Degrees { least, most }) => write!(f, "={least}..{most}"),
        }
    }
}

macro_rules! rule_builders {
    ($($owner:ty),+) => {$(
        impl $owner {
            /// Lets riders attack through pieces, as in the queen's graph. Walls still stop them.
            #[must_use]
            pub fn without_blocking(mut self) -> Self {
                self.rules.ignores_blocking = true;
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

impl Family {
    /// Replaces the default rule. All of these must hold.
    #[must_use]
    pub fn with_rules(mut self, rules: &[Rule]) -> Self {
        (self.rules.list, self.rules.is_chosen) = (rules.to_vec(), true);
        self.statements.retain(|statement| !matches!(statement, Statement::Rule(..)));
        self
    }
}

impl Problem {
    /// Replaces the default rule. All of these must hold.
    #[must_use]
    pub fn with_rules(mut self, rules: &[Rule]) -> Self {
        (self.rules.list, self.rules.is_chosen) = (rules.to_vec(), true);
        self
    }

    /// Refuses rules that make no sense for the army.
    pub(crate) fn check_rules(&self) -> Result<()> {
        let most_bishops = self.bishops().map(|kind| self.army[kind].quota.most).max();
        let shades = self.board.geometry.shades() as u64;
        if self.rules.opposite_bishops && most_bishops.is_none_or(|most| most > shades) {
            let most = if shades == 2 { "two" } else { "three" };
            let cause = format!("opposite bishops need an army with at most {most} bishops");
            return Err(Complaint::new(cause)
                .about("opposite-bishops")
                .mend("write `2 bishops` in the army")
                .into());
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
                Err(complaint
                    .about("rule")
                    .mend(format!("write `white {many}` or `black {many}` in the army"))
                    .into())
            }
        }
    }

    /// The kinds that are bishops: one, or one for each side.
    pub(crate) fn bishops(&self) -> impl Iterator<Item = usize> {
        (0..self.army.len()).filter(|&kind| self.army[kind].piece.orthodox() == Some(Orthodox::Bishop))
    }

    /// Whether a further piece can end an attack under peace, or begin one between two others.
    pub(crate) fn has_blockers_or_hoppers(&self) -> bool {
        self.army.iter().any(|kind| kind.piece.is_blocker() || kind.reach.has_indirect_moves())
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
