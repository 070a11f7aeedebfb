//! Every option, declared once.
//!
//! The fields that say what is counted are kept as the user wrote them, since a checkpoint stores
//! those words and is known by them.

use std::path::PathBuf;
use std::time::Duration;

use super::Command::{self, *};
use super::Role::{Face, Presentation, Running};
use super::ranges::Order;
use super::terms::Printed;
use super::values::{self, Source, Value};
use super::{Field, Views};
use crate::engine::Engine;
use crate::question::{ExportFormat, Statistic};
use crate::run::{Device, Shard};
use crate::write::Format;

/// Makes a field of [`Request`] and an entry of [`Request::FIELDS`] from each declaration. The
/// comment is the help in every face, and the braces hold what differs from [`Field::PLAIN`].
macro_rules! fields {
    ($($(#[doc = $help:literal])+ $member:ident: $type:ty = $name:literal { $($key:ident: $value:expr),* $(,)? })+) => {
        /// A problem, a question about it, and options, as plain data.
        ///
        /// In JSON it is an object with `command` and the fields that are set, named as the flags of the
        /// command line are: `{"command": "count", "board": "8x8", "army": "8 queens", "distinct": true}`.
        ///
        /// ```
        /// use bezzel::{Command, Content, Request};
        ///
        /// let mut request = Request::new(Command::Count);
        /// request.board = Some("8x8".into());
        /// request.army = Some("8 queens".into());
        /// request.distinct = true;
        /// let Content::Count(answer) = &request.answers()?[0].content else { unreachable!() };
        /// assert_eq!(answer.count, 12u32.into());
        /// # Ok::<(), bezzel::Error>(())
        /// ```
        #[derive(Clone, Debug, Default, PartialEq)]
        #[non_exhaustive]
        #[allow(rustdoc::broken_intra_doc_links, reason = "the help gives a default in square brackets")]
        pub struct Request {
            /// The question.
            pub command: Command,
            $($(#[doc = $help])+ pub $member: $type,)+
        }

        impl Request {
            pub(super) const EMPTY: Self = Self { command: Count, $($member: <$type as values::Unset>::UNSET,)+ };

            /// The declaration of each field but the command.
            pub const FIELDS: &[Field] = &[$(Field {
                name: $name,
                help: concat!($($help),+),
                get: |request| -> &dyn Value { &request.$member },
                get_mut: |request| -> &mut dyn Value { &mut request.$member },
                $($key: $value,)*
                ..Field::PLAIN
            }),+];
        }
    };
}

/// The commands that take a board and an army.
const ON_A_BOARD: &[Command] =
    &[Count, Poly, Symmetry, List, Max, Min, Coverage, Check, Compose, Explain, Formula, Export, Show];
/// The commands that take a board.
const WITH_A_BOARD: &[Command] =
    &[Count, Poly, Symmetry, List, Max, Min, Coverage, Check, Compose, Rooks, Explain, Formula, Export, Show];
/// The commands that take values of m and n.
const WITH_SIZES: &[Command] = &[
    Count, Poly, Symmetry, List, Max, Min, Coverage, Check, Compose, Rooks, Explain, Formula, Types, Export,
    Show,
];
/// The commands that can take symmetric placements as one.
const WITH_CLASSES: &[Command] = &[Count, Poly, Symmetry, List, Max, Min, Coverage, Formula, Show];
const WITHOUT_CLASSES: &[(Command, &str)] = &[
    (Check, "looks at one position, which has no classes"),
    (Compose, "leaves one placement, and not one class"),
    (Explain, "counts every placement of one board"),
    (Export, "writes every placement, and not their classes"),
];
const OPTIMA: &[Command] = &[Max, Min, Coverage];
/// The commands whose answers can be read as one b-file.
const ARRAYS: &[Command] = &[Count, Poly, Max, Min, Coverage];

const PROBLEM: Option<&str> = Some("Problem");
const SEQUENCES: Option<&str> = Some("Sequences");
const SYMMETRY: Option<&str> = Some("Symmetry");
const RUNNING: Option<&str> = Some("Running");
const LONG_RUNS: Option<&str> = Some("Long runs");

fn formats(command: Command) -> Vec<&'static str> {
    match command {
        List => Views::PLACEMENT_FORMATS.to_vec(),
        Explain => Request::EXPLANATION_FORMATS.iter().map(|format| format.name()).collect(),
        Types => Request::TYPES_FORMATS.iter().map(|format| format.name()).collect(),
        Export => ExportFormat::ALL.iter().map(|format| format.name()).collect(),
        Count | Coverage => Request::TERM_FORMATS.iter().map(|format| format.name()).collect(),
        _ => Format::ALL.iter().map(|format| format.name()).collect(),
    }
}

fields! {
    /// A size (8x8, nx2n, 4x4x4), an outline (torus:8x8, cylinder:3x8, triangle:5, hexagon:4,
    /// ferrers:2,2,4, staircase:5), rows joined by / (..#/...), FEN, a file, or - for standard input
    board: Option<Source> = "board" { commands: WITH_A_BOARD, is_operand: true, placeholder: "BOARD" }
    /// Pieces, each with or without a number: 8 queens, 2R 3B, n rooks bishops, 2..4 leaper:1,3, 1 black king
    army: Option<String> = "army" {
        commands: ON_A_BOARD, is_operand: true, placeholder: "ARMY",
        special_help: &[
            (&[Check], "The pieces that must stand: 8 queens [default: any number of those that do]"),
            (&[Show], "Pieces, as for count [default: any number of those that the board shows]"),
        ],
    }
    /// A piece that only rides (queen, rook+line:1,2), generic:5 for five lines in general position, or an army of
    /// riders: 2 rooks 1 bishop
    piece: Option<String> = "piece" { commands: &[Types], is_operand: true, placeholder: "PIECE" }
    /// Pieces to draw: camel, leaper:1,5, rook+king
    pieces: Vec<String> = "pieces" { commands: &[Pieces], is_operand: true, placeholder: "PIECE" }

    /// How to write the polynomial [default: text]
    format: Option<String> = "format" {
        commands: &[Count, Poly, List, Max, Min, Coverage, Explain, Formula, Types, Export], role: Presentation, placeholder: "FORMAT", choices: formats,
        special_help: &[
            (&[List], "How to write each placement: as its rows, FEN, its squares, the column of each row \
                       from the top, or the rank on each file from the left [default: diagram]"),
            (&[Count, Coverage], "How to write the terms: as a b-file, a grid, or the DATA line of the OEIS [default: text]"),
            (&[Max, Min, Formula], "How to write the formula; `table` and `oeis` also write the terms for a range of sizes \
                                    [default: text]"),
            (&[Explain], "Write the steps as text, or as a fragment for a LaTeX document [default: text]"),
            (&[Types], "Write the table as text, or as a tabular for a LaTeX document [default: text]"),
            (&[Export], "DIMACS CNF, or the conflict graph in DIMACS edge format or DOT [default: cnf]"),
        ],
    }
    /// Names for the variables, in the army's order: x,y
    variables: Option<String> = "variables" { commands: &[Poly, Explain], role: Presentation, placeholder: "NAMES" }
    /// Merge the variables into one, which counts all pieces
    single: bool = "single" { commands: &[Poly], role: Presentation }
    /// Count full rook placements on the whole rectangle, by how many rooks stand on closed cells
    hits: bool = "hits" { commands: &[Poly] }
    /// Count the placements by their safe squares or their attacking pairs, in one variable
    by: Option<String> = "by" {
        commands: &[Poly], placeholder: "WHAT", choices: |_| Statistic::ALL.iter().map(|own| own.name()).collect(),
    }
    /// Divide by the count of the same army with no rule
    probability: bool = "probability" { commands: &[Count] }
    /// For each square, count the placements that use it, and name the forced and the impossible squares
    by_square: bool = "by-square" { commands: &[Count] }
    /// Print the coefficients by the number of pieces, which for a range of n are the rows of a triangle
    triangle: bool = "triangle" { commands: &[Poly], role: Presentation }

    /// Stop after this many placements
    limit: Option<usize> = "limit" {
        commands: &[List, Types], placeholder: "N",
        special_help: &[(&[Types], "Stop the list after this many types")],
    }
    /// Draw this many at random, each uniformly and independently
    sample: Option<usize> = "sample" { commands: &[List], placeholder: "N" }
    /// The seed of the sample [default: 0]
    seed: Option<u64> = "seed" {
        commands: &[List, Compose], placeholder: "S",
        special_help: &[(&[Compose], "Another number gives another puzzle [default: 0]")],
    }
    /// Find the fewest clues that leave one solution, and prove that no fewer do
    fewest: bool = "fewest" { commands: &[Compose] }

    /// For a Ferrers board: also the q-rook and q-hit numbers of Garsia and Remmel
    q: bool = "q" { commands: &[Rooks] }

    /// Find the fewest squares instead
    least: bool = "least" { commands: &[Coverage] }
    /// Count occupied squares too
    occupied: bool = "occupied" { commands: &[Coverage] }
    /// Count the squares that are neither occupied nor attacked instead
    safe: bool = "safe" { commands: &[Coverage] }
    /// Find a formula in n for the optimum: proved on a strip, and otherwise fitted
    formula: bool = "formula" { commands: &[Max, Min] }
    /// Stop before counting the optima
    no_count: bool = "no-count" { commands: OPTIMA }
    /// Draw this many optima, one of each class, or all
    show: Option<String> = "show" { commands: OPTIMA, role: Presentation, placeholder: "N" }
    /// Write a formula, and an LRAT proof that nothing is better
    proof: Option<PathBuf> = "proof" { commands: OPTIMA, role: Running, names_file: true, placeholder: "FILE" }

    /// The position, as the column of each row from the top, counted from 0 or from 1: 2,4,1,3
    permutation: Option<String> = "permutation" { commands: &[Check], placeholder: "COLUMNS" }

    /// The cell to split on first, and any on later boards: a1, or a1,B3:b2 [default: cells that keep the tree small]
    cell: Option<String> = "cell" { commands: &[Explain], placeholder: "CELL" }
    /// Stop this many steps down, and compute the boards there [default: as deep as stays readable]
    depth: Option<u32> = "depth" { commands: &[Explain], placeholder: "N" }
    /// Decompose the board itself, and never its forbidden board
    direct: bool = "direct" { commands: &[Explain] }
    /// Leave blanks in place of the answers
    worksheet: bool = "worksheet" {
        commands: &[Explain, Compose], role: Presentation, special_help: &[(&[Compose], "Leave the solution out")],
    }

    /// For a strip or a band: the generating function with a second variable, for the number of pieces
    poly: bool = "poly" { commands: &[Formula] }
    /// Write the formula as one polynomial for each class of n
    residues: bool = "residues" { commands: &[Max, Min, Formula] }
    /// Write the formula as the coefficient of each power of n, with its own period
    coefficients: bool = "coefficients" { commands: &[Max, Min, Formula] }
    /// Let a fitted formula give values that were not counted. They are conjectures, and may be wrong
    extrapolate: bool = "extrapolate" { commands: &[Max, Min, Formula] }

    /// How many riders: 5, a range such as 1..6, n or m
    riders: Option<String> = "riders" { commands: &[Types], letter: Some('q'), placeholder: "Q" }
    /// Also print the two bounds, the regions and the characteristic polynomial
    details: bool = "details" { commands: &[Types], role: Presentation }
    /// Print the table for up to 6 riders and 6 lines, with the bounds
    table: bool = "table" { commands: &[Types] }
    /// Group all sets of R lines with small steps by their number of types
    angles: Option<usize> = "angles" { commands: &[Types], placeholder: "R" }
    /// The largest coordinate of a step of those lines [default: 3]
    steps: Option<u32> = "steps" { commands: &[Types], placeholder: "S" }
    /// Print the recording of riders at these positions, with its relabellings: '0,0 1,2 -1,1'
    record: Option<String> = "record" { commands: &[Types], may_begin_with_dash: true, placeholder: "POINTS" }
    /// Find positions with this recording, or prove that there are none: 1,6,5
    realise: Option<String> = "realise" { commands: &[Types], alias: Some("realize"), placeholder: "RECORDING" }
    /// Print every type once, with positions
    list: bool = "list" { commands: &[Types] }
    /// Count the spaces between the riders' lines; for given positions or a recording, list them
    spaces: bool = "spaces" { commands: &[Types] }
    /// Count the ways to add a rider that only some drawings of a type allow; for a list, positions or a recording, list them
    problem_spaces: bool = "problem-spaces" { commands: &[Types] }

    /// Draw the answer in a file that ends in .svg, .png or .tex
    output: Option<PathBuf> = "output" {
        commands: &[Count, Poly, List, Max, Min, Coverage, Check, Compose, Rooks, Explain, Formula, Types, Show],
        role: Running, names_file: true, letter: Some('o'), placeholder: "FILE",
        special_help: &[
            (&[Count], "Also plot the counts against n, or draw those by square as a heat map, in a file that ends in .svg, .png or .tex"),
            (&[Formula], "Also plot the counts against n, in a file that ends in .svg, .png or .tex"),
            (&[Compose], "Draw the puzzle and its solution in a file that ends in .svg, .png or .tex"),
            (&[Rooks], "Also draw the board beside its increasing board, in a file that ends in .svg, .png or .tex"),
            (&[Poly], "Also plot the coefficients by the number of pieces, in a file that ends in .svg, .png or .tex"),
            (&[List], "Draw them on one sheet, in a file that ends in .svg, .png or .tex"),
            (OPTIMA, "Also draw the optima in a file that ends in .svg, .png or .tex"),
        ],
    }

    /// The values of n: 8, or 1..12 with both ends included, or 4,6,8..10, or 1.. until it is stopped
    n: Option<String> = "n" {
        commands: WITH_SIZES, heading: PROBLEM, placeholder: "RANGE",
        special_help: &[
            (&[Formula], "Print the values for these n instead, proved or counted, as a b-file: 1..100"),
            (&[Types], "The values of n, which is the number of riders unless the piece uses it: 1..6"),
        ],
    }
    /// The values of m, a second size that may stand wherever n may: 8, or 1..12
    m: Option<String> = "m" { commands: WITH_SIZES, heading: PROBLEM, placeholder: "RANGE" }
    /// Pieces that already stand, and count in the army's numbers: Qb4,Qd5 or amazon:b4
    given: Vec<String> = "given" { commands: ON_A_BOARD, declined: &[(Rooks, "is about a board with no piece on it")], heading: PROBLEM, placeholder: "PIECES" }
    /// Close these squares, or those where a condition holds, from 1 at the top left: d8,e3 or 'row = col'
    close: Vec<String> = "close" {
        commands: WITH_A_BOARD, heading: PROBLEM, may_begin_with_dash: true, placeholder: "CELLS",
    }
    /// Read the board as pairs that name its open cells. Rows count from the top, and y from the bottom
    cells: Option<String> = "cells" { commands: WITH_A_BOARD, heading: PROBLEM, placeholder: "ORDER" }
    /// Whether those pairs count from 0 or from 1
    from: Option<u64> = "from" { commands: WITH_A_BOARD, heading: PROBLEM, placeholder: "0|1" }
    /// What other marks in the drawing mean: 'o=open, +=closed, W=wall, A=amazon'
    legend: Vec<String> = "legend" {
        commands: WITH_A_BOARD, heading: PROBLEM, may_begin_with_dash: true, placeholder: "MARKS",
    }
    /// Swap open and closed cells
    invert: bool = "invert" { commands: WITH_A_BOARD, heading: PROBLEM }
    /// Make closed cells stop riders
    walls: bool = "walls" { commands: ON_A_BOARD, declined: &[(Rooks, "is about whole rows and columns")], heading: PROBLEM }
    /// What must hold, instead of the default: a list of peace, cover, guard, maximal, kind-peace,
    /// colour-peace, connected, irredundant, minimal, saturated, any, or with a range such as 2, 1..3 or ..2:
    /// attacks=RANGE, pairs=RANGE, cover=RANGE, guard=RANGE
    rule: Vec<String> = "rule" { commands: ON_A_BOARD, heading: PROBLEM, is_comma_separated: true, placeholder: "RULE" }
    /// Let no two bishops stand on one colour
    opposite_bishops: bool = "opposite-bishops" { commands: ON_A_BOARD, heading: PROBLEM }
    /// Let riders attack through pieces. Walls still stop them
    no_blocking: bool = "no-blocking" { commands: ON_A_BOARD, heading: PROBLEM }
    /// The only squares that need covering: a1,b2 or 'row = col'
    targets: Vec<String> = "targets" { commands: ON_A_BOARD, heading: PROBLEM, placeholder: "CELLS" }
    /// Let pieces stand only here, though every square still needs its guard: a1,b2 or 'row = col'
    only: Vec<String> = "only" { commands: ON_A_BOARD, heading: PROBLEM, placeholder: "CELLS" }
    /// One piece in each lettered region: AAB/ACB/CCB, a file, or - for standard input
    regions: Option<Source> = "regions" {
        commands: ON_A_BOARD, heading: PROBLEM, may_begin_with_dash: true, placeholder: "GRID",
    }
    /// So many pieces in each region: 2, 1..3, ..2, 2.. or n-1 [default: 1]
    per_region: Option<String> = "per-region" { commands: ON_A_BOARD, heading: PROBLEM, placeholder: "RANGE" }
    /// So many pieces on each row
    per_row: Option<String> = "per-row" { commands: ON_A_BOARD, heading: PROBLEM, placeholder: "RANGE" }
    /// So many pieces on each column
    per_column: Option<String> = "per-column" { commands: ON_A_BOARD, heading: PROBLEM, placeholder: "RANGE" }
    /// So many pieces on each diagonal, both ways
    per_diagonal: Option<String> = "per-diagonal" { commands: ON_A_BOARD, heading: PROBLEM, placeholder: "RANGE" }
    /// So many pieces on every straight line, of any slope
    per_line: Option<String> = "per-line" { commands: ON_A_BOARD, heading: PROBLEM, placeholder: "RANGE" }
    /// So many pieces stand on these cells: 'a1,b2: 1' or 'row = col: ..2'
    quota: Vec<String> = "quota" { commands: ON_A_BOARD, heading: PROBLEM, placeholder: "CELLS: RANGE" }
    /// So many pieces attack each of these squares: 'c2: 1..2'
    clue: Vec<String> = "clue" { commands: ON_A_BOARD, heading: PROBLEM, placeholder: "CELLS: RANGE" }
    /// A whole number for each cell, which counts multiply and optima add: 1,2/3,4, a file, or - for standard input
    weights: Option<Source> = "weights" {
        commands: ON_A_BOARD, heading: PROBLEM, may_begin_with_dash: true, placeholder: "MATRIX",
    }

    /// Read the array in m and n as one b-file: by m + n and then m, or for each m the n up to m
    read: Option<String> = "read" {
        commands: ARRAYS, heading: SEQUENCES, placeholder: "ORDER",
        choices: |command| Order::READINGS[usize::from(command == Poly)..].iter().map(|order| order.name()).collect(),
        special_help: &[(&[Poly], "Read the coefficients of each polynomial, by the number of pieces, as one b-file")],
    }
    /// The first index of that b-file [default: 1]
    offset: Option<u64> = "offset" { commands: ARRAYS, heading: SEQUENCES, role: Presentation, placeholder: "INDEX" }
    /// The powers in each row of that b-file, padded with zeros: 1.. or 0..n [default: from 0 to the degree]
    powers: Option<String> = "powers" { commands: &[Poly], heading: SEQUENCES, role: Presentation, placeholder: "RANGE" }
    /// What the terms are: the optimum, the number of its placements, or that of their classes [default: optimum]
    print: Option<String> = "print" {
        commands: OPTIMA, heading: SEQUENCES, placeholder: "TERM",
        choices: |_| Printed::ALL.iter().map(|printed| printed.name()).collect(),
    }
    /// Compare the terms with a b-file or a list: a file, - for standard input, or 1,0,0,2
    against: Option<Source> = "against" {
        commands: &[Count, Poly, Max, Min, Coverage, Formula], heading: SEQUENCES, role: Running, placeholder: "FILE",
    }

    /// Only the placements that these symmetries keep: rotate-90, flip-left-right,flip-top-bottom
    fixed: Vec<String> = "fixed" { commands: ON_A_BOARD, heading: SYMMETRY, is_comma_separated: true, placeholder: "SYMMETRIES" }
    /// Take placements that a symmetry of the problem makes alike as one
    distinct: bool = "distinct" { commands: WITH_CLASSES, declined: WITHOUT_CLASSES, heading: SYMMETRY }
    /// Only the classes with exactly this kind of symmetry, as `symmetry` names it: none, 'half turn'
    symmetry: Option<String> = "symmetry" { commands: WITH_CLASSES, declined: WITHOUT_CLASSES, heading: SYMMETRY, placeholder: "KIND" }
    /// The symmetries that count: all, rotations, shifts, colours, or generators such as flip-left-right [default: all]
    group: Vec<String> = "group" {
        commands: WITH_CLASSES, declined: WITHOUT_CLASSES, heading: SYMMETRY, is_comma_separated: true, placeholder: "GROUP",
    }
    /// Count the two ways to chequer the board apart
    chequered: bool = "chequered" {
        commands: WITH_CLASSES, declined: WITHOUT_CLASSES, heading: SYMMETRY, alias: Some("checkered"),
    }

    /// Print the answer as JSON, one object a line
    json: bool = "json" {
        commands: &[Count, Poly, Symmetry, List, Max, Min, Coverage, Check, Compose, Rooks, Explain, Formula, Types, Show, Pieces],
        heading: RUNNING, role: Presentation,
    }
    /// How many threads to use [default: one for each core]
    threads: Option<usize> = "threads" {
        heading: RUNNING, role: Running, placeholder: "N",
        read: Some(|request, text| values::threads(text).map(|threads| request.threads = Some(threads))),
    }
    /// How much memory the tables may take: 200M, 4G [default: most of what is free]
    memory: Option<u64> = "memory" {
        heading: RUNNING, role: Running, placeholder: "SIZE",
        read: Some(|request, text| values::bytes(text).map(|bytes| request.memory = Some(bytes))),
    }
    /// Give up after this long: seconds, or 5m, 2h
    timeout: Option<Duration> = "timeout" { heading: RUNNING, role: Running, placeholder: "TIME" }
    /// Force a method of counting
    engine: Option<String> = "engine" {
        commands: &[Count, Poly, Symmetry, List, Max, Min, Coverage, Rooks, Formula, Show, Pieces],
        declined: &[(Check, "uses no engine"), (Compose, "chooses its own methods"), (Explain, "works by cell decomposition"), (Types, "has one engine")],
        heading: RUNNING, placeholder: "ENGINE",
        choices: |_| Engine::ALL.iter().map(|engine| engine.name()).collect(),
    }
    /// Answer again by an independent method, and compare
    verify: bool = "verify" {
        commands: &[Count, Poly, Symmetry, Max, Min, Coverage, Check, Compose, Rooks, Explain, Formula, Types, Show, Pieces],
        declined: &[(List, "has no second method")],
        heading: RUNNING,
    }
    /// Say how the problem was read, which engine is chosen, and why
    verbose: bool = "verbose" { heading: RUNNING, role: Running, letter: Some('v') }

    /// Keep the work in this file, and go on from what it holds
    checkpoint: Option<PathBuf> = "checkpoint" {
        commands: Command::LONG, heading: LONG_RUNS, role: Running, names_file: true, placeholder: "FILE",
    }
    /// Save so often: seconds, or 5m, 2h [default: 60]
    checkpoint_every: Option<Duration> = "checkpoint-every" {
        commands: Command::LONG, heading: LONG_RUNS, role: Running, placeholder: "TIME",
    }
    /// Do one of N even shares of the work, from 1, for `bezzel merge`
    shard: Option<Shard> = "shard" { commands: Command::LONG, heading: LONG_RUNS, role: Running, placeholder: "I/N" }
    /// Only sample the work, and predict its time and memory
    estimate: bool = "estimate" { commands: Command::LONG, heading: LONG_RUNS, role: Running }
    /// Where the rows engine counts [default: auto]
    device: Option<String> = "device" {
        commands: Command::LONG, heading: LONG_RUNS, role: Running, placeholder: "DEVICE",
        choices: |_| Device::ALL.iter().map(|device| device.name()).collect(),
    }

    /// The face prints text, so an optimum gives its placements as interim answers only, and in a range of n is not counted
    as_text: bool = "as-text" { role: Face }
    /// The face draws the squares of an answer, so their names need not agree with the board's own labels
    draws_squares: bool = "draws-squares" { role: Face }
    /// The forms of each answer that go with its JSON: text, squares, svg, chart
    views: Vec<String> = "views" {
        role: Face, read: Some(|request, text| values::view(text).map(|view| request.views.push(view))),
    }
}
