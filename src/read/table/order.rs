//! Puts the rows and the columns of a table in the order of a board that has the same names.

use rustc_hash::FxHashMap;

use super::{Field, Table, is_index};
use crate::error::Result;
use crate::problem::{Board, file_name};

/// So many words of a line are sought among the board's names.
const MOST_TRIED: usize = 64;

impl Table<'_> {
    /// Where both the table and the board name the rows, or the columns, the names say which is which. They must
    /// be the same names.
    pub fn in_order_of(mut self, board: &Board) -> Result<Self> {
        let (rows, columns) = (&board.row_names, &board.column_names);
        // A board that names one side alone has its ranks or its files for the other.
        let are_ranks = (1..).zip(rows.iter().rev()).all(|(rank, name): (u64, _)| *name == rank.to_string());
        let are_files = (1..).zip(columns.iter()).all(|(file, name)| *name == file_name(file));
        if !are_ranks && let Some(order) = order(&self.labels, rows, "row")? {
            self.rows = order.iter().map(|&row| std::mem::take(&mut self.rows[row])).collect();
        }
        // A line above rows that have no labels is a title, unless it has one of the board's names.
        let is_known =
            |field: &Field| columns.iter().any(|name| name.to_lowercase() == field.name().to_lowercase());
        let is_title = self.labels.is_empty() && !self.heading.iter().take(MOST_TRIED).any(is_known);
        if !are_files
            && !is_title
            && let Some(order) = order(&self.heading, columns, "column")?
        {
            for row in self.rows.iter_mut().filter(|row| row.len() == order.len()) {
                *row = order.iter().map(|&column| row[column].clone()).collect();
            }
        }
        Ok(self)
    }
}

/// For each of the board's names, the place of the field that has it. `None` means that the order stays.
fn order(fields: &[Field], names: &[String], line: &str) -> Result<Option<Vec<usize>>> {
    let own: Vec<String> = fields.iter().map(|field| field.name().to_lowercase()).collect();
    let names: Vec<String> = names.iter().map(|name| name.to_lowercase()).collect();
    if is_index(fields) || own.len() != names.len() || own == names {
        return Ok(None);
    }
    let places: FxHashMap<&String, usize> = names.iter().zip(0..).collect();
    let mut order = vec![None; names.len()];
    for (index, (field, name)) in fields.iter().zip(&own).enumerate() {
        let fault = match places.get(name) {
            Some(&place) if order[place].replace(index).is_none() => continue,
            Some(_) => format!("names two {line}s, in another order than the board's"),
            None => format!("names no {line} of the board"),
        };
        let mend = "use the board's names, or remove these names to match the cells by their places";
        return Err(field.blame(&fault).mend(mend).into());
    }
    Ok(order.into_iter().collect())
}
