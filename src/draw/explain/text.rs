//! A cell decomposition for the terminal: the legend, the tree, and the sums.

use crate::draw::names::named;
use crate::draw::tokens::Token;
use crate::error::Result;
use crate::problem::{Cell, Tiling, file_name, layout};
use crate::question::{Explanation, Step};
use crate::read::Variables;
use crate::write::{Equation, LONGEST_POLYNOMIAL, Narration, Notation, Spot, wrapped};

const WIDTH: usize = 100;

impl Explanation {
    /// The legend, the tree of boards, and the sums worked back. With `colour`, ANSI codes paint
    /// the cells.
    ///
    /// # Errors
    /// The variables are not one for each kind.
    pub fn write(&self, variables: &Variables, colour: bool) -> Result<String> {
        let narration = Narration::new(self, variables, Notation::Plain)?;
        let mut page = Page { narration: &narration, colour, lines: Vec::new() };
        page.legend();
        page.lines.push(String::new());
        page.board(0, String::new(), "");
        for Equation { left, sides } in narration.arithmetic.sums() {
            page.lines.push(String::new());
            let blank = " ".repeat(left.len());
            for (place, side) in sides.iter().enumerate() {
                page.formula("", if place == 0 { &left } else { &blank }, side);
            }
        }
        Ok(page.lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n"))
    }
}

struct Page<'a> {
    narration: &'a Narration<'a>,
    colour: bool,
    lines: Vec<String>,
}

impl Page<'_> {
    fn paint(&self, text: String, [red, green, blue]: [u8; 3]) -> String {
        if !self.colour {
            return text;
        }
        // The nearest of the 256 colours that every terminal has.
        let level = |part: u8| part.saturating_sub(35) / 40;
        let ink = if red.max(green).max(blue) < 100 { 250 } else { 16 };
        format!(
            "\x1b[38;5;{ink};48;5;{}m{text}\x1b[0m",
            16 + 36 * level(red) + 6 * level(green) + level(blue)
        )
    }

    fn legend(&mut self) {
        for shade in self.narration.legend.shades() {
            let swatch = self.paint(format!(" {} ", shade.mark), shade.colour);
            self.lines.push(format!("{swatch} {}", shade.meaning));
        }
        self.lines.extend(self.narration.notes());
    }

    fn formula(&mut self, margin: &str, left: &str, right: &str) {
        let room = WIDTH.saturating_sub(margin.chars().count() + left.len() + 3).max(WIDTH / 2);
        for (index, line) in wrapped(right, |line| line.chars().count() <= room).into_iter().enumerate() {
            let lead = if index == 0 { format!("{left} =") } else { " ".repeat(left.len() + 2) };
            self.lines.push(format!("{margin}{lead} {line}"));
        }
    }

    /// Writes a board under its heading, and below it the boards that it leads to.
    fn board(&mut self, index: usize, lead: String, margin: &str) {
        let narration = self.narration;
        let (node, name) = (&narration.explanation.nodes[index], Narration::name(index));
        let wanted = narration.wanted(node).map(|wanted| format!(" with {wanted}")).unwrap_or_default();
        self.lines.push(format!("{lead}{name}{wanted}, {}", narration.step(node)));
        let inner = format!("{margin}{}", if node.branches.is_empty() { "  " } else { "│ " });
        self.diagram(index, &inner);
        let polynomial = narration.arithmetic.polynomial(index, LONGEST_POLYNOMIAL);
        self.formula(&format!("{inner} "), &narration.arithmetic.symbol(index), &polynomial);
        for (place, branch) in node.branches.iter().enumerate() {
            let (fork, rail) =
                if place + 1 == node.branches.len() { ("└─", "   ") } else { ("├─", "│  ") };
            let lead = format!("{margin}{fork} {}: ", narration.edge(node, branch));
            self.lines.push(format!("{margin}│"));
            match Narration::occurrence(branch) {
                Some(again) => self.lines.push(format!("{lead}{}, {again}", Narration::name(branch.node))),
                None => self.board(branch.node, lead, &format!("{margin}{rail}")),
            }
        }
    }

    /// A board with its ranks on the left and its files below. The first board also has its table's names.
    fn diagram(&mut self, index: usize, margin: &str) {
        let Explanation { problem, nodes, .. } = self.narration.explanation;
        let geometry = &problem.board.geometry;
        let spots = self.narration.legend.spots(&nodes[index]);
        let tokens = Token::of(problem);
        let width = spots.iter().map(|spot| spot.shade.mark.len()).max().unwrap_or(1);
        let width = if geometry.tiling == Tiling::Squares { width } else { width.next_multiple_of(2) };
        let cell = |cell: Cell| {
            let Spot { shade, piece } = &spots[cell.0];
            let mark = piece.map_or(shade.mark.clone(), |kind| tokens[kind].letter.into());
            let [open, close] = if nodes[index].step == Step::Split(cell) { ['[', ']'] } else { [' '; 2] };
            self.paint(format!("{open}{mark:width$}{close}"), shade.colour)
        };
        if index == 0 && problem.board.has_names() {
            let table = named(&problem.board, width + 2, true, &cell);
            return self.lines.extend(table.lines().map(|line| format!("{margin} {line}")));
        }
        let (rows, digits) = (layout::rows(geometry), geometry.rows().to_string().len());
        let line = |row: &Vec<(usize, Cell)>| {
            let rank = row.first().map(|&(_, cell)| geometry.square(cell).rank().to_string());
            format!("{margin} {:>digits$} {}", rank.unwrap_or_default(), layout::line(row, width + 2, cell))
        };
        // Files lean left, so on hexagonal cells each name lies half a cell to the right.
        let lean = if geometry.tiling == Tiling::Squares { 0 } else { width / 2 + 1 };
        let file = |cell| format!(" {:1$}", file_name(geometry.square(cell).file()), width + 1);
        let files = |row: &Vec<_>| {
            format!("{margin} {} {}", " ".repeat(digits + lean), layout::line(row, width + 2, file))
        };
        let lines: Vec<String> = rows.iter().map(line).chain(rows.last().map(files)).collect();
        self.lines.extend(lines);
    }
}
