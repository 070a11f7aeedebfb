//! A cell decomposition as a fragment of a LaTeX document. Each step is a paragraph of small boards, and each sum
//! a paragraph of text, so TeX breaks them to fit any page.

use super::boards::{Boards, with_scripts};
use crate::draw::tikz::{escape, inline};
use crate::error::Result;
use crate::question::Explanation;
use crate::read::Variables;
use crate::write::{Equation, Narration, Notation};

/// The macros are local to the fragment's group, so a document may hold several fragments. `\bezzelboard` sets a
/// board over its caption, shrunk if it would not fit the page, with its middle on the baseline.
///
/// A sum breaks at its signs before it breaks within a number. The penalties are small, or on a long sum their
/// total would overflow, and TeX would let lines run past the margin.
const OPENING: &str = r"% A cell decomposition by Bezzel, to \input in a document.
% The preamble needs \usepackage{tikz}.
\par\begingroup
\raggedright\binoppenalty0 \hyphenpenalty100
\def\bezzelboard#1#2{{\sbox2{#1}%
  \ifdim\wd2>.95\linewidth\sbox2{\resizebox{.95\linewidth}{!}{\usebox2}}\fi
  \ifdim\ht2>.6\textheight\sbox2{\resizebox{!}{.6\textheight}{\usebox2}}\fi
  \parbox[t]{\ifdim\wd2>7em\wd2\else7em\fi}{\centering\footnotesize
    \raisebox{-.5\height}{\usebox2}\\#2\strut}}\hskip.6em\relax}%
\def\bezzelsum#1{\par\smallskip\sbox4{$#1$}\noindent\hangindent\dimexpr\wd4+2em\relax\usebox4}%
\def\bezzelagain{\newline\hspace*{-2em}}%
";

/// A longer number may be broken after so many digits.
const LONGEST_NUMBER: usize = 24;

impl Explanation {
    /// The steps and the sums, to `\input` in a LaTeX document that loads the package `tikz`.
    ///
    /// # Errors
    /// The variables are not one for each kind.
    pub fn latex(&self, variables: &Variables) -> Result<String> {
        let narration = Narration::new(self, variables, Notation::Latex)?;
        let boards = Boards::new(&narration);
        let key = |(key, meaning): (_, &str)| {
            format!("\\raisebox{{-.25\\height}}{{{}}}~{}\\quad\n", inline(&key), escape(meaning))
        };
        let mut text = format!("{OPENING}{}\\par\n", boards.keys().into_iter().map(key).collect::<String>());
        text += &narration.meanings(|name, words| format!("${name}$ {}", escape(words)));
        text += ".\n";
        text.extend(narration.remarks().iter().map(|remark| escape(&with_scripts(remark)) + "\n"));
        let steps =
            (0..self.nodes.len()).filter(|&index| index == 0 || !self.nodes[index].branches.is_empty());
        text.extend(steps.map(|index| step(&narration, &boards, index)));
        text += "\\par\\medskip\n";
        let arithmetic = &narration.arithmetic;
        text.extend(arithmetic.leaves().iter().chain(&arithmetic.sums_to_answer()).map(equation));
        Ok(text + "\\par\n\\endgroup")
    }
}

/// A heading, and under it a board with the boards that it leads to.
fn step(narration: &Narration, boards: &Boards, index: usize) -> String {
    let nodes = &narration.explanation.nodes;
    let name = |index| format!("${}$", Notation::Latex.board(index));
    let card = |picture: String, index, remarks: &[Option<String>]| {
        // The braces keep `\\` from reading a bracket or a star in the next line as its own.
        let lines: String =
            remarks.iter().flatten().map(|remark| format!("\\\\{{{}}}", escape(remark))).collect();
        format!("\\bezzelboard{{{picture}}}{{{}{lines}}}%\n", name(index))
    };
    let picture = |index| inline(&boards.draw(index));
    let node = &nodes[index];
    let mut text = format!(
        "\\par\\medskip\n{}: {}.\\par\\nopagebreak\n{{\\lineskip1ex\\relax\n{}",
        name(index),
        escape(&narration.step(node)),
        card(picture(index), index, &[narration.wanted(node)]),
    );
    if !node.branches.is_empty() {
        text += "$\\rightarrow$\\hskip.6em\\relax\n";
    }
    for branch in &node.branches {
        let (edge, below) = (Some(narration.edge(node, branch)), &nodes[branch.node]);
        let ending = below.branches.is_empty().then(|| narration.step(below));
        text += &match Narration::occurrence(branch) {
            Some(again) => card(String::new(), branch.node, &[edge, Some(again.to_owned())]),
            None => card(picture(branch.node), branch.node, &[edge, narration.wanted(below), ending]),
        };
    }
    text + "\\par}\n"
}

fn equation(Equation { left, sides }: &Equation) -> String {
    let sides: Vec<_> = sides.iter().map(|side| format!("${{}}=\\nobreak {}$", breakable(side))).collect();
    format!("\\bezzelsum{{{left}}}{}\n", sides.join("\\bezzelagain\n"))
}

/// Lets TeX break a number that no line can hold, and mark the break with a backslash.
fn breakable(formula: &str) -> String {
    let (mut text, mut digits) = (String::new(), 0);
    for symbol in formula.chars() {
        digits = if symbol.is_ascii_digit() { digits + 1 } else { 0 };
        if digits > LONGEST_NUMBER {
            text += r"\discretionary{\hbox{$\backslash$}}{}{}";
            digits = 1;
        }
        text.push(symbol);
    }
    text
}
