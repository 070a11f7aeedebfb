//! Follows the answers of a request as the terms of one sequence: it numbers them, compares them with
//! published terms, and knows when an endless range has given enough.

use num_bigint::BigUint;

use super::board::unopened;
use super::comparison::Comparison;
use super::forecast::Axis;
use super::numbers::LARGEST_N;
use super::ranges::Ranges;
use super::session::Session;
use super::terms::Printed;
use super::values::invalid;
use super::{Answer, Command, Content, Request, Source};
use crate::error::{Complaint, Error, Mention, Result, field, leave_out, phrase};
use crate::read::Published;
use crate::write::{DATA_LENGTH, Format};

/// The OEIS asks that no term of a b-file have more than about so many digits.
const MOST_DIGITS: u32 = 1000;

#[derive(Default)]
pub(super) struct Sequence {
    /// Under `read`, the index of the next answer.
    next_index: Option<u64>,
    /// Otherwise the terms are indexed by n, or if this is set by m.
    is_in_m: bool,
    is_endless: bool,
    comparison: Option<Comparison>,
    /// The characters in the DATA line so far, if the terms are written as one.
    data_length: Option<usize>,
    /// In a b-file with no term that is too long so far: the least such term.
    too_long: Option<BigUint>,
}

impl Sequence {
    /// Refuses options for sequences that contradict each other, and reads the terms to compare with.
    pub fn new(request: &Request) -> Result<Self> {
        check_fields(request)?;
        let is_data = request.term_format()? == Some(Format::Oeis);
        let is_b_file = request.as_text
            && request.term_format()? == Some(Format::Text)
            && (request.read.is_some() || Axis::varying(request).next().is_some());
        let too_long = is_b_file.then(|| BigUint::from(10u8).pow(MOST_DIGITS));
        if request.read.is_none() && request.against.is_none() && !is_data {
            return Ok(Self { too_long, ..Self::default() });
        }
        let ranges = request.ranges()?;
        let (axis, has_gap) = match request.read {
            Some(_) => ("index", false),
            None if is_data => axis(request, &ranges, field("format").with("oeis"))?,
            None => axis(request, &ranges, field("against"))?,
        };
        let comparison = request.against.as_ref().map(|source| comparison(source, axis)).transpose()?;
        if has_gap && (is_data || comparison.as_ref().is_some_and(|comparison| !comparison.has_indices())) {
            let complaint =
                request.blame_size(axis, " has a gap, but a list of terms has no indices to show it");
            return Err(complaint.mend("write one range, such as 1..12").into());
        }
        Ok(Self {
            next_index: request.read.as_ref().map(|_| request.offset.unwrap_or(1)),
            is_in_m: axis == "m",
            is_endless: ranges.endless().is_some(),
            comparison,
            data_length: is_data.then_some(0),
            too_long,
        })
    }

    /// Whether an endless range has passed the last published term, or else has filled its DATA line.
    pub fn has_enough(&self) -> bool {
        let is_full = self.data_length.is_some_and(|length| length >= DATA_LENGTH);
        self.is_endless && self.comparison.as_ref().map_or(is_full, Comparison::is_over)
    }

    /// Gives an answer its index and sends it, and then compares its term.
    pub fn pass_on(&mut self, mut answer: Answer, session: &Session) -> Result<()> {
        answer.index = self.next_index;
        self.next_index = self.next_index.map(|index| index + 1);
        let is_reached =
            |least: &mut BigUint| session.request.term(&answer).is_some_and(|term| term >= *least);
        if self.too_long.take_if(is_reached).is_some() {
            let place = answer.index.map_or(answer.sizes().at(), |index| format!(" at index {index}"));
            session.remark(format!(
                "the term{place} is the first with more than {MOST_DIGITS} digits, which is about the OEIS's limit for a b-file"
            ));
        }
        if self.comparison.is_none() && self.data_length.is_none() {
            return session.send(answer);
        }
        let (sizes, term) = (answer.sizes(), session.request.term(&answer).map(|term| term.to_string()));
        let index = answer.index.or(if self.is_in_m { sizes.m } else { sizes.n });
        let has_no_placement = matches!(&answer.content, Content::Optimum(report) if report.optimum.proved && report.optimum.value.is_none());
        if term.is_none() && has_no_placement && self.data_length.is_some() {
            let cause = format!("there is no placement{}, and a DATA line cannot skip a term", sizes.at());
            let mend = phrase!["begin past it, or ", leave_out(field("format"))];
            return Err(Complaint::new(cause).about("format").mend(mend).into());
        }
        session.send(answer)?;
        self.data_length =
            self.data_length.map(|length| length + term.as_ref().map_or(0, |term| term.len() + 2));
        match (&mut self.comparison, index) {
            (Some(comparison), Some(index)) if term.is_some() || has_no_placement => {
                comparison.compare(index, sizes, term.as_deref(), &mut |remark| session.remark(remark))
            }
            _ => Ok(()),
        }
    }

