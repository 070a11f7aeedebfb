//! A sans-serif font of single strokes, in the manner of the Hershey fonts, so that a picture needs no font
//! from the system and looks the same everywhere.
//!
//! Glyphs are written for [`Path::parse`], with y up from the baseline. Small letters are 9.5 high and
//! capitals 13.5.

use super::accents;
use super::path::Path;

/// The size of the font in its own units.
pub(super) const EM: f64 = 20.0;
/// The width of the pen.
pub(super) const STROKE_WIDTH: f64 = 1.45;
/// The room on each side of a glyph.
const BEARING: f64 = 1.7;
/// The size of superscripts and subscripts, relative to other digits.
const SCRIPT: f64 = 0.68;

/// The digit that a superscript or subscript shows, and how far it is raised.
pub(super) fn script(symbol: char) -> Option<(char, f64)> {
    [("⁰¹²³⁴⁵⁶⁷⁸⁹", 7.0), ("₀₁₂₃₄₅₆₇₈₉", -3.0)].into_iter().find_map(|(digits, rise)| {
        digits.chars().zip('0'..='9').find(|&(known, _)| known == symbol).map(|(_, digit)| (digit, rise))
    })
}

/// The distance from the start of a symbol to the start of the next.
pub(super) fn advance(symbol: char) -> f64 {
    match script(symbol) {
        Some((digit, _)) => SCRIPT * advance(digit) + 0.4,
        None => glyph(accents::parted(symbol).map_or(symbol, |(letter, _)| letter)).0 + 2.0 * BEARING,
    }
}

/// The visible symbols of a line of text, each with its distance from the start of the line.
pub(super) fn offsets(text: &str) -> Vec<(char, f64)> {
    let (mut visible, mut pen) = (Vec::new(), 0.0);
    for symbol in text.chars() {
        if symbol != ' ' {
            visible.push((symbol, pen));
        }
        pen += advance(symbol);
    }
    visible
}

/// The strokes, from an origin on the baseline, with y down.
pub(super) fn strokes(symbol: char) -> Path {
    if let Some((letter, accent)) = accents::parted(symbol) {
        let rise = if letter.is_uppercase() && !accent.is_below { 3.8 } else { 0.0 };
        let mark = Path::parse(accent.strokes).map(|[x, y]| [x + advance(letter) / 2.0, -y - rise]);
        return [strokes(if letter == 'i' { 'ı' } else { letter }), mark].into_iter().collect();
    }
    match script(symbol) {
        Some((digit, rise)) => strokes(digit).map(|[x, y]| [SCRIPT * x + 0.2, SCRIPT * y - rise]),
        None => Path::parse(glyph(symbol).1).map(|[x, y]| [x + BEARING, -y]),
    }
}

