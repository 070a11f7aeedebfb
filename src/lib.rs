//! Exact answers about chess pieces on boards: any pieces, any mix, any board.
//!
//! A [`Problem`] is a board and an army. Write it as on the command line, or build it from a [`Board`] and
//! an [`Army`]. [`count`] and [`polynomial`] are questions about it.
//!
//! ```
//! use bezzel::{Format, Options, Problem, Variables};
//!
//! let queens = Problem::parse("6x6", "6 queens")?;
//! assert_eq!(bezzel::count(&queens, &Options::default())?.count, 4u32.into());
//!
//! let mixed = Problem::parse("2x3", "rooks bishops")?;
//! let answer = bezzel::polynomial(&mixed, &Options::default())?;
//! assert_eq!(
//!     answer.polynomial.write(&Variables::of(mixed.pieces()), Format::Text)?,
//!     "1 + 6r + 6b + 6r^2 + 4rb + 11b^2 + 6b^3 + b^4",
//! );
//! # Ok::<(), bezzel::Error>(())
//! ```
//!
//! A [`Family`] is a problem in n, or in m and n, and a [`Setup`] prepares a drawn board or given pieces.
//! [`Options`] bound the threads, time and memory. A [`Request`] puts any question of the command line as
//! plain data. The library prints nothing, and only the optional module `files` opens files.

// The command names the library as any other program does.
#[cfg(feature = "cli")]
extern crate self as bezzel;

// A module imports only those above it.
mod error;

mod algebra;

mod run;

mod problem;

mod build;

mod model;

mod engine;

mod riders;

mod plan;

mod formula;

mod structure;

mod question;

mod read;

mod write;

mod draw;

mod request;

#[doc(hidden)]
pub mod backend;

#[cfg(feature = "files")]
pub mod files;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod command;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;

pub use num_bigint::{BigInt, BigUint};
pub use num_rational::{BigRational, Rational64};

pub use algebra::Polynomial;
pub use build::{Amount, Army, Board};
pub use draw::{Curve, Picture, Plot};
pub use engine::Engine;
pub use error::{Complaint, Error, Excerpt, Mention, Phrase, PhrasePart, Result};
pub use problem::{Family, Group, Lines, NamedPiece, Piece, Problem, Rule, Side, Sizes, Square};
pub use question::types;
pub use question::{Basis, Obstacle, Value, values};
pub use question::{Breach, Verdict, check};
pub use question::{Burnside, Chequering, Orbits, Placement, Placements, list, sample, symmetry};
pub use question::{ChessPolynomial, Count, Options, Verification, count, hits, polynomial};
pub use question::{Clues, Puzzle, SquareCounts, compose, count_by_square};
pub use question::{Denominator, Growth, PeriodicCoefficient, Recurrence};
pub use question::{Explanation, Outline, explain};
pub use question::{Export, ExportFormat, export};
pub use question::{Formula, PolynomialFormula, Sequence, Status, Terms, formula, polynomial_formula};
pub use question::{Goal, Optima, Optimum, optimum, optimum_formula};
pub use question::{QAnalogues, RookTheory, q_rooks, rooks};
pub use question::{Statistic, distribution, probability};
pub use read::{Setup, Variables};
pub use request::{Answer, Coefficient, Content, Interim, OptimumReport, Relabelling, RidersReport, Views};
pub use request::{Arity, Command, Event, Field, Listener, Request, Role, Source};
pub use run::{Budget, Checkpoint, Device, Estimate, Forecast, NextTerm, Shard, Subject};
pub use write::{Format, TermTable};
