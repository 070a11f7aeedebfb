//! Text to problem: boards, armies, pieces, squares and rules, as users type or paste them.

mod army;
mod betza;
mod choices;
mod diagnostics;
mod drawing;
mod expression;
mod fraction;
mod given;
mod kind_mark;
mod legend;
mod market;
mod number;
mod outline;
mod pairs;
mod paste;
mod permutation;
mod piece;
mod position;
mod powers;
mod regions;
mod rider_family;
mod riders;
mod rule;
mod scanner;
mod setup;
mod size;
mod square;
mod star_battle;
mod statement;
mod table;
mod table_board;
mod terms;
#[cfg(test)]
mod tests;
mod variables;
mod weights;

pub(crate) use powers::Powers;
pub(crate) use rider_family::{RiderFamily, Riders};
pub use setup::Setup;
pub(crate) use terms::Published;
pub use variables::Variables;
