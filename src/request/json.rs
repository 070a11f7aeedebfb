//! Requests, events and errors as JSON: what the server and a worker in a browser pass through.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value as Json, json};

use super::{Answer, Arity, Command, Event, Field, Listener, Request, Source, Views};
use crate::error::{Complaint, Error, Phrase, Result, field, phrase};
use crate::run::Budget;

/// How often a reply in JSON tells the progress.
const PROGRESS_PERIOD: Duration = Duration::from_millis(200);

impl Request {
    /// A request from the fields of a JSON object. A number may stand for text, and one value for a
    /// list. `null` and `false` leave a field out. A field `command` must name this command.
    ///
    /// # Errors
    /// A field is unknown, or its value does not suit it.
    pub fn from_fields(command: Command, fields: Map<String, Json>) -> Result<Self> {
        let mut request = Self::new(command);
        for (name, value) in fields {
            if name == "command" && value == command.name() {
                continue;
            }
            request.set_json(Field::named(&name)?, value)?;
        }
        Ok(request)
    }

    fn set_json(&mut self, declared: &Field, value: Json) -> Result<()> {
        let (name, arity) = (declared.name, declared.arity());
        let unsuited = || {
            let wanted = if arity == Arity::Switch { " takes `true` or `false`" } else { " takes text" };
            Error::from(Complaint::new(phrase![field(name), wanted]))
        };
        match (arity, value) {
            (_, Json::Null | Json::Bool(false)) => Ok(()),
            (Arity::Switch, Json::Bool(true)) => self.set(name, ""),
            (Arity::One | Arity::Many, Json::String(text)) => self.set(name, text),
            (Arity::One | Arity::Many, Json::Number(number)) => self.set(name, number.to_string()),
            (Arity::Many, Json::Array(values)) => {
                values.iter().try_for_each(|value| self.set(name, value.as_str().ok_or_else(unsuited)?))
            }
            (Arity::One, contents @ Json::Object(_))
                if ["board", "regions", "weights", "against"].contains(&name) =>
            {
                let source = match name {
                    "board" => &mut self.board,
                    "regions" => &mut self.regions,
                    "weights" => &mut self.weights,
                    _ => &mut self.against,
                };
                *source = Some(Source::deserialize(contents).map_err(|_| unsuited())?);
                Ok(())
            }
            _ => Err(unsuited()),
        }
    }

    /// Runs the request, and gives `send` one line of JSON for each answer, warning and step of progress.
    /// Each answer goes with the [`views`](Self::views) that are asked for. The last line has `done` or
    /// `error`. The work stops if `send` returns false.
    pub fn reply_in_json(&self, budget: &Budget, send: impl Fn(String) -> bool + Send + Sync + 'static) {
        let reply = Arc::new(Reply { views: self.views.clone(), send: Box::new(send) });
        let last = match self.run(budget, reply.clone()) {
            Ok(()) => json!({ "done": true }),
            Err(error) => json!({ "error": error }),
        };
        (reply.send)(last.to_string());
    }
}

struct Reply {
    views: Vec<String>,
    send: Box<dyn Fn(String) -> bool + Send + Sync>,
}

impl Reply {
    /// A view that cannot be made, as of a board too large to draw, is left out.
    fn wanted(&self, views: &Views) -> Map<String, Json> {
        let names = views.names().into_iter().filter(|name| self.views.iter().any(|wanted| wanted == name));
        let made = names.filter_map(|name| {
            let text = String::from_utf8(views.make(name).ok()?).ok()?;
            Some((name.to_owned(), if name == "chart" { text.parse().ok()? } else { text.into() }))
        });
        made.collect()
    }

    fn line(&self, answer: &Answer) -> Result<String> {
        let views: Json = answer.views().iter().map(|views| self.wanted(views)).collect();
        Ok(format!(r#"{{"answer":{},"views":{views}}}"#, answer.json()?))
    }
}

impl Listener for Reply {
    fn hear(&self, event: Event) -> Result<()> {
        let line = match &event {
            Event::Answer(answer) => self.line(answer)?,
            Event::Warning(_) | Event::Progress { .. } => to_json(&event)?,
            _ => return Ok(()),
        };
        if (self.send)(line) { Ok(()) } else { Err(Error::Interrupted) }
    }

    fn progress_period(&self) -> Option<Duration> {
        Some(PROGRESS_PERIOD)
    }
}

pub(super) fn to_json(data: &impl Serialize) -> Result<String> {
    serde_json::to_string(data).map_err(|error| Complaint::new(error.to_string()).into())
}

impl Serialize for Request {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = self.given_fields().map(|given| (given.name, (given.get)(self).json()));
        serializer.collect_map([("command", self.command.name().into())].into_iter().chain(fields))
    }
}

impl<'de> Deserialize<'de> for Request {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use serde::de::Error as _;
        let mut fields = Map::deserialize(deserializer)?;
        let command = fields.remove("command").ok_or_else(|| D::Error::missing_field("command"))?;
        let command = command.as_str().unwrap_or_default().parse();
        command.and_then(|command| Self::from_fields(command, fields)).map_err(D::Error::custom)
    }
}

/// As an object with one of the keys `m`, `begin`, `interim`, `answer`, `remark`, `warning` and `progress`.
/// A warning comes again under `parts`, as a list of texts and of the options that it names.
impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Answer(answer) => serializer.collect_map([("answer", answer)]),
            Self::Interim(interim) => serializer.collect_map([("interim", interim)]),
            Self::SecondSize { m } => json!({ "m": m }).serialize(serializer),
            Self::Begin { n } => json!({ "begin": { "n": n } }).serialize(serializer),
            Self::Remark(remark) => serializer.collect_map([("remark", &**remark)]),
            Self::Warning(warning) => {
                json!({ "warning": **warning, "parts": warning.parts() }).serialize(serializer)
            }
            Self::Progress { share, headline } => {
                json!({ "progress": share, "headline": headline }).serialize(serializer)
            }
        }
    }
}

/// As an object with its `sort` and `cause`, and where they are known its `mend`, its `field`, an `excerpt` of
/// that field (the text before, at and after the fault), its `line`, and the fault's `span` in its bytes. Under `parts`,
/// the cause and the mend come again as lists of texts and of the options that they name.
impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Complaint { cause, field, excerpt, mend } = self.complaint();
        let around = excerpt.as_ref().and_then(|excerpt| {
            let (text, span) = (&excerpt.text, excerpt.span.clone());
            Some([text.get(..span.start)?, text.get(span.clone())?, text.get(span.end..)?])
        });
        let data = json!({
            "sort": self.sort(),
            "cause": *cause,
            "mend": mend.as_deref(),
            "field": field,
            "line": excerpt.as_ref().map(|excerpt| excerpt.line),
            "span": excerpt.as_ref().map(|excerpt| [excerpt.span.start, excerpt.span.end]),
            "excerpt": around,
            "parts": { "cause": cause.parts(), "mend": mend.as_ref().map(Phrase::parts) },
        });
        data.serialize(serializer)
    }
}
