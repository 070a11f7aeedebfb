//! A request under way: its options, and the way to its listener.

use std::cell::RefCell;
use std::sync::Arc;

use super::forecast::Axis;
use super::sequence::Sequence;
use super::values::{self, choice, invalid};
use super::{Answer, Content, Event, Interim, Listener, Request, commands};
use crate::draw::Picture;
use crate::engine::Engine;
use crate::error::{Complaint, Error, Phrase, Result, bytes_in_words, field, phrase};
use crate::problem::Sizes;
use crate::question::{Optimum, Options, Verification};
use crate::run::{Budget, Device, Estimate};

/// What is left of a command once its input has been read and checked.
pub(crate) type Work<'a> = Box<dyn FnOnce(&Session) -> Result<()> + 'a>;

/// The files that a request names for its answer.
pub(crate) trait Outputs {
    /// Writes the file of `output`, unless the budget stops first.
    fn write_picture(&self, picture: &Picture, budget: &Budget) -> Result<()>;
    /// Writes the files of `proof`, if there are any, and says which they are.
    fn write_proof(&self, optimum: &Optimum, options: &Options) -> Result<Option<String>>;
}

pub(crate) struct Session<'a> {
    pub request: &'a Request,
    pub options: Options,
    pub listener: Arc<dyn Listener>,
    pub outputs: Option<&'a dyn Outputs>,
    device: Device,
    sequence: RefCell<Sequence>,
}

impl<'a> Session<'a> {
    /// Checks the fields that all commands share.
    pub fn start(request: &'a Request, budget: &Budget, listener: Arc<dyn Listener>) -> Result<Self> {
        request.check_fields()?;
        if let Some(text) = request.threads.map(|threads| threads.to_string()) {
            values::threads(&text).map_err(|mend| invalid("threads", &text, mend))?;
        }
        request.requires("checkpoint-every", &["checkpoint"])?;
        request.requires("shard", &["checkpoint"])?;
        request.excludes("estimate", &["checkpoint"])?;
        let engine = request.engine.as_deref().map(|name| choice("engine", name, Engine::ALL, Engine::name));
        let device = request.device.as_deref().map(|name| choice("device", name, Device::ALL, Device::name));
        let (engine, device) = (engine.transpose()?, device.transpose()?.unwrap_or_default());
        if request.is_partial() && (request.output.is_some() || request.proof.is_some()) {
            let mend = phrase![
                "leave out ",
                field("output"),
                " and ",
                field("proof"),
                "; draw the answer when you merge the shards"
            ];
            return Err(Complaint::new("a shard or an estimate has no answer to write in a file")
                .mend(mend)
                .into());
        }
        if (request.estimate || request.checkpoint.is_some()) && engine == Some(Engine::Reference) {
            let complaint = Complaint::new("the reference engine has no units to keep, share or sample");
            return Err(complaint.about("engine").mend("choose another engine").into());
        }
        let mut budget = budget.clone();
        if request.device.is_some() {
            budget = budget.with_device(device);
        }
        if request.verbose {
            let listener = Arc::clone(&listener);
            budget = budget.with_remarks(move |remark| drop(listener.hear(Event::Remark(remark.into()))));
        }
        if let Some(period) = listener.progress_period() {
            let listener = Arc::clone(&listener);
            budget = budget.with_progress(period, move |share, headline| {
                listener.hear(Event::Progress { share, headline }).is_ok()
            });
        }
        let options = Options { budget, engine, verify: request.verify, ..Options::default() };
        Ok(Self { request, options, listener, outputs: None, device, sequence: RefCell::default() })
    }

