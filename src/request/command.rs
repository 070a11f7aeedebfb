//! The questions that a request can put.

use std::fmt;
use std::str::FromStr;

use crate::error::{Complaint, Error, Result};

/// Declares each command once, with its name and its summary.
macro_rules! commands {
    ($($(#[$attribute:meta])* $variant:ident = $name:literal: $summary:literal,)+) => {
        /// What a [`Request`](super::Request) asks.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Command {
            $(#[doc = $summary] $(#[$attribute])* $variant,)+
        }

        impl Command {
            /// Every command.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// Its name in every face.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)+ }
            }

            /// What it does, in one line.
            pub fn summary(self) -> &'static str {
                match self { $(Self::$variant => $summary,)+ }
            }
        }
    };
}

commands! {
    #[default]
    Count = "count": "Count the placements of an army on a board",
    Poly = "poly": "Count them by the number of pieces of each kind: the chess polynomial",
    Symmetry = "symmetry": "Count them up to rotation and reflection, with Burnside's table",
    List = "list": "List the placements, or draw them",
    Max = "max": "Find the most pieces that fit, or with k in the army the largest k",
    Min = "min": "Find the fewest pieces that cover the board, or the least k",
    Coverage = "coverage": "Find the most squares that an army attacks",
    Check = "check": "Say whether a position obeys the rules, with its attacks and unguarded squares",
    Compose = "compose": "Compose a puzzle: find given pieces that leave exactly one solution",
    Rooks = "rooks": "Find the rook and hit numbers of a board, and the Ferrers boards equivalent to it",
    Explain = "explain": "Work out the chess polynomial by cell decomposition, step by step",
    Formula = "formula": "Find the count as a function of n: closed form, recurrence and generating function",
    Types = "types": "Count, list and draw the combinatorial types of non-attacking riders",
    Export = "export": "Write a problem for other programs: as DIMACS CNF, or as a graph",
    Show = "show": "Draw a board, and say how the problem is read",
    Pieces = "pieces": "List the known pieces, or draw the moves of any piece",
}

impl Command {
    /// The commands whose work can be kept in a checkpoint, and split into shards.
    pub const LONG: &[Self] = &[
        Self::Count,
        Self::Poly,
        Self::Symmetry,
        Self::Max,
        Self::Min,
        Self::Coverage,
        Self::Formula,
        Self::Types,
    ];
}

impl FromStr for Command {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.iter().copied().find(|command| command.name() == name).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|command| command.name()).collect();
            let complaint = Complaint::new(format!("there is no command `{name}`")).about("command");
            complaint.mend(format!("the commands are {}", names.join(", "))).into()
        })
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
