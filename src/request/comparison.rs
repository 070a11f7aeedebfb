//! Compares computed terms with published ones, one at a time.
//!
//! Two sequences whose offsets alone differ may part at their first term, before anything shows why. So the
//! terms are also compared under each shift of the index, and a difference is reported once no shift can
//! explain it, or one plainly does.

use crate::error::{Complaint, Error, Result, field, phrase};
use crate::problem::{Sizes, shorten};
use crate::read::Published;

/// The shifts that are tried: those of at most `NEAR` either way, and those that take the first computed term to one
/// of the `FIRST_TERMS` that are published.
const NEAR: i128 = 3;
const FIRST_TERMS: i128 = 1000;
/// A shift explains a difference only if so many terms agree under it. No further term is computed for it once
/// those have so many digits in all. Both are hand-set.
const FEWEST_SHIFTED_TERMS: usize = 3;
const CONVINCING_DIGITS: usize = 24;
/// The most digits of a term that a message shows.
const SHOWN_DIGITS: usize = 120;

pub(super) struct Comparison {
    published: Published,
    /// What a message calls the published terms.
    name: String,
    /// What indexes the terms: `m`, `n` or `index`.
    axis: &'static str,
    /// Whether the published terms came with no indices, and are taken to begin where the computed ones do.
    is_list: bool,
    /// The first index that was computed, and the last.
    computed: Option<[i128; 2]>,
    agreed: Agreement,
    /// How many indices have no optimum, where the published term is 0 or negative, as is usual for none.
    valueless: usize,
    /// The shifts under which no term has differed.
    shifts: Vec<Shift>,
    /// The first difference between the terms.
    difference: Option<Complaint>,
    has_told: bool,
}

#[derive(Clone, Copy, Default)]
struct Agreement {
    terms: usize,
    digits: usize,
    /// The first and the last index of those terms.
    ends: Option<[i128; 2]>,
}

impl Agreement {
    fn add(&mut self, index: i128, term: &str) {
        let first = self.ends.map_or(index, |[first, _]| first);
        *self = Self { terms: self.terms + 1, digits: self.digits + term.len(), ends: Some([first, index]) };
    }
}

struct Shift {
    /// The published index less the computed one.
    by: i128,
    agreed: Agreement,
}

impl Comparison {
    pub fn new(published: Published, name: &str, axis: &'static str) -> Self {
        Self {
            is_list: !published.has_indices,
            published,
            name: name.into(),
            axis,
            computed: None,
            agreed: Agreement::default(),
            valueless: 0,
            shifts: Vec::new(),
            difference: None,
            has_told: false,
        }
    }

    pub fn has_indices(&self) -> bool {
        !self.is_list
    }

    /// Whether every published term is behind, and no difference waits for its explanation.
    pub fn is_over(&self) -> bool {
        self.difference.is_none() && self.is_past(0)
    }

    fn is_past(&self, shift: i128) -> bool {
        self.computed.is_some_and(|[_, last]| last + shift >= self.published.ends()[1])
    }

    /// Takes the next term, or `None` for an optimum that is proved not to exist. The indices must rise.
    pub fn compare(
        &mut self,
        index: u64,
        sizes: Sizes,
        term: Option<&str>,
        remark: &mut dyn FnMut(String),
    ) -> Result<()> {
        let (index, had_differed) = (i128::from(index), self.difference.is_some());
        if self.computed.is_none() {
            self.begin(index);
        }
        self.computed = Some([self.computed.map_or(index, |[first, _]| first), index]);
        match (self.published.get(index), term) {
            (None, _) => {}
            (Some(published), Some(term)) if published.digits == term => self.agreed.add(index, term),
            (Some(published), None) if published.digits.starts_with(['0', '-']) => self.valueless += 1,
            (Some(_), _) if had_differed => {}
            (Some(published), _) => {
                let found = term.map_or("no optimum".into(), |term| shorten(term, SHOWN_DIGITS));
                let (place, theirs) = (self.place(index, sizes), shorten(published.digits, SHOWN_DIGITS));
                let cause = format!(
                    "the first difference is at {place}: found {found}, but {} has {theirs}",
                    self.name
                );
                let before = self.agreed.ends.map(|_| format!("before it, {}", self.agreement(self.agreed)));
                self.difference =
                    Some(before.into_iter().fold(published.blame(cause).about("against"), Complaint::mend));
            }
        }
        if let Some(term) = term {
            self.shifts.retain_mut(|shift| match self.published.get(index + shift.by) {
                Some(published) if published.digits == term => {
                    shift.agreed.add(index, term);
                    true
                }
                published => published.is_none(),
            });
        }
        match &self.difference {
            Some(difference) if self.is_settled() => return Err(self.explained(difference.clone())),
            Some(_) if !had_differed => {
                remark(format!(
                    "the terms differ at {}; any further ones may show why",
                    self.place(index, sizes)
                ));
            }
            None if self.is_over() => self.tell_agreement(remark),
            _ => {}
        }
        Ok(())
    }

