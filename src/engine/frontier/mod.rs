//! Frontier-based search, for any constraints. See Kawahara, Inoue, Iwashita and Minato, "Frontier-based search
//! for enumerating all constrained subgraphs with compressed representation" (2017).
//!
//! Each constraint is an automaton that reads the slots in some order (`orders`), and a state of this engine is a
//! state of their product (`product`). The engine knows nothing of what a constraint means, nor of what is summed.
//! It turns a layer of states into a list of additions (`states`), and leaves the rest to `transfer`. Its time
//! is the number of slots times the number of states, which is exponential in the width of the frontier.

mod choice;
mod conjunction;
mod estimate;
mod job;
mod offer;
mod optimum;
mod orders;
mod product;
mod states;
#[cfg(test)]
mod tests;

pub(crate) use job::Sum;
pub(super) use job::{Count, from_digits, occupancy, sample};
pub(super) use offer::offers;
pub(crate) use optimum::{OptimumPass, Outcome, Planned};
pub(crate) use orders::Order;
pub(crate) use product::Product;
