//! The transfer-matrix method with ranked states, for conflicts and plain covers on a lattice.
//!
//! The states are those of the sweep, but no key is stored: a state's rank is its place in an array. Half a row of
//! slots touches only half of a state's bits, so it does the same to every value of the other half. That is a *pass*.
//! It is compiled once, and run with those values in the lanes of vectors. Then the table is transposed for the other
//! half, as in the four-step Fourier transform. The idea of ranking the states is from Matsuo's program for OEIS A006506.
//!
//! | Word | Meaning |
//! |---|---|
//! | Lanes | The bits that a pass leaves alone. Each value of them takes one lane of a vector. |
//! | Entry | A value of the other bits. It takes one register. |
//! | Class | The values of the lanes that go with the same entries, and so share a program. |
//! | Strip | As many values of a class as a register holds. |
//! | Route | The order of the slots, and the symmetries that the passes use. |
//! | Run | All the passes, for one first row of a torus and one point of a polynomial. |
//! | Pairing | The two passes that join the halves of a board. |
//!
//! - `steps` turns a model into steps on bits, `passes` cuts those into passes, and `outline` lists them.
//! - `layout` ranks the states between two passes, `graph` follows them through a pass, and `program` compiles that
//!   for a `stage`. `schedule` does so for every pass.
//! - `arithmetic`, `transpose` and `kernel` are the inner loops, and `table` runs them on all threads.
//! - `halves`, `mirror` and `seam` use symmetries, and `residues` evaluates and interpolates.
//! - `variant` names a choice among all these, and `cost` prices it. `offer`, `comparison` and `effort` choose, and `job`
//!   counts.

mod arithmetic;
mod comparison;
mod cost;
mod effort;
mod graph;
mod halves;
mod job;
mod kernel;
mod layout;
mod mirror;
mod offer;
mod outline;
mod passes;
mod program;
mod residues;
mod schedule;
mod seam;
mod stage;
mod steps;
mod table;
#[cfg(test)]
mod tests;
mod transpose;
mod variant;

pub(super) use job::Count;
pub(super) use offer::offers;
pub(crate) use offer::suits_ranked;
pub(super) use variant::Variant;
