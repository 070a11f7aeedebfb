//! The combinatorial types of non-attacking riders in the plane (Hanusa and Zaslavsky, "A q-queens problem.
//! VII. Combinatorial types of nonattacking chess riders", arXiv:1906.08981).
//!
//! The positions of q riders make a point of R^2q. For each pair of riders and each line of movement, the
//! positions in which the two attack along that line make a hyperplane. The regions of this arrangement are
//! the recordings of labelled riders, and relabelling gathers q! of them into one type. In an army
//! of several kinds a pair has the hyperplanes of both its riders' lines, and relabelling keeps the kinds.
//!
//! `characteristic` counts the regions and `chambers` lists them, by independent methods.

mod army;
mod army_chambers;
mod bounds;
mod chambers;
mod characteristic;
mod configuration;
mod deletion_restriction;
mod flats;
mod general_position;
mod lines;
mod problem_spaces;
mod projective;
mod recording;
#[cfg(test)]
mod tests;

pub use army::Army;
pub(crate) use army_chambers::number_of_army_types;
pub(crate) use bounds::{bounds, factorial, spaces, triple_points};
pub(crate) use chambers::{
    MOST_DRAWN, fits_words, number_of_extensions, number_of_types, problem_spaces, realise, types,
};
pub(crate) use characteristic::{army_characteristic, characteristic, generic_characteristic, regions};
pub use configuration::Configuration;
pub use lines::Rider;
pub(crate) use lines::{Lines, Slopes};
pub use problem_spaces::ProblemTally;
pub(crate) use problem_spaces::{tally, tally_fits_words};
pub(crate) use projective::{cross_ratios, projective_classes};
pub use recording::Recording;
