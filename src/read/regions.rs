//! Reads a grid of regions: `AAB/ACB/CCB`, any form in which people save or paste a board, or the address of a
//! Star Battle.

use rustc_hash::FxHashMap;

use super::legend::Legend;
use super::paste::{Page, Trim, note_on_titles, plain_name};
use super::star_battle::{self, StarBattle};
use super::table::{Table, latex};
use crate::error::{Complaint, Result};
use crate::problem::limits::{CELLS, check_length, exceeded};
use crate::problem::{Board, Grid};

/// The marks that name no region: those of a board's cells that are not letters. An empty field names none
/// either.
const BLANKS: &str = ".-_·□⭘#*■@";

/// Reads the grid, and gives a note on any titles. If the board is known, this trims ever more from the text
/// until the grid fits the board.
pub(super) fn parse(text: &str, pieces: u32, board: Option<&Board>) -> Result<(Grid, Option<String>)> {
    check_length(text)?;
    if let Some(puzzle) = star_battle::parse(text) {
        let StarBattle { rows, stars } = puzzle?;
        let note = (stars != pieces).then(|| {
            format!("the address sets the number of stars to {stars}, but the question sets it to {pieces}")
        });
        return Ok((grid(&texts(&rows, |name| name), pieces)?, note));
    }
    let text = text.replace('…', "...");
    let page = Page::whole(&text, &mut Legend::of_regions())?;
    // A name of one character, or a number, is a region's. A longer one may be that of a row or a column.
    let is_entry = |name: &str| name.chars().nth(1).is_none() || name.parse::<f64>().is_ok();
    let tabled = |table: Table| -> Result<_> {
        let table = if let Some(board) = board { table.in_order_of(board)? } else { table };
        Ok((grid(&texts(&table.rows, |name| &name.text), pieces)?, note_on_titles(&table.titles)))
    };
    let fits = |(grid, _): &(Grid, _)| board.is_some_and(|board| grid.laid_on(board).is_ok());
    // A table that is refused for its names was still meant as one.
    let may_be_meant = |table: &Result<_>| table.as_ref().map_or(board.is_some_and(Board::has_names), fits);
    if let Some(records) = latex::records(&page.body) {
        let records = records?;
        let whole = (grid(&texts(&records, |name| &name.text), pieces)?, None);
        let named = (!fits(&whole)).then(|| tabled(Table::of_records(records, &is_entry)));
        return named.filter(may_be_meant).unwrap_or(Ok(whole));
    }
    let mut trims = [Trim::Frame, Trim::Titles, Trim::Padding, Trim::Labels].into_iter();
    let named = || {
        let table = Table::of(&page, &is_entry).ok().filter(|table| !table.heading.is_empty())?;
        Some(tabled(table)).filter(may_be_meant)
    };
    let trimmed = board.and_then(|_| trims.find_map(|trim| read(&text, trim, pieces).ok().filter(fits)));
    trimmed.map(Ok).or_else(named).unwrap_or_else(|| read(&text, Trim::Titles, pieces))
}

fn read(text: &str, trim: Trim, pieces: u32) -> Result<(Grid, Option<String>)> {
    let (rows, note) = trim.rows(text)?;
    let rows: Vec<_> = rows.iter().map(|row| row.cells.iter().map(|cell| cell.text).collect()).collect();
    Ok((grid(&rows, pieces)?, note))
}

fn texts<T>(rows: &[Vec<T>], text: fn(&T) -> &str) -> Vec<Vec<&str>> {
    rows.iter().map(|row| row.iter().map(text).collect()).collect()
}

/// The grid whose cells have these names.
fn grid(rows: &[Vec<&str>], pieces: u32) -> Result<Grid> {
    if rows.iter().map(Vec::len).sum::<usize>() > CELLS {
        return Err(exceeded(Complaint::new("the regions are too large"), CELLS, "cells"));
    }
    let (mut numbers, mut names) = (FxHashMap::default(), Vec::new());
    let mut region = |name| {
        *numbers.entry(plain_name(name)).or_insert_with(|| {
            names.push(String::from(name));
            names.len() as u32 - 1
        })
    };
    let is_blank = |name: &str| name.chars().all(|c| BLANKS.contains(c) || "'\"".contains(c));
    let rows =
        rows.iter().map(|row| row.iter().map(|&name| (!is_blank(name)).then(|| region(name))).collect());
    let rows = rows.collect();
    if names.is_empty() {
        let complaint = Complaint::new("the grid of regions names none");
        return Err(complaint.mend("give each cell the letter of its region, as in `AAB/ACB/CCB`").into());
    }
    Ok(Grid { names: names.into(), rows, pieces })
}
