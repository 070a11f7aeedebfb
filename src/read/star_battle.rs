//! Reads the address of a Star Battle on puzz.link, or on another site that runs the same editor.
//!
//! After the `?` it has `starbattle/COLUMNS/ROWS/STARS/BORDERS`. Each digit of the borders, in base 32, says
//! which of five edges are drawn. The edges within the rows come first, and those between the rows begin at a
//! new digit.

use super::scanner::Scanner;
use crate::algebra::DisjointSets;
use crate::error::{Complaint, Result};
use crate::problem::limits::{CELLS, exceeded};
use crate::problem::{file_name, quote};

const FORM: &str = "copy the whole address, as in `https://puzz.link/p?starbattle/4/4/1/…`";

pub(super) struct StarBattle {
    /// The name of each cell's region, row by row.
    pub rows: Vec<Vec<String>>,
    pub stars: u32,
}

/// The puzzle, if the text is an address.
pub(super) fn parse(text: &str) -> Option<Result<StarBattle>> {
    let text = text.trim_start_matches('\u{feff}').trim();
    let (site, _) = text.split_once('?').filter(|(site, _)| !site.contains(char::is_whitespace))?;
    let is_address = site.contains("://") || site.ends_with("/p") || site.ends_with("/p.html");
    let mut scanner = Scanner::new(text);
    (is_address && site.contains('.') && scanner.eat(site) && scanner.eat("?")).then(|| puzzle(scanner))
}

fn puzzle(mut scanner: Scanner) -> Result<StarBattle> {
    let start = scanner.at();
    let kind = scanner.take_while(|c| c != '/');
    if !["starbattle", "starbattle_edit", "starbattle_play"].contains(&kind) {
        let cause = format!("the address is of {}, and not of a Star Battle", quote(kind));
        return Err(scanner.blame_since(start, cause).mend(FORM).into());
    }
    let mut number = |name: &str| {
        scanner.eat("/");
        let start = scanner.at();
        let number = scanner.take_while(|c| c != '/').parse::<u32>().ok().filter(|&number| number > 0);
        number.ok_or_else(|| {
            scanner.blame_since(start, format!("the address lacks the number of {name}")).mend(FORM)
        })
    };
    let (width, height, stars) = (number("columns")? as usize, number("rows")? as usize, number("stars")?);
    if width.saturating_mul(height) > CELLS {
        return Err(exceeded(Complaint::new("the regions are too large"), CELLS, "cells"));
    }
    scanner.eat("/");
    let beside = (0..width * height).filter(|cell| (cell + 1) % width > 0).map(|cell| [cell, cell + 1]);
    let below = (width..width * height).map(|cell| [cell - width, cell]);
    let mut regions = DisjointSets::new(width * height);
    for edges in [beside.collect::<Vec<_>>(), below.collect()].iter().flat_map(|edges| edges.chunks(5)) {
        let Some(digit) = scanner.attempt(|ahead| ahead.next_char()?.to_digit(32)) else {
            let cause =
                if scanner.is_done() { "the address is cut short" } else { "this is no digit of a border" };
            return Err(scanner.blame_next(cause).mend(FORM).into());
        };
        for (_, &[one, other]) in edges.iter().enumerate().filter(|(place, _)| digit & (16 >> place) == 0) {
            regions.join(one as u32, other as u32);
        }
    }
    scanner.eat("/");
    if !scanner.is_done() {
        let complaint =
            scanner.blame_word(scanner.at(), "this follows the borders, and may change the puzzle");
        return Err(complaint.mend("give the address of a plain Star Battle, or draw its regions").into());
    }
    let (mut numbers, mut count) = (vec![0; width * height], 0);
    let mut name = |cell| {
        let number = &mut numbers[regions.root(cell as u32) as usize];
        if *number == 0 {
            count += 1;
            *number = count;
        }
        file_name(*number).to_ascii_uppercase()
    };
    let rows = (0..height).map(|row| (row * width..(row + 1) * width).map(&mut name).collect()).collect();
    Ok(StarBattle { rows, stars })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn borders_part_the_regions() {
        // Three columns and two rows: the edges 0110 within the rows, and 010 between them.
        for site in ["https://puzz.link/p", "http://pzv.jp/p.html", "pzplus.tck.mn/p"] {
            let puzzle = parse(&format!("{site}?starbattle/3/2/1/c8\n")).unwrap().unwrap();
            assert_eq!(puzzle.rows, [["A", "A", "B"], ["A", "B", "B"]]);
            assert_eq!(puzzle.stars, 1);
        }
        assert!(parse("A?B/AAB").is_none());
    }

    #[test]
    fn a_faulty_address_is_refused() {
        for (query, cause) in [
            ("starbattle/3/2/1/c", "cut short"),
            ("starbattle/3/2/1/cz", "no digit"),
            ("starbattle/3/2/1/c80", "follows"),
            ("starbattle/3/2/c8", "stars"),
            ("starbattle/99999/99999/1/0", "too large"),
            ("lits/3/2/c8", "not of a Star Battle"),
        ] {
            let error = parse(&format!("https://puzz.link/p?{query}")).unwrap().err().unwrap();
            assert!(error.complaint().cause.contains(cause), "{query}: {error}");
        }
    }
}
