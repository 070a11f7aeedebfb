//! The estimate for a range of sizes, term by term, and for the term that would come next.

use std::sync::Arc;

use super::numbers::{LARGEST_N, Numbers};
use super::session::Session;
use super::{Command, Request};
use crate::error::{Error, Result, phrase};
use crate::problem::Sizes;
use crate::run::{Estimate, Forecast, NextTerm, Trend};

/// A field of a request that has several values.
pub(super) struct Axis {
    name: &'static str,
    values: Numbers,
}

impl Axis {
    pub fn varying(request: &Request) -> impl Iterator<Item = Self> {
        let fields = [("m", &request.m), ("n", &request.n), ("riders", &request.riders)];
        let read = |(name, text): (_, &Option<String>)| {
            Some(Self { name, values: Numbers::read(name, text.as_ref()?).ok()? })
        };
        fields.into_iter().filter_map(read).filter(|axis| axis.values.is_several())
    }

    /// Returns `None` unless exactly one size varies, and each of its values is a question of its own.
    pub fn of(request: &Request) -> Option<Self> {
        let mut several = Self::varying(request);
        let is_array = request.read.is_some() && request.command != Command::Poly;
        let axis = several
            .next()
            .filter(|axis| !is_array && (request.command, axis.name) != (Command::Formula, "n"));
        axis.filter(|_| several.next().is_none())
    }

    /// The request for one value.
    fn at(&self, request: &Request, value: u64) -> Request {
        let mut request = request.clone();
        let field = match self.name {
            "m" => &mut request.m,
            "n" => &mut request.n,
            _ => &mut request.riders,
        };
        *field = Some(value.to_string());
        request
    }

    fn sizes(&self, value: u64) -> Sizes {
        if self.name == "m" { Sizes { m: Some(value), n: None } } else { Some(value).into() }
    }
}

impl Session<'_> {
    /// The total for the values of an axis, with the next term.
    pub(super) fn forecast_along(&self, axis: &Axis) -> Result<Forecast> {
        let (mut total, mut trend) = (Forecast::default(), Trend::default());
        for value in axis.values.each() {
            total.add(&self.forecast_term(axis, value, &mut trend)?);
        }
        let value = axis.values.last() + 1;
        let sizes = axis.sizes(value);
        let next = match (value <= LARGEST_N).then(|| self.forecast_term(axis, value, &mut trend)).transpose()
        {
            Err(error @ (Error::Interrupted | Error::OutOfTime(_))) => return Err(error),
            // The next term was not asked for, so its refusal is only worth a remark.
            Err(error) => {
                self.remark(phrase![
                    format!("no estimate for the next term{}: ", sizes.at()),
                    error.complaint().cause
                ]);
                None
            }
            Ok(next) => next,
        };
        Ok(Forecast { next: next.map(|own| NextTerm::new(sizes.m, sizes.n, &own)), ..total })
    }

    /// Samples one term. Work that has no units to sample is run for a short while instead. Where either gives only lower
    /// bounds, the trend of the earlier terms may raise them.
    fn forecast_term(&self, axis: &Axis, value: u64, trend: &mut Trend) -> Result<Forecast> {
        self.begin(axis.sizes(value))?;
        self.budget().restart_peak();
        let (request, estimate) = (axis.at(self.request, value), Estimate::start());
        let run = |request: &Request, budget| {
            let session = self.for_another(request, budget, Arc::new(|_| Ok(())));
            session.finish(session.prepare()?)
        };
        let forecast = match run(&request, self.budget().clone().with_estimate(&estimate)) {
            Err(Error::Input(complaint)) if complaint.field == Some("estimate") => {
                let whole = Request { estimate: false, ..request };
                // Once one term has outlasted its time, the later ones would too.
                trend
                    .if_overdue()
                    .map_or_else(|| Forecast::by_running(self.budget(), &|budget| run(&whole, budget)), Ok)?
            }
            outcome => outcome.map(|()| estimate.forecast())?,
        };
        Ok(trend.follow(value, Forecast { bytes: forecast.bytes.max(self.budget().peak()), ..forecast }))
    }
}