    fn begin(&mut self, index: i128) {
        self.published.begin_at(index);
        let [first, last] = self.published.ends();
        let aligned = (first..=last.min(first + FIRST_TERMS)).map(|published| published - index);
        let mut shifts: Vec<_> = aligned.chain(-NEAR..=NEAR).filter(|&by| by != 0).collect();
        shifts.sort_unstable();
        shifts.dedup();
        self.shifts = shifts.into_iter().map(|by| Shift { by, agreed: Agreement::default() }).collect();
    }

    /// Whether no further term is needed to say if the offset is at fault.
    fn is_settled(&self) -> bool {
        self.shifts.iter().all(|shift| self.is_past(shift.by))
            || self.best_shift().is_some_and(|shift| shift.agreed.digits >= CONVINCING_DIGITS)
    }

    /// The shift under which the most terms agree, if they are enough, and more than agree with no shift.
    fn best_shift(&self) -> Option<&Shift> {
        let fewest = FEWEST_SHIFTED_TERMS.min(self.published.len().max(2)).max(self.agreed.terms + 1);
        let enough = self.shifts.iter().filter(|shift| shift.agreed.terms >= fewest);
        enough.max_by_key(|shift| (shift.agreed.terms, -shift.by.abs()))
    }

    fn explained(&self, difference: Complaint) -> Error {
        let Some(&Shift { by, agreed }) = self.best_shift() else {
            return Error::Difference(difference.into());
        };
        let (name, [first, _]) = (&self.name, self.published.ends());
        let moved = match self.is_list {
            true => format!("{name} begins at {}", self.places([first - by; 2])),
            false => format!(
                "the indices of {name} are {} by {}",
                if by > 0 { "lowered" } else { "raised" },
                by.abs()
            ),
        };
        let mut mend =
            phrase![format!("only the offset differs: the {} terms compared agree if {moved}", agreed.terms)];
        let offset = self.computed.map(|[first, _]| first + by).filter(|&offset| offset >= 0);
        if let Some(offset) = offset.filter(|_| self.axis == "index" && !self.is_list) {
            mend.append(phrase!["; write ", field("offset").with(offset.to_string())]);
        }
        Error::Difference(difference.mend(mend).into())
    }

    /// The outcome of the request, once its work has ended with this outcome.
    pub fn conclude(&mut self, outcome: Result<()>, remark: &mut dyn FnMut(String)) -> Result<()> {
        if let Some(difference) = &self.difference {
            // A disagreement of two methods puts every term in doubt, so it is the graver news.
            return Err(outcome
                .err()
                .filter(|error| matches!(error, Error::Disagreement(_)))
                .unwrap_or_else(|| self.explained(difference.clone())));
        }
        self.tell_agreement(remark);
        outcome?;
        if self.agreed.terms > 0 {
            return Ok(());
        }
        let cause = format!(
            "no term was compared: {} has terms at {}",
            self.name,
            self.places(self.published.ends())
        );
        let found = match self.computed {
            _ if self.valueless > 0 => "no optimum exists there".into(),
            Some(ends) => format!("those found are at {}", self.places(ends)),
            None => "none was found".to_owned(),
        };
        let complaint = Complaint::new(format!("{cause}, but {found}")).about("against");
        match self.best_shift() {
            Some(_) => Err(self.explained(complaint)),
            None => Err(complaint.mend("ask for some of the terms that it has").into()),
        }
    }

    fn tell_agreement(&mut self, remark: &mut dyn FnMut(String)) {
        if self.agreed.terms == 0 || std::mem::replace(&mut self.has_told, true) {
            return;
        }
        let mut words = self.agreement(self.agreed);
        words
            .extend((self.valueless > 0).then(|| format!("; no optimum exists for {} more", self.valueless)));
        let left = self.published.len() - self.agreed.terms - self.valueless;
        words.extend((left > 0).then(|| format!("; it has {left} more, not compared")));
        remark(words);
    }

    fn agreement(&self, Agreement { terms, ends, .. }: Agreement) -> String {
        let agree = if terms == 1 { "term agrees" } else { "terms agree" };
        format!("{terms} {agree} with {}, at {}", self.name, self.places(ends.unwrap_or_default()))
    }

    fn places(&self, [first, last]: [i128; 2]) -> String {
        let axis = if self.axis == "index" { "index".to_owned() } else { format!("{} =", self.axis) };
        if first == last { format!("{axis} {first}") } else { format!("{axis} {first} to {last}") }
    }

    /// The place of one term, with its sizes if its index is not one of them.
    fn place(&self, index: i128, sizes: Sizes) -> String {
        let sizes = sizes.caption().filter(|_| self.axis == "index").map(|caption| format!(" ({caption})"));
        self.places([index; 2]) + &sizes.unwrap_or_default()
    }
}
