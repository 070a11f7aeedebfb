//! Counts an army on each board of standard input, one board a line:
//! `echo ..#/... | cargo run --example boards rooks`.

use std::io::{self, BufRead, BufWriter, Write};

use bezzel::{Options, Problem};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let army = std::env::args().skip(1).collect::<Vec<_>>().join(" ");
    let mut output = BufWriter::new(io::stdout().lock());
    for board in io::stdin().lock().lines() {
        let problem = Problem::parse(&board?, &army)?;
        writeln!(output, "{}", bezzel::count(&problem, &Options::default())?.count)?;
    }
    Ok(output.flush()?)
}
