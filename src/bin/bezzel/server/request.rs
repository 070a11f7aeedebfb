//! A question from the page: a command, with its operands and flags by name.

use std::collections::BTreeMap;
use std::ffi::OsString;

use bezzel::Complaint;
use bezzel::types::Rider;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Limits;
use crate::board;

#[rustfmt::skip]
const COMMANDS: &[&str] =
    &["show", "count", "symmetry", "max", "min", "list", "poly", "explain", "formula", "types"];
const OPERANDS: [&str; 3] = ["board", "army", "piece"];
/// None of them writes a file, or lifts a limit.
#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "n", "rule", "given", "legend", "close", "targets", "regions", "per-region", "group", "opposite-bishops",
    "invert", "walls", "distinct", "no-count", "limit", "sample", "seed", "record", "riders",
];
const VIEWS: &[&str] = &["chart", "svg", "text", "squares"];

#[derive(Serialize, Deserialize)]
pub struct Request {
    command: String,
    /// A switch has no text.
    fields: BTreeMap<String, Option<String>>,
    pub views: Vec<String>,
    pub limits: Limits,
}

impl Request {
    pub fn read(command: String, body: &[u8], limits: Limits) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Body {
            #[serde(default)]
            views: Vec<String>,
            #[serde(flatten)]
            fields: BTreeMap<String, Value>,
        }
        let known = |what: &str, name: &str, names: &[&str]| match names.contains(&name) {
            true => Ok(()),
            false => Err(format!("there is no {what} `{name}`; there are {}", names.join(", "))),
        };
        known("command", &command, COMMANDS)?;
        let Body { mut views, fields } = serde_json::from_slice(body)
            .map_err(|error| format!("the request is not a JSON object: {error}"))?;
        views.iter().try_for_each(|view| known("view", view, VIEWS))?;
        views.sort();
        views.dedup();
        let mut request = Self { command, fields: BTreeMap::new(), views, limits };
        for (name, value) in fields {
            known("field", &name, &[&OPERANDS, FLAGS].concat())?;
            let text = match value {
                Value::Null | Value::Bool(false) => continue,
                Value::Bool(true) if FLAGS.contains(&name.as_str()) => None,
                Value::String(text) => Some(text),
                Value::Number(number) => Some(number.to_string()),
                _ => return Err(format!("the field `{name}` is not text")),
            };
            request.fields.insert(name, text);
        }
        Ok(request)
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.fields.get(name)?.as_deref()
    }

    /// The command line. No text of the user's can become a flag.
    pub fn words(&self) -> Vec<OsString> {
        let mut words = vec![self.command.clone(), "--json".into()];
        if self.command != "show" {
            words.push(format!("--timeout={:.3}", self.limits.time.as_secs_f64().max(0.001)));
            words.push(format!("--memory={}", self.limits.memory));
        }
        let flags = self.fields.iter().filter(|(name, _)| FLAGS.contains(&name.as_str()));
        words.extend(flags.map(|(name, text)| match text {
            Some(text) => format!("--{name}={text}"),
            None => format!("--{name}"),
        }));
        words.push("--".into());
        let board = (self.command != "types").then(|| self.text("board").unwrap_or(""));
        words.extend([board, self.text("army"), self.text("piece")].into_iter().flatten().map(str::to_owned));
        words.into_iter().map(OsString::from).collect()
    }

    /// The field that a refusal is about, if that can be told.
    pub fn culprit(&self, complaint: &Complaint) -> Option<&str> {
        if complaint.cause.starts_with("n has no value") {
            return Some("n");
        }
        if self.command == "types" {
            let is_sound = self.text("piece").is_some_and(|piece| piece.parse::<Rider>().is_ok());
            return if is_sound { self.text("record").map(|_| "record") } else { Some("piece") };
        }
        let quoted =
            complaint.excerpt.as_ref().map(|excerpt| excerpt.text.trim()).filter(|text| !text.is_empty());
        let names = || self.fields.keys().map(String::as_str);
        let is_quoted =
            |name: &&str| quoted.zip(self.text(name)).is_some_and(|(quoted, text)| text.trim() == quoted);
        let is_named = |name: &&str| {
            [' ', '`', '\''].iter().any(|end| complaint.cause.contains(&format!("--{name}{end}")))
        };
        let is_meant = |name: &&str| {
            ["given", "regions", "targets"].contains(name)
                && complaint.cause.contains(name.trim_end_matches('s'))
        };
        let board = board::read(self.text("board").unwrap_or("").as_ref(), self.text("legend").unwrap_or(""));
        if board.is_err() {
            return Some("legend").filter(is_quoted).or(Some("board"));
        }
        names().find(is_quoted).or_else(|| names().find(is_named)).or_else(|| names().find(is_meant))
    }
}
