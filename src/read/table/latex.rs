//! Splits a LaTeX `array`, `matrix` or `tabular` into records.

use std::ops::Range;

use super::{Field, Record};
use crate::error::{Error, Result};
use crate::problem::limits::LAYOUT;
use crate::read::paste::{Line, too_large};
use crate::read::scanner::Scanner;

/// The environments, each with the number of its arguments in braces.
const ENVIRONMENTS: [(&str, usize); 13] = [
    ("array", 1),
    ("tabular", 1),
    ("longtable", 1),
    ("tabular*", 2),
    ("tabularx", 2),
    ("matrix", 0),
    ("pmatrix", 0),
    ("bmatrix", 0),
    ("Bmatrix", 0),
    ("vmatrix", 0),
    ("Vmatrix", 0),
    ("smallmatrix", 0),
    ("psmallmatrix", 0),
];
/// Commands that draw rules, leave space or choose a style.
const ORNAMENTS: &str = "hline toprule midrule bottomrule hdashline addlinespace quad qquad , ; : ! strut text \
    textbf textit textrm textsf texttt textsc emph mathbf mathit mathrm mathsf mathtt boldsymbol mbox bf it rm \
    tt bfseries itshape small footnotesize displaystyle ( )";
/// Commands whose argument is no part of any entry.
const ASIDES: &str = "cline cmidrule hhline noalign phantom hphantom vphantom hspace vspace label";
const SYMBOLS: [(&str, char); 9] = [
    ("times", 'X'),
    ("ast", '*'),
    ("cdot", '·'),
    ("square", '□'),
    ("Box", '□'),
    ("blacksquare", '■'),
    ("checkmark", '✓'),
    ("bullet", '•'),
    ("circ", '○'),
];
/// The commands for accents, each with pairs of a plain letter and its accented form.
const ACCENTS: [(&str, &str); 6] = [
    ("`", "aàeèiìoòuùAÀEÈ"),
    ("'", "aáeéiíoóuúyýAÁEÉIÍOÓUÚ"),
    ("^", "aâeêiîoôuû"),
    ("~", "aãnñoõNÑ"),
    ("\"", "aäeëiïoöuüAÄOÖUÜ"),
    ("c", "cçCÇ"),
];

fn find<T: Copy>(table: &[(&str, T)], command: &str) -> Option<T> {
    table.iter().find(|own| own.0 == command).map(|own| own.1)
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|own| own == word)
}

/// A command with its backslash, or one character.
#[derive(Clone)]
struct Token<'a> {
    line: Line<'a>,
    span: Range<usize>,
}

impl<'a> Token<'a> {
    fn text(&self) -> &'a str {
        &self.line.text[self.span.clone()]
    }

    fn refuse(&self, fault: &str, mend: &str) -> Error {
        Field::new(self.line, self.span.clone()).blame(fault).mend(mend).into()
    }
}

/// The tokens of some lines, without comments. To look ahead, clone it.
#[derive(Clone)]
struct Tokens<'l, 'a> {
    lines: &'l [Line<'a>],
    at: usize,
}

impl<'a> Iterator for Tokens<'_, 'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let (&line, later) = self.lines.split_first()?;
            let mut scanner = Scanner::new(&line.text[self.at..]);
            match scanner.next_char() {
                None | Some('%') => (self.lines, self.at) = (later, 0),
                Some(first) => {
                    if first == '\\' && scanner.take_while(|c| c.is_ascii_alphabetic()).is_empty() {
                        scanner.next_char();
                    }
                    let start = self.at;
                    self.at += scanner.at();
                    return Some(Token { line, span: start..self.at });
                }
            }
        }
    }
}

impl<'a> Tokens<'_, 'a> {
    fn next_visible(&mut self) -> Option<Token<'a>> {
        self.find(|token| !token.text().trim().is_empty())
    }

    /// Consumes an argument between these brackets, if one comes next. An unclosed one runs to the end.
    fn argument(&mut self, [open, close]: [&str; 2]) -> Option<String> {
        let mut ahead = self.clone();
        ahead.next_visible().filter(|token| token.text() == open)?;
        *self = ahead;
        let mut depth = 1;
        let is_inside = |text: &&str| {
            depth += i32::from(*text == open) - i32::from(*text == close);
            depth > 0
        };
        Some(self.map(|token| token.text()).take_while(is_inside).collect())
    }

    fn group(&mut self) -> Option<String> {
        self.argument(["{", "}"])
    }

    fn option(&mut self) {
        self.argument(["[", "]"]);
    }

    /// Consumes all up to the first row of a table. Gives its `\begin`, and its name.
    fn open(&mut self) -> Option<(Token<'a>, &'static str)> {
        loop {
            let begin = self.find(|token| token.text() == "\\begin")?;
            let name = self.group();
            if let Some((name, arguments)) =
                ENVIRONMENTS.into_iter().find(|own| Some(own.0) == name.as_deref())
            {
                for _ in 0..arguments {
                    self.option();
                    self.group();
                }
                return Some((begin, name));
            }
        }
    }
}

/// The records of the table, if the lines hold one.
pub(in crate::read) fn records<'a>(lines: &[Line<'a>]) -> Option<Result<Vec<Record<'a>>>> {
    lines.iter().find(|line| line.text.contains("\\begin"))?;
    let mut tokens = Tokens { lines, at: 0 };
    let (begin, name) = tokens.open()?;
    Some(body(&mut tokens, &begin, name).and_then(|records| {
        if let Some((second, _)) = tokens.clone().open() {
            return Err(second.refuse("begins a second table", "keep one"));
        }
        if name.ends_with("matrix") || name == "array" {
            refuse_operators(Tokens { lines, at: 0 }, &begin, tokens)?;
        }
        Ok(records)
    }))
}