    /// The outcome of the request, from that of its work and from the comparison.
    pub fn conclude(&mut self, outcome: Result<()>, session: &Session) -> Result<()> {
        let outcome = match outcome {
            Err(Error::Partial) if self.has_enough() => Ok(()),
            outcome => outcome,
        };
        match &mut self.comparison {
            Some(comparison) => comparison.conclude(outcome, &mut |remark| session.remark(remark)),
            None => outcome,
        }
    }
}

fn check_fields(request: &Request) -> Result<()> {
    request.requires("offset", &["read"])?;
    request.requires("powers", &["read"])?;
    request.excludes("read", &["formula", "show", "triangle", "variables"])?;
    request.excludes("against", &["shard", "estimate"])?;
    request.excludes("print", &["formula", "show"])?;
    if request.printed()? != Printed::Optimum {
        request.excludes("print", &["no-count"])?;
    }
    if request.printed()? == Printed::Count && request.distinct {
        let complaint = Complaint::new(phrase![
            field("print").with("count"),
            " counts every placement, but ",
            field("distinct"),
            " asks for classes"
        ]);
        return Err(complaint
            .about("print")
            .mend(phrase!["write ", field("print").with("distinct"), " for the classes"])
            .into());
    }
    if let Some(offset) = request.offset.filter(|&offset| offset > LARGEST_N) {
        return Err(invalid("offset", &offset.to_string(), "write a whole number from 0 to 10^15"));
    }
    match request.command {
        Command::Poly => request.requires("against", &["read"])?,
        Command::Formula => request.requires("against", &["n"])?,
        _ if request.formula => request.requires("against", &["n"])?,
        _ => request.requires("against", &["n", "m"])?,
    }
    let Some(format) = request.term_format()? else { return Ok(()) };
    request.requires("format", &["n", "m", "read"])?;
    request.excludes("format", &["json", "show"])?;
    if format == Format::Table && request.read.is_some() {
        let cause =
            phrase![field("read"), " gives one b-file, and ", field("format").with("table"), " a grid"];
        return Err(Complaint::new(cause).mend("leave one of them out").into());
    }
    Ok(())
}

/// The name of the size that indexes the terms, and whether its values have a gap. `option` needs them in one
/// sequence.
fn axis(request: &Request, ranges: &Ranges, option: Mention) -> Result<(&'static str, bool)> {
    ranges.axis().map(|(name, numbers)| (name, numbers.has_gap())).ok_or_else(|| {
        let complaint = Complaint::new(phrase![option, " takes one sequence, but both m and n vary"]);
        let read = |order| field("read").with(order);
        let mend = match request.command == Command::Formula || request.formula {
            true => phrase!["give ", field("m"), " one value"],
            false => phrase!["add ", read("antidiagonals"), " or ", read("rows")],
        };
        complaint.mend(mend).into()
    })
}

fn comparison(source: &Source, axis: &'static str) -> Result<Comparison> {
    let (text, name) = match source {
        Source::Typed(text) => (text, None),
        Source::Contents { text, name } => (text, name.as_deref()),
        Source::File(_) => return Err(unopened("against")),
    };
    let published = Published::parse(text)
        .map_err(|error| name.into_iter().fold(error, Error::in_file).about("against"))?;
    Ok(Comparison::new(published, name.unwrap_or("the given sequence"), axis))
}
