//! Exact answers about chess pieces on boards: any pieces, any mix, any board.

// A module imports only those above it.
mod error;

mod algebra;

mod run;

mod problem;

mod engine;

mod question;

pub use num_bigint::BigUint;

pub use algebra::Polynomial;
pub use engine::Engine;
pub use error::{Complaint, Error, Excerpt, Result};
pub use problem::{Piece, Problem};
pub use question::{ChessPolynomial, Count, Options, Verification, count, polynomial};
pub use run::Budget;