/// Consumes the rows and the `\end`.
fn body<'a>(tokens: &mut Tokens<'_, 'a>, begin: &Token<'a>, name: &str) -> Result<Vec<Record<'a>>> {
    let (mut records, mut record, mut room) = (Vec::new(), Vec::new(), LAYOUT);
    loop {
        let unclosed = || begin.refuse("is never ended", &format!("add `\\end{{{name}}}`"));
        let (field, end) = field(tokens)?.ok_or_else(unclosed)?;
        room = room.checked_sub(1).ok_or_else(too_large)?;
        // The last row may end in `\\`, and rules may follow it.
        if end.text() != "\\end" || !record.is_empty() || !field.text.is_empty() {
            record.push(field);
        }
        if end.text() != "&" && !record.is_empty() {
            records.push(std::mem::take(&mut record));
        }
        match end.text() {
            "\\end" if tokens.group().as_deref() == Some(name) => return Ok(records),
            "\\end" => return Err(unclosed()),
            "&" => {}
            _ => tokens.option(),
        }
    }
}

/// Consumes a field and the token that ends it.
fn field<'a>(tokens: &mut Tokens<'_, 'a>) -> Result<Option<(Field<'a>, Token<'a>)>> {
    let (mut text, mut place, mut accent) = (String::new(), None::<Token>, None);
    while let Some(token) = tokens.next() {
        let command = token.text().strip_prefix('\\');

        let symbol = match (token.text(), command) {
            ("&" | "\\\\" | "\\cr" | "\\tabularnewline" | "\\end", _) => {
                let Token { line, span } = place.unwrap_or_else(|| token.clone());
                return Ok(Some((Field { text: text.trim().to_owned().into(), line, span }, token)));
            }
            ("{" | "}" | "$", _) => None,
            ("~" | "\\ " | "\\", _) => Some(' '),
            (own, None) | (_, Some(own @ ("&" | "#" | "%" | "_" | "$" | "{" | "}"))) => own.chars().next(),
            (_, Some("multicolumn")) if tokens.group().as_deref() == Some("1") => tokens.group().and(None),
            (_, Some(own)) if is_among(own, ORNAMENTS) => None,
            (_, Some(own)) if is_among(own, ASIDES) => {
                tokens.argument(["(", ")"]);
                tokens.group().and(None)
            }
            (_, Some(own)) if find(&ACCENTS, own).is_some() => {
                accent = find(&ACCENTS, own);
                None
            }
            (_, Some(own)) => Some(find(&SYMBOLS, own).ok_or_else(|| unknown(&token, own))?),
        };
        let Some(symbol) = symbol else { continue };
        // The end of a line is a space.
        if place.as_ref().is_some_and(|first| first.line.number != token.line.number) && token.span.start == 0
        {
            text.push(' ');
        }
        let accented = accent.take().and_then(|letters| letters.split_once(symbol)?.1.chars().next());
        text.push(accented.unwrap_or(symbol));
        if !symbol.is_whitespace() {
            let first = place.get_or_insert_with(|| token.clone());
            if first.line.number == token.line.number {
                first.span.end = token.span.end;
            }
        }
    }
    Ok(None)
}

fn unknown(token: &Token, command: &str) -> Error {
    match command {
        "cellcolor" | "rowcolor" => {
            token.refuse("shades cells, which may be open or closed", "write 1 or 0 in each cell")
        }
        "multicolumn" | "multirow" => token.refuse("joins cells", "give each cell its own entry"),
        "begin" => token.refuse("begins a table within the table", "keep one"),
        _ if command.ends_with("dots") => token.refuse("leaves cells out", "write all of them"),
        _ => token.refuse("is a command that cannot be read here", "write a number, a mark or a plain name"),
    }
}

/// Refuses a matrix that is part of a larger formula, such as `J - A` or a transpose.
fn refuse_operators(mut before: Tokens, begin: &Token, mut after: Tokens) -> Result<()> {
    const BRACKETS: &str = r"\left \right \big \Big \bigl \bigr \Bigl \Bigr ( ) [ ] \{ \} | \| . , ; \, \; \! \quad \displaystyle";
    const BOUNDS: &str = r"$ \[ \] \( \) \begin \end \label \tag \caption \centering";
    let is_formula = |token: &Token| !token.text().trim().is_empty() && !is_among(token.text(), BRACKETS);
    let mut last = None;
    while let Some(token) =
        before.next().filter(|own| (own.line.number, &own.span) != (begin.line.number, &begin.span))
    {
        if is_among(token.text(), BOUNDS) || is_among(token.text(), "= :") {
            if is_among(token.text(), r"\begin \end \label \tag \caption") {
                before.group();
            }
            last = None;
        } else if is_formula(&token) {
            last = Some(token);
        }
    }
    // A line of words above the matrix is a title.
    let is_title = |token: &Token| {
        token.line.number < begin.line.number
            && token.text().starts_with(char::is_alphanumeric)
            && token.line.text.split(' ').any(|word| word.len() > 2 && word.chars().all(char::is_alphabetic))
    };
    let next = after.find(is_formula).filter(|token| !is_among(token.text(), BOUNDS));
    match last.filter(|token| !is_title(token)).or(next) {
        Some(token) => {
            Err(token.refuse("stands beside the matrix, and may change it", "write the matrix alone"))
        }
        None => Ok(()),
    }
}
