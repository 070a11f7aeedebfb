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

    /// Returns `None` unless exactly one size varies, it has an end, and each of its values is a question of its own.
    pub fn of(request: &Request) -> Option<Self> {
        let mut several = Self::varying(request);
        let is_array = request.read.is_some() && request.command != Command::Poly;
        let axis = several.next().filter(|axis| {
            !is_array && !axis.values.is_endless() && (request.command, axis.name) != (Command::Formula, "n")
        });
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
    /// The total for the values of an axis, with the next term. Where a term has only lower bounds, the trend of the earlier
    /// ones may raise them.
    pub(super) fn forecast_along(&self, axis: &Axis) -> Result<Forecast> {
        let (mut total, mut trend, mut overdue) = (Forecast::default(), Trend::default(), None);
        let mut term =
            |value| self.measure_term(axis, value, &mut overdue).map(|own| trend.follow(value, own));
        for value in axis.values.each() {
            total.add(&term(value)?);
        }
        let value = axis.values.last() + 1;
        let sizes = axis.sizes(value);
        let next = match (value <= LARGEST_N).then(|| term(value)).transpose() {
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

    /// Samples one term. Work that has no units to sample is run for a short while instead. If it outlasts that, its lower
    /// bounds are kept in `overdue`, and are taken for those of the later terms too.
    fn measure_term(&self, axis: &Axis, value: u64, overdue: &mut Option<Forecast>) -> Result<Forecast> {
        self.begin(axis.sizes(value))?;
        if let Some(bounds) = *overdue {
            return Ok(bounds);
        }
        self.budget().restart_peak();
        let (request, estimate) = (axis.at(self.request, value), Estimate::start());
        let run = |request: &Request, budget| {
            let session = self.for_another(request, budget, Arc::new(|_| Ok(())));
            session.finish(session.prepare()?)
        };
        match run(&request, self.budget().clone().with_estimate(&estimate)) {
            Err(Error::Input(complaint)) if complaint.field == Some("estimate") => {
                let whole = Request { estimate: false, ..request };
                let forecast = Forecast::by_running(self.budget(), &|budget| run(&whole, budget))?;
                *overdue = forecast.at_least.then_some(forecast);
                Ok(forecast)
            }
            outcome => outcome.map(|()| Forecast { bytes: self.budget().peak(), ..estimate.forecast() }),
        }
    }
}
