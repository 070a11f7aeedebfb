//! The combinatorial types of non-attacking riders in the plane.
//!
//! A rider, such as a queen, attacks along r lines, which cut the plane around it into 2r regions. Number the
//! riders of a position. Its [`Recording`] says, for each rider, in which of that rider's regions every later
//! one stands. Two positions have the same combinatorial *type* if they have the same recording after
//! renumbering.
//!
//! ```
//! use bezzel::{Options, types};
//!
//! let queens = types::count(&"queen".parse()?, 4, &Options::default())?;
//! assert_eq!(queens.types, 574u32.into());
//! assert_eq!(queens.lower.to_string(), "522");
//! # Ok::<(), bezzel::Error>(())
//! ```

mod angles;
mod army;
mod count;
mod drawings;
mod problem_spaces;
mod table;

pub use angles::{Angles, SameCount, angles};
pub use army::{ArmyTypes, count_army};
pub use count::{Types, count, spaces};
pub use drawings::{choose_slopes, extra_spaces, list, problem_spaces, realise, record};
pub use problem_spaces::{ProblemSpaces, ProblemTable, count_problem_spaces, problem_table};
pub use table::{Table, TableRow, table};

pub use crate::riders::{Army, Configuration, ProblemTally, Recording, Rider};
