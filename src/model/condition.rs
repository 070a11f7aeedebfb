//! Boolean formulas over the slots. Every constraint can be written as one, which can then be negated or asked
//! about a placement with one piece more or less.

use super::constraint::{Connectivity, Constraint, Partial, Status};
use super::{Automata, Clauses, Cover, FALSE, Literal, Slot, Substitution, TRUE, Unary, variable};
use crate::algebra::{CompactSort, Degrees, Diagram};
use crate::error::Result;
use crate::run::checkpoint::{Encode, Encoder};

/// The constructors simplify, so a constant is never part of a larger condition.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Condition {
    Constant(bool),
    Occupied(Slot),
    Met(Box<Cover>),
    Not(Box<Self>),
    /// From `least` to `most` of the terms hold. `most` does not exceed their number.
    Count {
        terms: Vec<Self>,
        least: u32,
        most: u32,
    },
    Connected(Box<Connectivity>),
}

impl Condition {
    /// `None` stands for a cover that is always met, as it does for [`Cover::new`].
    pub fn met(cover: Option<Cover>) -> Self {
        match cover {
            None => Self::Constant(true),
            Some(cover) if cover.slots().next().is_none() => Self::Constant(false),
            Some(Cover { guards, rays }) if rays.is_empty() && guards.len() == 1 => Self::Occupied(guards[0]),
            Some(cover) => Self::Met(cover.into()),
        }
    }

