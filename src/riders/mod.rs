//! The combinatorial types of non-attacking riders in the plane.
//!
//! Take one hyperplane in R^2q for each pair of riders and each line: where the two attack along
//! it. The regions of that arrangement are the recordings of labelled riders, and q! of them make
//! one type.

mod arrangement;
mod bounds;
mod chambers;
mod characteristic;
mod configuration;
mod flats;
mod lines;
mod projective;
mod recording;
#[cfg(test)]
mod tests;

pub(crate) use bounds::{bounds, factorial, spaces};
pub(crate) use chambers::{MOST_DRAWN, fits_words, number_of_types, problem_spaces, realise, types};
pub(crate) use characteristic::{characteristic, generic_characteristic, regions};
pub use configuration::Configuration;
pub use lines::Rider;
pub(crate) use lines::{Lines, Slopes};
pub(crate) use projective::{cross_ratios, projective_classes};
pub use recording::Recording;
