//! Tests of the library through its public interface. They are one program, so that it is linked only once.

mod asking;
mod boards;
mod building;
mod counts;
mod fits;
mod formulas;
mod frontier;
mod lattices;
mod optima;
mod periods;
mod reading;
mod recurrences;
mod results;
mod structure;
mod symmetry;
mod types;