    pub fn any_of(slots: Vec<Slot>) -> Self {
        Self::met(Cover::new(slots, Vec::new()))
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Constant(value) => Self::Constant(!value),
            Self::Not(condition) => *condition,
            _ => Self::Not(self.into()),
        }
    }

    pub fn any(mut terms: Vec<Self>) -> Self {
        terms.compact_sort_by(Self::cmp);
        terms.dedup();
        Self::count(terms, Degrees { least: 1, most: u32::MAX })
    }

    pub fn all(mut terms: Vec<Self>) -> Self {
        terms.compact_sort_by(Self::cmp);
        terms.dedup();
        let all = Degrees::exactly(terms.len() as u32);
        Self::count(terms, all)
    }

    /// The condition that the number of true terms lies in a range.
    pub fn count(mut terms: Vec<Self>, range: Degrees) -> Self {
        let sure = terms.iter().filter(|term| **term == Self::Constant(true)).count();
        terms.retain(|term| !matches!(term, Self::Constant(_)));
        let Some(Degrees { least, most }) = range.after(sure as u32) else { return Self::Constant(false) };
        let most = most.min(terms.len() as u32);
        match (terms.len() as u32, least, most) {
            _ if least > most => Self::Constant(false),
            (all, 0, _) if most == all => Self::Constant(true),
            (1, 1, _) => terms.remove(0),
            (1, ..) => terms.remove(0).negated(),
            _ => Self::Count { terms, least, most },
        }
    }

    /// Visits every slot that the condition depends on. A slot may be repeated.
    pub fn scope(&self, visit: &mut dyn FnMut(Slot)) {
        match self {
            Self::Constant(_) => {}
            Self::Occupied(slot) => visit(*slot),
            Self::Met(cover) => cover.scope(visit),
            Self::Not(condition) => condition.scope(visit),
            Self::Count { terms, .. } => terms.iter().for_each(|term| term.scope(visit)),
            Self::Connected(graph) => graph.scope(visit),
        }
    }

    /// The number of entries in its scope.
    pub fn size(&self) -> usize {
        let mut size = 0;
        self.scope(&mut |_| size += 1);
        size
    }

    /// Some slots, in order, that are occupied whenever the condition holds.
    pub fn needed_slots(&self) -> Vec<Slot> {
        match self {
            Self::Occupied(slot) => vec![*slot],
            Self::Count { terms, least: least @ 1.., .. } => {
                // A slot is needed if too few terms do without it.
                let mut slots: Vec<Slot> = terms.iter().flat_map(Self::needed_slots).collect();
                slots.compact_sort_by(Ord::cmp);
                let is_needed = |copies: &&[Slot]| terms.len() - copies.len() < *least as usize;
                slots.chunk_by(|a, b| a == b).filter(is_needed).map(|copies| copies[0]).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn holds(&self, is_occupied: &dyn Fn(Slot) -> bool) -> bool {
        match self {
            Self::Constant(value) => *value,
            Self::Occupied(slot) => is_occupied(*slot),
            Self::Met(cover) => cover.is_met(is_occupied),
            Self::Not(condition) => !condition.holds(is_occupied),
            Self::Count { terms, least, most } => {
                let enough = if *most as usize == terms.len() { *least } else { most + 1 };
                let count = terms.iter().filter(|term| term.holds(is_occupied)).take(enough as usize).count();
                (*least..=*most).contains(&(count as u32))
            }
            Self::Connected(graph) => graph.holds(is_occupied),
        }
    }

    /// Whether further pieces might give the condition this value. A no is certain, and a yes is not.
    pub fn may_be(&self, value: bool, partial: Partial) -> bool {
        match self {
            Self::Constant(own) => *own == value,
            Self::Occupied(slot) => {
                partial.placed.contains(*slot) == value || value && partial.free.contains(*slot)
            }
            Self::Met(cover) => {
                cover.status(partial) != if value { Status::Impossible } else { Status::Certain }
            }
            Self::Not(condition) => condition.may_be(!value, partial),
            Self::Count { terms, least, most } => {
                let all = terms.len() as u32;
                let so_many = |number: u32, value: bool| {
                    let mut spare = all.checked_sub(number);
                    let mut wanted = number;
                    for term in terms {
                        match spare {
                            Some(_) if wanted > 0 && term.may_be(value, partial) => wanted -= 1,
                            Some(left) if wanted > 0 => spare = left.checked_sub(1),
                            _ => break,
                        }
                    }
                    wanted == 0
                };
                if value {
                    so_many(*least, true) && so_many(all - most, false)
                } else {
                    so_many(all + 1 - least, false) || so_many(most + 1, true)
                }
            }
            Self::Connected(_) => true,
        }
    }

    pub fn substituted(&self, substitution: &dyn Fn(Slot) -> Substitution) -> Self {
        match self {
            Self::Constant(_) => self.clone(),
            Self::Occupied(slot) => match substitution(*slot) {
                Substitution::Renamed(slot) => Self::Occupied(slot),
                fixed => Self::Constant(fixed == Substitution::Occupied),
            },
            Self::Met(cover) => Self::met(cover.substituted(substitution)),
            Self::Not(condition) => condition.substituted(substitution).negated(),
            &Self::Count { ref terms, least, most } => Self::count(
                terms.iter().map(|term| term.substituted(substitution)).collect(),
                Degrees { least, most },
            ),
            Self::Connected(graph) => graph.substituted(substitution).condition(),
        }
    }

    /// What is left of the condition when one slot is known.
    pub fn given(&self, slot: Slot, is_occupied: bool) -> Self {
        let fixed = if is_occupied { Substitution::Occupied } else { Substitution::Empty };
        self.substituted(&|own| if own == slot { fixed } else { Substitution::Renamed(own) })
    }

    /// A literal that holds exactly when the condition does.
    pub fn literal(&self, clauses: &mut Clauses) -> Result<Literal> {
        match self {
            Self::Constant(value) => Ok(if *value { TRUE } else { FALSE }),
            Self::Occupied(slot) => Ok(variable(*slot)),
            Self::Met(cover) => cover.literals(clauses).and_then(|literals| clauses.any(literals)),
            Self::Not(condition) => Ok(-condition.literal(clauses)?),
            &Self::Count { ref terms, least, most } => {
                let literals = terms.iter().map(|term| term.literal(clauses)).collect::<Result<Vec<_>>>()?;
                if (least, most as usize) == (1, terms.len()) {
                    return clauses.any(literals);
                }
                let digits: Vec<_> = literals.into_iter().map(|literal| Unary::new(vec![literal])).collect();
                let range = Degrees { least, most };
                let bounds = Unary::sum(clauses, &digits, &[range])?.within(range);
                Ok(-clauses.either(bounds.map(|bound| -bound))?)
            }
            Self::Connected(graph) => {
                let failures = graph.demands(clauses)?.into_iter().map(|clause| Ok(-clauses.any(clause)?));
                let failures = failures.collect::<Result<_>>()?;
                Ok(-clauses.any(failures)?)
            }
        }
    }

    /// The condition as a function of the turns.
    pub fn diagram(&self, automata: &mut Automata) -> Result<Diagram> {
        Ok(match self {
            Self::Constant(value) => Diagram::constant(*value),
            Self::Occupied(slot) => automata.diagrams.any(vec![automata.turn(*slot)]),
            Self::Met(cover) => cover.diagram(automata),
            Self::Not(condition) => {
                let holds = condition.diagram(automata)?;
                automata.diagrams.choice(holds, Diagram::FALSE, Diagram::TRUE)
            }
            &Self::Count { ref terms, least, most } => {
                let mut terms =
                    terms.iter().map(|term| term.diagram(automata)).collect::<Result<Vec<_>>>()?;
                if least as usize == terms.len() {
                    terms.compact_sort_by(Ord::cmp);
                    let both = |rest, &term: &Diagram| automata.diagrams.choice(term, rest, Diagram::FALSE);
                    return Ok(terms.iter().rfold(Diagram::TRUE, both));
                }
                automata.diagrams.count_within(terms, Degrees { least, most })
            }
            Self::Connected(graph) => {
                let transitions = graph.transitions(automata)?;
                automata.unpacked(&transitions)?
            }
        })
    }
}

impl Encode for Condition {
    fn encode(&self, encoder: &mut Encoder) {
        match self {
            Self::Constant(value) => value.encode(encoder),
            Self::Occupied(slot) => slot.encode(encoder),
            Self::Met(cover) => cover.encode(encoder),
            Self::Not(condition) => encoder.object(&[("not", &**condition)]),
            Self::Count { terms, least, most } => {
                encoder.object(&[("terms", terms), ("range", &[least, most])])
            }
            Self::Connected(graph) => graph.encode(encoder),
        }
    }
}