/// A symbol's width and its strokes. A symbol that the font lacks is drawn as an empty box.
fn glyph(symbol: char) -> (f64, &'static str) {
    match symbol {
        ' ' => (2.6, ""),
        '!' => (1.0, "M.5 13.5V4.2D.5 .4"),
        '"' => (3.0, "M0 13.5V10M3 13.5V10"),
        '#' => (9.0, "M1.5 0L4 13.5M5.2 0L7.7 13.5M0 4.3H8.4M.7 9.2H9"),
        '$' => (7.0, "M6.6 11.2C4 13.4 .3 12.4 .3 9.9C.3 6.5 7 7.5 7 3.7C7 .7 2.4 .1 0 2.4M3.5 14.6V-1.3"),
        '%' => (12.0, "O2.3 10.5 2.3 3O9.7 3 2.3 3M2.2 0L9.8 13.5"),
        '&' => (
            10.0,
            "M10 0L3 8.6C0 12.4 3 13.6 4.4 13.5C7.4 13.3 7.8 10 4 7.9C-2 4.8 -.4 0 3.8 0C7 0 9 3 9.3 6",
        ),
        '\'' => (0.0, "M0 13.5V10"),
        '(' => (3.2, "M3.2 14.5C-.6 10 -.6 1 3.2 -3.5"),
        ')' => (3.2, "M0 14.5C3.8 10 3.8 1 0 -3.5"),
        '*' => (6.0, "M3 13.8V7.2M.1 12.1L5.9 8.9M.1 8.9L5.9 12.1"),
        '+' => (9.0, "M0 5.5H9M4.5 1V10"),
        ',' => (1.2, "M1 .8C1.1 -.6 .8 -1.6 0 -2.5"),
        '-' => (4.0, "M0 5H4"),
        '.' => (1.0, "D.5 .4"),
        '/' => (5.5, "M0 -2L5.5 14.2"),
        '0' => (7.2, "M3.6 13.5C8.4 13.5 8.4 0 3.6 0C-1.2 0 -1.2 13.5 3.6 13.5Z"),
        '1' => (7.2, "M1 11L4.3 13.5V0"),
        '2' => (7.2, "B3.6 10.1 3.3 3.4 160 -35L.2 0H7.2"),
        '3' => (7.2, "B3.4 10.4 3.2 3.1 155 -90H2.6B3.4 3.65 3.6 3.65 90 -155"),
        '4' => (7.2, "M5.6 0V13.5L-.3 3.8H7.6"),
        '5' => (7.2, "M6.6 13.5H1.3L.7 7.3A3.3 4.2 3.8 4.2 132 -148"),
        '6' => (7.2, "O3.6 4.1 3.6 4.1M0 4.1C0 11 2.4 14.4 6.3 13.2"),
        '7' => (7.2, "M0 13.5H7.2L2.4 0"),
        '8' => (7.2, "O3.6 10.4 3.1 3.1O3.6 3.65 3.6 3.65"),
        '9' => (7.2, "O3.6 9.4 3.6 4.1M7.2 9.4C7.2 2.5 4.8 -.9 .9 .3"),
        ':' => (1.0, "D.5 .4D.5 8.6"),
        ';' => (1.2, "M1 .8C1.1 -.6 .8 -1.6 0 -2.5D.9 8.6"),
        '<' => (8.0, "M8 9.8L0 5.5L8 1.2"),
        '=' => (9.0, "M0 3.5H9M0 7.5H9"),
        '>' => (8.0, "M0 9.8L8 5.5L0 1.2"),
        '?' => (6.0, "M0 12C2 14.4 6 13.8 6 10.7C6 7.8 2.8 7.6 2.8 4.2D2.8 .4"),
        '@' => (14.0, "O6.8 5.7 2.7 3.3M9.5 9V4C9.5 1.2 14 1.6 14 5.7A7 5.7 7 7.6 0 295"),
        'A' => (10.0, "M0 0L5 13.5L10 0M1.6 4.2H8.4"),
        'B' => (8.0, "M0 7.2H4A4 10.35 3.3 3.15 -90 90H0V0H4.3A4.3 3.6 3.7 3.6 -90 90H4"),
        'C' => (9.6, "B5.7 6.75 5.9 6.85 48 312"),
        'D' => (9.6, "M0 0V13.5H3.4A3.4 6.75 6.2 6.75 90 -90Z"),
        'E' => (7.4, "M7.2 13.5H0V0H7.4M0 7H6.4"),
        'F' => (7.0, "M7 13.5H0V0M0 6.8H6.2"),
        'G' => (10.2, "B5.9 6.75 6.1 6.85 48 315V6.2H6.2"),
        'H' => (9.0, "M0 0V13.5M9 0V13.5M0 7H9"),
        'I' => (3.6, "M1.8 0V13.5M0 0H3.6M0 13.5H3.6"),
        'J' => (5.8, "M5.8 13.5A2.8 3.4 3 3.4 0 -160"),
        'K' => (8.4, "M0 0V13.5M8 13.5L0 5M3 8.1L8.4 0"),
        'L' => (6.8, "M0 13.5V0H7"),
        'M' => (11.6, "M0 0V13.5L5.8 1.5L11.6 13.5V0"),
        'N' => (9.2, "M0 0V13.5L9.2 0V13.5"),
        'O' => (11.2, "O5.6 6.75 5.7 6.85"),
        'P' => (7.6, "M0 0V13.5H3.8A3.8 9.65 3.8 3.85 90 -90H0"),
        'Q' => (11.2, "O5.6 6.75 5.7 6.85M6.6 3L11 -1.8"),
        'R' => (8.0, "M0 0V13.5H3.9A3.9 9.9 3.7 3.6 90 -90H0M4 6.3L8 0"),
        'S' => (8.0, "M7.5 12.2C4.6 14.6 .4 13.4 .4 10.3C.4 6.2 8 7.6 8 3.4C8 -.4 2.6 -.9 0 1.6"),
        'T' => (9.0, "M-.2 13.5H9.2M4.5 13.5V0"),
        'U' => (9.0, "M0 13.5A4.5 4.5 4.5 4.6 180 360V13.5"),
        'V' => (9.6, "M0 13.5L4.8 0L9.6 13.5"),
        'W' => (14.4, "M0 13.5L3.5 0L7.2 13L10.9 0L14.4 13.5"),
        'X' => (9.0, "M0 0L8.8 13.5M.2 13.5L9 0"),
        'Y' => (9.0, "M0 13.5L4.5 6L9 13.5M4.5 6V0"),
        'Z' => (8.6, "M.3 13.5H8.4L0 0H8.6"),
        '[' => (3.0, "M3 14.5H0V-3.5H3"),
        '\\' => (5.5, "M0 14.2L5.5 -2"),
        ']' => (3.0, "M0 14.5H3V-3.5H0"),
        '^' => (7.0, "M0 8.5L3.5 13.5L7 8.5"),
        '_' => (8.0, "M-.5 -2.5H8.5"),
        '`' => (2.4, "M0 14L2.4 11.5"),
        'a' => (6.6, "M.8 8.6C3 10.2 6.5 9.9 6.5 6.4V0M6.5 5.4C2 5.5 0 4.7 0 2.5C0 -1 5.4 -.8 6.5 2.8"),
        'b' => (7.2, "M0 14.2V0O3.6 4.75 3.6 4.85"),
        'c' => (6.2, "B3.8 4.75 3.9 4.85 52 308"),
        'd' => (7.2, "M7.2 14.2V0O3.6 4.75 3.6 4.85"),
        'e' => (7.0, "M0 5H7C7 11.2 -.1 11.1 -.1 4.75C-.1 -.2 4 -.9 6.5 .9"),
        'f' => (4.2, "M1.4 0V11.4C1.4 13.8 2.8 14.5 4.8 14M-.5 9.4H4.3"),
        'g' => (7.2, "O3.6 4.85 3.6 4.75M7.2 9.5V-.4C7.2 -4.4 3 -4.7 .7 -3.2"),
        'h' => (6.8, "M0 14.2V0M0 5.6C.6 10.4 6.8 11.2 6.8 6.3V0"),
        'i' => (0.8, "M.4 0V9.5D.4 13.1"),
        'j' => (1.6, "M1.2 9.5V-1.8C1.2 -3.6 .4 -4.2 -1 -4D1.2 13.1"),
        'k' => (6.2, "M0 14.2V0M5.8 9.5L0 3.6M2.3 5.8L6.4 0"),
        'l' => (0.8, "M.4 0V14.2"),
        'm' => (11.8, "M0 9.5V0M0 5.8C.6 10.4 5.9 11 5.9 6.5V0M5.9 5.8C6.5 10.4 11.8 11 11.8 6.5V0"),
        'n' => (6.8, "M0 9.5V0M0 5.6C.6 10.4 6.8 11.2 6.8 6.3V0"),
        'o' => (7.5, "O3.75 4.75 3.9 4.85"),
        'p' => (7.2, "M0 9.5V-4O3.6 4.75 3.6 4.85"),
        'q' => (7.2, "M7.2 9.5V-4O3.6 4.75 3.6 4.85"),
        'r' => (4.0, "M0 9.5V0M0 5.2C.4 8.4 2.2 9.8 4.4 9.5"),
        's' => (5.8, "M5.4 8.7C3.2 10.3 .2 9.5 .2 7.3C.2 4.4 5.8 5.4 5.8 2.4C5.8 -.3 2 -.7 0 .9"),
        't' => (4.4, "M1.3 12.4V2.4C1.3 0 2.8 -.4 4.6 .2M-.5 9.4H4.4"),
        'u' => (6.8, "M6.8 0V9.5M6.8 3.9C6.2 -.9 0 -1.7 0 3.2V9.5"),
        'v' => (6.8, "M-.2 9.5L3.4 0L7 9.5"),
        'w' => (11.2, "M-.1 9.5L2.7 0L5.6 9.2L8.5 0L11.3 9.5"),
        'x' => (6.6, "M0 0L6.5 9.5M.1 9.5L6.6 0"),
        'y' => (6.8, "M-.2 9.5L3.5 0M7 9.5L2.8 -1.8C2.1 -3.6 1.4 -4.1 0 -4"),
        'z' => (6.2, "M.2 9.5H6L0 0H6.2"),
        '{' => (4.0, "M4 14.5C0 14.5 3.8 5.9 0 5.5C3.8 5.1 0 -3.5 4 -3.5"),
        '|' => (1.0, "M.5 14.5V-3.5"),
        '}' => (4.0, "M0 14.5C4 14.5 .2 5.9 4 5.5C.2 5.1 4 -3.5 0 -3.5"),
        '~' => (9.0, "M0 4.8C3 9.6 6 1.4 9 6.2"),
        'ı' => (0.8, "M.4 0V9.5"),
        'ø' => (7.5, "O3.75 4.75 3.9 4.85M0 -.8L7.5 10.3"),
        'Ø' => (11.2, "O5.6 6.75 5.7 6.85M.4 -.6L10.8 14.1"),
        'ß' => (7.0, "M0 0V10.6C0 15.6 6.2 15.2 6 11C6 9 4.4 8 3 7.8C8.6 7 8.2 -1.6 2.6 .2"),
        '×' => (7.6, "M.3 2L7.3 9M.3 9L7.3 2"),
        '−' => (9.0, "M0 5.5H9"),
        '·' => (1.6, "D.8 5.5"),
        '…' => (11.0, "D.5 .4D5.5 .4D10.5 .4"),
        _ => (7.0, "M0 0H7V13.5H0Z"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_symbol_has_strokes_of_its_own() {
        let symbols = (' '..='~').chain("×−·…ıøØßéèÉñïçšå⁰¹²³⁴⁵⁶⁷⁸⁹₀₉\u{fffd}".chars());
        let glyphs: Vec<_> = symbols.map(|symbol| (symbol, strokes(symbol))).collect();
        for (index, (symbol, path)) in glyphs.iter().enumerate() {
            assert!(glyphs[..index].iter().all(|(_, other)| other != path), "{symbol}");
        }
    }
}
