//! A request as the words of a command line, which is how a checkpoint stores it.

use super::values::split_at_commas;
use super::{Arity, Command, Field, Request, Role, Source};
use crate::error::{Complaint, Result};
use crate::run::Subject;

impl Request {
    /// The flags with this role, sorted by name, each as `--name` or `--name=value`.
    fn flags(&self, role: Role) -> Vec<String> {
        let mut fields: Vec<_> =
            self.given_fields().filter(|given| given.role == role && !given.is_operand).collect();
        fields.sort_by_key(|given| given.name);
        let mut words = Vec::new();
        for Field { name, get, is_comma_separated, .. } in fields {
            let mut texts = get(self).texts();
            if *is_comma_separated {
                texts = split_at_commas(&texts).map(String::from).collect();
            }
            words.extend(texts.is_empty().then(|| format!("--{name}")));
            words.extend(texts.iter().map(|text| format!("--{name}={text}")));
        }
        words
    }

    fn words(&self, roles: &[Role]) -> Vec<String> {
        let operands = self.given_fields().filter(|given| given.is_operand);
        let mut words = vec![self.command.name().to_owned()];
        words.extend(roles.iter().flat_map(|&role| self.flags(role)));
        words.push("--".into());
        words.extend(operands.flat_map(|operand| (operand.get)(self).texts()));
        words
    }

    /// The words that put this request to the `bezzel` command. The contents of a file are written
    /// as `-`, for standard input.
    ///
    /// ```
    /// let json = r#"{"command": "min", "board": "8x8", "army": "queens", "no-count": true}"#;
    /// let request: bezzel::Request = serde_json::from_str(json)?;
    /// assert_eq!(request.command_line(), ["min", "--no-count", "--", "8x8", "queens"]);
    /// # Ok::<(), serde_json::Error>(())
    /// ```
    pub fn command_line(&self) -> Vec<String> {
        self.words(&[Role::Subject, Role::Presentation, Role::Running])
    }

    /// What a checkpoint of this request is about: the words that say what is counted, and the
    /// contents of the files that were read. Their order and spelling are part of its format.
    pub fn subject(&self) -> Subject {
        let sources = [("board", &self.board), ("regions", &self.regions), ("weights", &self.weights)];
        let texts = sources.into_iter().filter_map(|(name, source)| match source {
            Some(Source::Contents { text, .. }) => Some((name.to_owned(), text.clone())),
            _ => None,
        });
        Subject { words: self.words(&[Role::Subject]), texts: texts.collect() }
    }

    /// The flags that say how the answer is shown, as a checkpoint stores them.
    pub fn presentation(&self) -> Vec<String> {
        self.flags(Role::Presentation)
    }

    /// The request that a checkpoint stores. It names no file and sets no limit, whatever the words.
    ///
    /// # Errors
    /// The words are not those of a question that this version can keep in a checkpoint.
    pub fn from_subject(subject: &Subject, presentation: &[String]) -> Result<Self> {
        let unknown = || Complaint::new("the checkpoint is not for a question that this version knows");
        let (name, rest) = subject.words.split_first().ok_or_else(unknown)?;
        let command = Command::LONG.iter().find(|command| command.name() == name).ok_or_else(unknown)?;
        let end = rest.iter().position(|word| word == "--").ok_or_else(unknown)?;
        let mut request = Self::new(*command);
        for word in presentation.iter().chain(&rest[..end]) {
            let flag = word.strip_prefix("--").ok_or_else(unknown)?;
            let (name, text) = flag.split_once('=').map_or((flag, None), |(name, text)| (name, Some(text)));
            let is_stored = |own: &&Field| {
                matches!(own.role, Role::Subject | Role::Presentation)
                    && text.is_none() == (own.arity() == Arity::Switch)
            };
            Field::named(name).ok().filter(is_stored).ok_or_else(unknown)?;
            request.set(name, text.unwrap_or_default())?;
        }
        let mut operands = Self::FIELDS.iter().filter(|own| own.is_operand && own.commands.contains(command));
        for text in &rest[end + 1..] {
            request.set(operands.next().ok_or_else(unknown)?.name, text)?;
        }
        for (name, source) in [
            ("board", &mut request.board),
            ("regions", &mut request.regions),
            ("weights", &mut request.weights),
        ] {
            if let Some(text) = subject.texts.get(name) {
                *source = Some(Source::Contents { text: text.clone(), name: None });
            }
        }
        Ok(request)
    }
}