    /// A session for another request that has passed the same checks. It writes no files.
    pub(super) fn for_another<'b>(
        &self,
        request: &'b Request,
        budget: Budget,
        listener: Arc<dyn Listener>,
    ) -> Session<'b> {
        let options = Options { budget, ..self.options.clone() };
        Session {
            request,
            options,
            listener,
            outputs: None,
            device: self.device,
            sequence: RefCell::default(),
        }
    }

    /// Reads the input, and refuses whatever can be refused without work.
    pub fn prepare(&self) -> Result<Work<'a>> {
        self.sequence.replace(Sequence::new(self.request)?);
        let work = commands::prepare(self)?;
        Ok(Box::new(move |session| {
            let outcome = work(session);
            session.sequence.borrow_mut().conclude(outcome, session)
        }))
    }

    /// Refuses a device that this machine lacks.
    pub fn check_device(&self) -> Result<()> {
        self.device.check().map_err(|error| error.about("device"))
    }

    /// Does the work, or under `estimate` samples it.
    pub fn run(mut self, work: Work) -> Result<()> {
        self.check_device()?;
        if !self.request.estimate {
            return self.finish(work);
        }
        if let Some(axis) = Axis::of(self.request) {
            return self.send(Answer::new(Sizes::default(), Content::Estimate(self.forecast_along(&axis)?)));
        }
        let estimate = Estimate::start();
        self.options.budget = self.options.budget.with_estimate(&estimate);
        self.finish(work)?;
        self.send(Answer::new(Sizes::default(), Content::Estimate(estimate.forecast())))
    }

    /// Does the work. A shard or an estimate that has done its part has succeeded.
    pub fn finish(&self, work: Work) -> Result<()> {
        match work(self) {
            Err(Error::Partial) if self.request.is_partial() => Ok(()),
            Err(Error::OutOfMemory(allowed)) => {
                let Some(needed) = self.budget().memory_needed() else {
                    return Err(Error::OutOfMemory(allowed));
                };
                let cause = format!(
                    "out of memory: this would need {needed}, and {} is allowed",
                    bytes_in_words(allowed as f64)
                );
                let mend = phrase!["allow more with ", field("memory"), ", or ask about a narrower board"];
                Err(Error::Incomplete(Complaint::new(cause).about("memory").mend(mend).into()))
            }
            outcome => outcome,
        }
    }

    pub(super) fn budget(&self) -> &Budget {
        &self.options.budget
    }

    /// Checks the budget, and tells the listener that the work on another problem begins.
    pub(super) fn begin(&self, sizes: impl Into<Sizes>) -> Result<()> {
        self.budget().check()?;
        self.budget().set_memory_needed(None);
        let Sizes { m, n } = sizes.into();
        if let Some(m) = m {
            let _ = self.listener.hear(Event::SecondSize { m });
        }
        let _ = self.listener.hear(Event::Begin { n });
        Ok(())
    }

    /// An endless range that has given enough ends here with [`Error::Partial`], which
    /// [`Sequence::conclude`] takes for a success.
    pub(super) fn check_wants_more(&self) -> Result<()> {
        if self.sequence.borrow().has_enough() { Err(Error::Partial) } else { Ok(()) }
    }

    /// A shard or an estimate gives no answers, not even those that it finds whole.
    pub(super) fn answer(&self, sizes: impl Into<Sizes>, content: Content) -> Result<()> {
        if self.request.is_partial() {
            Ok(())
        } else {
            self.sequence.borrow_mut().pass_on(Answer::new(sizes.into(), content), self)
        }
    }

    pub(super) fn send(&self, answer: Answer) -> Result<()> {
        self.listener.hear(Event::Answer(answer))
    }

    pub(super) fn interim(&self, interim: Interim) -> Result<()> {
        self.listener.hear(Event::Interim(interim))
    }

    /// Whether the request names a file for a picture.
    pub(super) fn draws(&self) -> bool {
        self.request.output.is_some()
    }

    pub(super) fn draw(&self, picture: &Picture) -> Result<()> {
        self.outputs.map_or(Ok(()), |outputs| outputs.write_picture(picture, self.budget()))
    }

    pub fn remark(&self, remark: impl Into<Phrase>) {
        let _ = self.listener.hear(Event::Remark(remark.into()));
    }

    pub fn warn(&self, warning: impl Into<Phrase>) {
        let _ = self.listener.hear(Event::Warning(warning.into()));
    }

    /// A remark for a person who is watching, or who asked for more.
    pub fn describe(&self, remark: &dyn std::fmt::Display) {
        if self.request.verbose || self.listener.is_watched() {
            self.remark(remark.to_string());
        }
    }

    pub(super) fn tell_verification(&self, sizes: impl Into<Sizes>, verification: &Verification) {
        let at = sizes.into().at();
        match verification {
            Verification::Agreed { first, second } => {
                self.remark(format!("verified{at}: {first} and {second} agree"));
            }
            Verification::Unavailable(reason) => self.warn(format!("not verified{at}: {reason}")),
            Verification::NotAsked => {}
        }
    }
}
