//! The combinatorial types of non-attacking riders in the plane.
//!
//! A rider's r lines cut the plane into 2r regions. A [`Recording`] says in which region of each
//! rider every later one stands, and a *type* is a recording up to relabelling the riders.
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
mod count;
mod drawings;
mod table;

pub use angles::{Angles, SameCount, angles};
pub use count::{Types, count, spaces};
pub use drawings::{choose_slopes, list, problem_spaces, realise, record};
pub use table::{Table, TableRow, table};

pub use crate::riders::{Configuration, Recording, Rider};
