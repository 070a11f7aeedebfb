//! How a run ends without its answer: the message and the exit code.

use std::io;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use bezzel::{Complaint, Error};

use super::arguments::spell;

pub type Outcome = Result<(), Failure>;

pub enum Failure {
    Library(Error),
    /// A position breaks the rules. The answer has said how.
    Breach,
    /// Standard output takes no more.
    Write(io::Error),
    /// The system gives no thread to work on.
    Start(io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Library(error)
    }
}

impl From<Complaint> for Failure {
    fn from(complaint: Complaint) -> Self {
        Self::Library(complaint.into())
    }
}

impl Failure {
    pub fn exit_code(&self) -> i32 {
        match self {
            _ if self.is_closed_pipe() => 0,
            Self::Library(Error::Disagreement(_) | Error::Difference(_)) | Self::Breach => 1,
            Self::Library(Error::OutOfTime(_) | Error::OutOfMemory(_) | Error::Incomplete(_))
            | Self::Start(_) => 3,
            Self::Library(Error::Interrupted) => 130,
            Self::Library(_) | Self::Write(_) => 2,
        }
    }

    /// What to tell the user, in colour.
    pub fn message(&self) -> Option<String> {
        let complaint = match self {
            _ if self.is_closed_pipe() => return None,
            Self::Breach => return None,
            Self::Library(Error::Interrupted) => return Some("interrupted".to_owned()),
            Self::Library(error) => error.complaint(),
            Self::Write(error) => Complaint::new(format!("cannot write the answer: {error}")),
            Self::Start(error) => Complaint::new(format!("cannot start a thread: {error}")),
        };
        Some(render(&complaint))
    }

    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Write(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }
}

fn render(complaint: &Complaint) -> String {
    let mut report = Group::with_title(Level::ERROR.primary_title(complaint.cause.worded(spell)));
    if let Some(excerpt) = complaint.excerpt.as_ref().filter(|excerpt| !excerpt.text.is_empty()) {
        let fault = AnnotationKind::Primary.span(excerpt.span.clone());
        report = report.element(Snippet::source(&excerpt.text).line_start(excerpt.line).annotation(fault));
    }
    if let Some(mend) = &complaint.mend {
        report = report.element(Level::HELP.message(mend.worded(spell)));
    }
    Renderer::styled().render(&[report])
}
