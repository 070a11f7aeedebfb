//! What is declared about each field of a request, and access to the fields by name.

use std::ffi::OsStr;

use super::values::{Value, invalid};
use super::{Command, Request};
use crate::error::{Complaint, Phrase, Result, field, leave_out, phrase};

/// What a field is for. This decides what a checkpoint stores of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It says what is counted. A checkpoint belongs to one set of these.
    Subject,
    /// It says how the answer is shown. A merge of shards shows it as the first shard would.
    Presentation,
    /// It says how the work is run, and may differ each time that a run goes on.
    Running,
    /// A face sets it, and no user does.
    Face,
}

/// How many values a field takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    /// None: the field is on or off.
    Switch,
    /// One.
    One,
    /// Any number.
    Many,
}

/// The declaration of one field. The flags of the command line, the keywords of Python and the keys
/// of JSON all follow from [`Request::FIELDS`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Field {
    /// Its name as a flag and in JSON: `per-region`.
    pub name: &'static str,
    /// Another spelling of the name.
    pub alias: Option<&'static str>,
    /// The letter of its short flag.
    pub letter: Option<char>,
    /// What stands for its value in the help: `N`.
    pub placeholder: &'static str,
    /// The heading under which the help lists it, unless it belongs to a few commands only.
    pub heading: Option<&'static str>,
    /// What it is for.
    pub role: Role,
    /// The commands that take it.
    pub commands: &'static [Command],
    /// Whether the command line takes it by its position, and not as a flag.
    pub is_operand: bool,
    /// Whether its value may begin with `-`.
    pub may_begin_with_dash: bool,
    /// Whether it is a list whose values may also be joined by commas.
    pub is_comma_separated: bool,
    /// Whether it names a file to write.
    pub names_file: bool,
    pub(super) help: &'static str,
    pub(super) special_help: &'static [(&'static [Command], &'static str)],
    /// Why some commands do not take it, in words that follow the command's name.
    pub(super) declined: &'static [(Command, &'static str)],
    pub(super) choices: fn(Command) -> Vec<&'static str>,
    pub(super) get: fn(&Request) -> &dyn Value,
    pub(super) get_mut: fn(&mut Request) -> &mut dyn Value,
    /// Takes the place of the usual reader for the field's type.
    pub(super) read: Option<Reader>,
}

/// Sets a field from its text. The error is the mend.
type Reader = fn(&mut Request, &str) -> Result<(), String>;

impl Field {
    /// The defaults of a declaration.
    pub(super) const PLAIN: Self = Self {
        name: "",
        alias: None,
        letter: None,
        placeholder: "",
        heading: None,
        role: Role::Subject,
        commands: Command::ALL,
        is_operand: false,
        may_begin_with_dash: false,
        is_comma_separated: false,
        names_file: false,
        help: "",
        special_help: &[],
        declined: &[],
        choices: |_| Vec::new(),
        get: |request| &request.verbose,
        get_mut: |request| &mut request.verbose,
        read: None,
    };

    /// The field with this name or alias.
    ///
    /// # Errors
    /// There is none.
    pub fn named(name: &str) -> Result<&'static Self> {
        Request::FIELDS.iter().find(|own| own.name == name || own.alias == Some(name)).ok_or_else(|| {
            let distance = |own: &&Self| strsim::damerau_levenshtein(own.name, name);
            let near = Request::FIELDS.iter().filter(|_| name.len() < 40).min_by_key(distance);
            let complaint = Complaint::new(format!("there is no field `{name}`"));
            match near.filter(|near| distance(near) <= 2) {
                Some(near) => complaint.mend(phrase!["did you mean ", field(near.name), "?"]).into(),
                None => complaint.into(),
            }
        })
    }

    /// Checks that the command takes this field.
    ///
    /// # Errors
    /// It does not.
    pub fn check(&self, command: Command) -> Result<()> {
        if self.commands.contains(&command) {
            return Ok(());
        }
        let cause = match self.declined.iter().find(|(own, _)| *own == command) {
            Some((_, why)) => phrase![format!("`{command}` {why}, so it cannot take "), field(self.name)],
            None => phrase![field(self.name), format!(" means nothing to `{command}`")],
        };
        Err(Complaint::new(cause).mend("leave it out").into())
    }

    /// How many values it takes.
    pub fn arity(&self) -> Arity {
        (self.get)(&Request::EMPTY).arity()
    }

    /// What it does for this command, in one line.
    pub fn help(&self, command: Command) -> &'static str {
        let special = self.special_help.iter().find(|(commands, _)| commands.contains(&command));
        special.map_or(self.help, |(_, help)| help).trim()
    }

    /// Its values for this command, if it takes one of a few names.
    pub fn choices(&self, command: Command) -> Vec<&'static str> {
        (self.choices)(command)
    }
}

impl Request {
    /// Sets a field from text, as the command line writes it. A list grows by one value. A switch
    /// takes `true` or `false`, and an empty text turns it on.
    ///
    /// ```
    /// use bezzel::{Command, Request};
    ///
    /// let mut request = Request::new(Command::Count);
    /// request.set("memory", "2K")?;
    /// assert_eq!(request.memory, Some(2048));
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    ///
    /// # Errors
    /// There is no such field, or the text is not a value for it.
    pub fn set(&mut self, name: &str, text: impl AsRef<OsStr>) -> Result<()> {
        self.set_field(Field::named(name)?, text.as_ref())
    }

    fn set_field(&mut self, declared: &Field, text: &OsStr) -> Result<()> {
        let outcome = match (declared.read, text.to_str()) {
            (Some(read), Some(text)) => read(self, text),
            _ => (declared.get_mut)(self).set(text),
        };
        outcome.map_err(|mend| invalid(declared.name, &text.to_string_lossy(), mend))
    }

    /// The fields that are set.
    pub fn given_fields(&self) -> impl Iterator<Item = &'static Field> {
        Self::FIELDS.iter().filter(|declared| (declared.get)(self).is_given())
    }

    /// Refuses a field that the command does not take.
    pub(crate) fn check_fields(&self) -> Result<()> {
        self.given_fields().try_for_each(|given| given.check(self.command))
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.given_fields().any(|given| given.name == name)
    }

    /// Refuses a field that is given without any of those that it needs.
    pub(super) fn requires(&self, option: &'static str, needs: &[&'static str]) -> Result<()> {
        if !self.has(option) || needs.iter().any(|need| self.has(need)) {
            return Ok(());
        }
        let joints = std::iter::once("").chain(std::iter::repeat(" or "));
        let needs = Phrase::join(joints.zip(needs).map(|(joint, need)| phrase![joint, field(need)]));
        let complaint = Complaint::new(phrase![field(option), " has no effect without ", needs.clone()]);
        Err(complaint.mend(phrase!["add ", needs, ", or ", leave_out(field(option))]).into())
    }

    /// Refuses a field that is given with one that it cannot be used with.
    pub(super) fn excludes(&self, option: &'static str, others: &[&'static str]) -> Result<()> {
        match others.iter().find(|&&other| other != option && self.has(option) && self.has(other)) {
            Some(other) => {
                let cause = phrase![field(option), " cannot be used with ", field(other)];
                Err(Complaint::new(cause).mend("leave one of them out").into())
            }
            None => Ok(()),
        }
    }
}
