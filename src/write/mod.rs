//! Answers as text and as JSON.

mod burnside;
mod by_square;
mod chart;
mod columns;
mod describe;
mod explain;
mod export;
mod format;
mod formula;
mod json;
mod moves;
mod optimum;
mod placement;
mod problem_spaces;
mod puzzle;
mod riders;
mod rooks;
mod syntax;
mod term_table;
#[cfg(test)]
mod tests;
mod types;
mod variables;
mod verdict;

pub(crate) use columns::{Align, columns};
pub(crate) use explain::{Equation, LONGEST_POLYNOMIAL, Narration, Notation, Shade, Spot, wrapped};
pub use format::Format;
pub(crate) use formula::DATA_LENGTH;
pub use term_table::TermTable;

fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// Numbers as decimal strings, which is how JSON holds those that may outgrow 53 bits.
fn strings<T: ToString>(numbers: &[T]) -> Vec<String> {
    numbers.iter().map(T::to_string).collect()
}
