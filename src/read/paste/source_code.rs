//! Skips the source code around a pasted board: a Markdown fence, a prompt, a variable's name, a constructor.

use crate::read::legend::Legend;
use crate::read::scanner::Scanner;

/// The line without Markdown's fence, and without the name of a language after that.
pub(super) fn unfenced<'a>(text: &'a str, legend: &Legend) -> &'a str {
    let text = text.trim_end().strip_suffix("```").map_or(text, |rest| rest.trim_end_matches('`').trim_end());
    let Some(rest) = text.trim_start().strip_prefix("```") else { return text };
    let word = rest.trim_start_matches('`').trim();
    let is_language = word.starts_with(|c: char| c.is_ascii_lowercase())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "+-".contains(c))
        && (word == "r" || word.contains(|c: char| c.is_alphabetic() && legend.meaning(c).is_none()));
    if is_language || word.is_empty() { "" } else { rest.trim_start_matches('`') }
}

/// Consumes a notebook's `Out[3]=` and an assignment's `name =`, if they come next.
pub(in crate::read) fn skip_name(scanner: &mut Scanner) {
    scanner.skip_spaces();
    scanner.attempt(|ahead| {
        (ahead.eat("Out[") || ahead.eat("In[") || ahead.eat("In [")).then(|| ahead.natural())??;
        ["]:=", "]=", "]:"].iter().any(|end| ahead.eat(end)).then(|| ahead.skip_spaces())
    });
    scanner.attempt(|ahead| {
        let _prompt = ahead.eat(">>>");
        let name = ahead.take_while(|c| c.is_alphanumeric() || "_.:$ ".contains(c));
        (!name.trim().is_empty() && ahead.eat("=")).then(|| ahead.skip_spaces())
    });
}

/// Consumes a call of one of `names`, from any module, up to its first argument.
fn eat_call(scanner: &mut Scanner, names: &[&str]) -> bool {
    let call = |ahead: &mut Scanner| {
        let name = ahead.take_while(|c| c.is_ascii_alphanumeric() || "_.".contains(c)).rsplit('.').next()?;
        (names.iter().any(|known| name.eq_ignore_ascii_case(known)) && ahead.eat_spaced("(")).then_some(())
    };
    scanner.attempt(call).is_some()
}

/// Consumes `array(` or `matrix(ZZ,`, if that comes next.
pub(in crate::read) fn eat_constructor(scanner: &mut Scanner) -> bool {
    let is_call = eat_call(scanner, &["array", "matrix"]);
    let _ring = is_call && ["ZZ,", "QQ,", "GF(2),"].iter().any(|ring| scanner.eat_spaced(ring));
    is_call
}

/// The FEN in `Fen: …`, in PGN's `[FEN "…"]` or in python-chess's `Board('…')`.
pub(in crate::read) fn wrapped_fen(text: &str) -> Option<&str> {
    fn unquoted(text: &str) -> Option<&str> {
        ['"', '\''].into_iter().find_map(|quote| text.trim().strip_prefix(quote)?.strip_suffix(quote))
    }
    let text = text.trim();
    match text.split_at_checked(4) {
        Some((word, fen)) if word.eq_ignore_ascii_case("fen:") => Some(fen),
        Some((word, tag)) if word.eq_ignore_ascii_case("[fen") => unquoted(tag.strip_suffix(']')?),
        _ => {
            let mut scanner = Scanner::new(text);
            skip_name(&mut scanner);
            eat_call(&mut scanner, &["board"]).then(|| unquoted(scanner.rest().strip_suffix(')')?))?
        }
    }
}
