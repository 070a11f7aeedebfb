//! A grid of regions: `AAB/ACB/CCB`, or the same a row a line, with or without separators.

use rustc_hash::FxHashMap;

use super::limits::{CELLS, check_length, exceeded};
use crate::error::{Complaint, Result};
use crate::problem::Grid;

/// These name no region: the marks of a board's cells that are not letters.
const BLANKS: &str = ".-_·□⭘…#*■@";

pub(super) fn parse(text: &str, pieces: u32) -> Result<Grid> {
    check_length(text)?;
    let is_separator = |c: char| c.is_whitespace() || ",;|[]{}\"'".contains(c);
    // The rows of a nested list end at their brackets.
    let lines = text.trim_start_matches('\u{feff}').split(['/', '\n', '\r', ']', '}']);
    let lines = lines.map(|line| line.trim_matches(is_separator)).filter(|line| !line.is_empty());
    let has_words = lines.clone().any(|line| line.contains(is_separator));
    let (mut numbers, mut names, mut rows, mut room) = (FxHashMap::default(), Vec::new(), Vec::new(), CELLS);
    for line in lines {
        let words = line.split_inclusive(|c| !has_words || is_separator(c));
        let mut row = Vec::new();
        for word in words.map(|word| word.trim_matches(is_separator)).filter(|word| !word.is_empty()) {
            room = room
                .checked_sub(1)
                .ok_or_else(|| exceeded(Complaint::new("the regions are too large"), CELLS, "cells"))?;
            row.push((!word.chars().all(|c| BLANKS.contains(c))).then(|| {
                *numbers.entry(word).or_insert_with(|| {
                    names.push(word.to_owned());
                    names.len() as u32 - 1
                })
            }));
        }
        rows.push(row);
    }
    if names.is_empty() {
        let complaint = Complaint::new("the grid of regions names none");
        return Err(complaint.mend("give each cell the letter of its region, as in `AAB/ACB/CCB`").into());
    }
    Ok(Grid { names: names.into(), rows, pieces })
}
