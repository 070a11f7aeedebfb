//! Python's keywords. They follow from [`Request::FIELDS`], so a new field needs no change here.

use std::collections::BTreeMap;

use bezzel::{Arity, Command, Field, Mention, Request, Role};
use pyo3::prelude::*;

use crate::errors::Raise;

/// The package sets these fields itself. From a caller, they would leave it no answer to read.
const RESERVED: [&str; 3] = ["json", "shard", "estimate"];

/// The name of a field as Python spells it. `from` is a word of the language, so it gets an underscore.
pub fn keyword(name: &str) -> String {
    if name == "from" { "from_".into() } else { name.replace('-', "_") }
}

fn offered() -> impl Iterator<Item = &'static Field> {
    Request::FIELDS.iter().filter(|field| field.role != Role::Face && !RESERVED.contains(&field.name))
}

/// The keywords of all commands, with their aliases. Each is a `switch`, takes `one` text, or may be
/// `repeated`. A list that may be joined by commas counts as one text.
pub fn arities() -> BTreeMap<String, &'static str> {
    let spellings = offered().filter(|field| !field.is_operand).flat_map(|field| {
        let arity = match field.arity() {
            Arity::Switch => "switch",
            Arity::Many if !field.is_comma_separated => "repeated",
            Arity::One | Arity::Many => "one",
        };
        [field.name].into_iter().chain(field.alias).map(move |name| (keyword(name), arity))
    });
    spellings.collect()
}

/// The operands and the keywords that a command takes.
#[pyfunction]
pub fn parameters(py: Python<'_>, command: &str) -> PyResult<Vec<String>> {
    let command: Command = command.parse().or_raise(py)?;
    Ok(offered().filter(|field| field.commands.contains(&command)).map(|field| keyword(field.name)).collect())
}

/// An option as a call would give it: `threads=`, `distinct=True` or `rule="peace,cover"`.
pub fn spell(Mention { field: name, value, .. }: &Mention) -> String {
    let value = match (Field::named(name), value) {
        (Ok(field), _) if field.is_operand => return format!("the {name}"),
        (Ok(field), _) if field.arity() == Arity::Switch => "True".into(),
        (Ok(field), Some(value)) if value == field.placeholder => value.clone(),
        (_, Some(value)) => literal(value),
        (_, None) => String::new(),
    };
    format!("`{}={value}`", keyword(name))
}

/// The text of a field as a value of Python's. The library's ranges include their end, and Python's do not.
fn literal(text: &str) -> String {
    let number = |digits: &str| digits.parse::<u64>().ok();
    match text.split_once("..").and_then(|(first, last)| number(first).zip(number(last))) {
        Some((first, last)) => format!("range({first}, {})", u128::from(last) + 1),
        None if number(text).is_some() => text.into(),
        None => serde_json::Value::from(text).to_string(),
    }
}
