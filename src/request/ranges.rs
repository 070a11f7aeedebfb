//! The values of m and of n that a request asks for, and the order in which their pairs come.

use super::numbers::Numbers;
use super::values::choice;
use super::{Command, Request};
use crate::error::{Complaint, Phrase, Result, field, leave_out, phrase};
use crate::problem::Sizes;
use crate::write::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    /// For each m, every n.
    Grid,
    /// By m + n and then by m, for as many whole antidiagonals as the ranges hold.
    Antidiagonals,
    /// For each m, the n up to m.
    Rows,
}

impl Order {
    /// The values of `read`. A polynomial has only the last.
    pub const READINGS: &[Self] = &[Self::Antidiagonals, Self::Rows];

    pub fn name(self) -> &'static str {
        match self {
            Self::Grid => "grid",
            Self::Antidiagonals => "antidiagonals",
            Self::Rows => "rows",
        }
    }
}

pub(super) struct Ranges {
    pub m: Option<Numbers>,
    pub n: Option<Numbers>,
    /// Any but the grid has both sizes.
    order: Order,
}

impl Ranges {
    /// There is at least one item, which has no sizes if none are given.
    pub fn each(&self) -> Box<dyn Iterator<Item = Sizes> + '_> {
        let pair = |m, n| Sizes { m: Some(m), n: Some(n) };
        match (self.order, &self.m, &self.n) {
            (Order::Antidiagonals, Some(m), Some(n)) => {
                let antidiagonal =
                    move |last| (0..=last).map(move |i| pair(m.first() + i, n.first() + last - i));
                Box::new((0..=(m.last() - m.first()).min(n.last() - n.first())).flat_map(antidiagonal))
            }
            (Order::Rows, Some(m), Some(n)) => {
                let row = move |m| n.each().take_while(move |&n| n <= m).map(move |n| pair(m, n));
                Box::new(m.each_from(n.first()).flat_map(row))
            }
            _ => Box::new(values(&self.m).flat_map(|m| values(&self.n).map(move |n| Sizes { m, n }))),
        }
    }

    pub fn first(&self) -> Sizes {
        self.each().next().unwrap_or_default()
    }

    /// Each value of m, or one `None` if m is not given.
    pub fn each_m(&self) -> impl Iterator<Item = Option<u64>> {
        values(&self.m)
    }

    /// The sizes that are given, by their names.
    pub fn given(&self) -> impl DoubleEndedIterator<Item = (&'static str, &Numbers)> {
        [("m", &self.m), ("n", &self.n)]
            .into_iter()
            .filter_map(|(name, numbers)| Some((name, numbers.as_ref()?)))
    }

    /// The sizes that have more than one value.
    pub fn several(&self) -> impl Iterator<Item = (&'static str, &Numbers)> {
        self.given().filter(|(_, numbers)| numbers.is_several())
    }

    /// The size that indexes the terms: the one that varies, or else n. There is none if both vary.
    pub fn axis(&self) -> Option<(&'static str, &Numbers)> {
        match self.several().count() {
            0 => self.given().next_back(),
            1 => self.several().next(),
            _ => None,
        }
    }

    /// The size whose endless range makes the run endless.
    pub fn endless(&self) -> Option<&'static str> {
        let mut endless = self.given().filter(|(_, numbers)| numbers.is_endless()).map(|(name, _)| name);
        match self.order {
            Order::Grid => endless.next(),
            Order::Antidiagonals => endless.nth(1),
            Order::Rows => endless.find(|&name| name == "m"),
        }
    }
}

fn values(numbers: &Option<Numbers>) -> impl Iterator<Item = Option<u64>> {
    numbers.is_none().then_some(None).into_iter().chain(numbers.iter().flat_map(Numbers::each).map(Some))
}

impl Request {
    /// Reads `m`, `n` and `read`, and refuses what they cannot give.
    pub(super) fn ranges(&self) -> Result<Ranges> {
        let m = self.m.as_deref().map(|text| Numbers::read("m", text)).transpose()?;
        let read = self.read.as_deref().map(|name| choice("read", name, Order::READINGS, Order::name));
        let mut ranges = Ranges { m, n: self.numbers()?, order: Order::Grid };
        match read.transpose()? {
            Some(order) if self.command == Command::Poly => self.check_polynomial_rows(order, &ranges)?,
            Some(order) => {
                self.check_array(order, &ranges)?;
                ranges.order = order;
            }
            None => {}
        }
        if let (Order::Grid, Some(m), Some(n)) = (ranges.order, &ranges.m, &ranges.n)
            && m.is_several()
            && n.is_endless()
        {
            let complaint = self.blame_size("n", " is endless, so the second value of m would never come");
            return Err(complaint.mend("give n an end, or m one value").into());
        }
        ranges.endless().map_or(Ok(()), |size| self.check_needs_no_end(size))?;
        Ok(ranges)
    }

    fn check_polynomial_rows(&self, order: Order, ranges: &Ranges) -> Result<()> {
        if order != Order::Rows {
            let cause = phrase![field("read"), " takes the coefficients of a polynomial only as a row"];
            return Err(Complaint::new(cause).mend(phrase!["write ", field("read").with("rows")]).into());
        }
        if ranges.several().count() > 1 {
            let cause = phrase![field("read"), " gives each polynomial a row, but both m and n vary"];
            return Err(Complaint::new(cause).mend("give one of them a single value").into());
        }
        Ok(())
    }

    fn check_array(&self, order: Order, ranges: &Ranges) -> Result<()> {
        let (Some(m), Some(n)) = (&ranges.m, &ranges.n) else {
            let cause =
                phrase![field("read"), " reads an array, which needs both ", field("m"), " and ", field("n")];
            let mend =
                phrase!["write the problem in m and n, as in `mxn kings`, or ", leave_out(field("read"))];
            return Err(Complaint::new(cause).mend(mend).into());
        };
        match (order, ranges.given().find(|(_, numbers)| numbers.has_gap())) {
            (Order::Antidiagonals, Some((size, _))) => {
                let complaint = self.blame_size(size, " has a gap, so the antidiagonals are not whole");
                Err(complaint.mend("write one range, such as 1..12").into())
            }
            (Order::Rows, _) if n.first() > m.last() => {
                let complaint = self.blame_size("n", " begins past the last m, so every row is empty");
                Err(complaint.mend("a row has the n up to m; begin with a smaller n").into())
            }
            _ => Ok(()),
        }
    }

    /// Refuses the options that give their result only after the last value of this endless size.
    pub(super) fn check_needs_no_end(&self, size: &'static str) -> Result<()> {
        let is_table = self.term_format()? == Some(Format::Table);
        let option = ["output", "shard", "estimate"].into_iter().find(|name| self.has(name)).map(field);
        let Some(option) = option.or(is_table.then(|| field("format").with("table"))) else { return Ok(()) };
        let complaint = self.blame_size(size, phrase![" is endless, but ", option, " needs an end"]);
        Err(complaint.mend("give the range its last value, as in 1..12").into())
    }

    /// A complaint that begins with the name of a size, and points at its values.
    pub(super) fn blame_size(&self, size: &'static str, fault: impl Into<Phrase>) -> Complaint {
        let text = match size {
            "m" => &self.m,
            "n" => &self.n,
            _ => &self.riders,
        };
        let text = text.as_deref().and_then(|text| text.lines().next()).unwrap_or_default();
        Complaint::new(phrase![field(size), fault.into()]).at(text, 0..text.len())
    }
}
