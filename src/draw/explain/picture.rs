//! A cell decomposition as a picture: the tree, the legend, and the sums.

use super::boards::{Boards, KEY_SIDE, with_scripts};
use super::layout::Tree;
use crate::draw::canvas::{Anchor, Canvas, Colour, Paint, TextStyle};
use crate::draw::path::Path;
use crate::draw::picture::Picture;
use crate::error::Result;
use crate::question::Explanation;
use crate::read::Variables;
use crate::write::{Equation, Narration, Notation, wrapped};

const MARGIN: f64 = 18.0;
const NARROWEST_PAGE: f64 = 560.0;
const NARROWEST_CARD: f64 = 150.0;
/// Under a board, a polynomial of more characters loses its middle terms.
const CARD_POLYNOMIAL: usize = 90;
/// The distance from one line of text to the next, as a multiple of the text's size.
const LEADING: f64 = 1.4;

const EDGE: TextStyle = TextStyle::new(13.0, Anchor::Middle).coloured(Colour(0x1f5fbf));
const NAME: TextStyle = TextStyle::new(16.0, Anchor::Middle);
const REMARK: TextStyle = TextStyle::new(12.0, Anchor::Middle).coloured(Colour::GREY);
const POLYNOMIAL: TextStyle = TextStyle::new(13.0, Anchor::Middle);
const PROSE: TextStyle = TextStyle::new(14.0, Anchor::Start);

impl Explanation {
    /// The tree of boards with labelled edges, over the legend and the sums worked back.
    ///
    /// # Errors
    /// The variables are not one for each kind.
    pub fn picture(&self, variables: &Variables) -> Result<Picture> {
        let is_short = |name: &String| name[1..].bytes().all(|c| c.is_ascii_digit());
        let narration = Narration::new(self, variables, Notation::Plain)?;
        let painter = Painter {
            narration: &narration,
            boards: Boards::new(&narration),
            times: if variables.names().iter().all(is_short) { "" } else { "·" },
        };
        let tree = painter.tree(0, None).draw();
        let width = tree.width.max(NARROWEST_PAGE);
        let parts = [painter.legend(width), painter.sums(&narration.arithmetic.sums_to_answer(), width)];
        let width = parts.iter().map(|part| part.width).fold(width, f64::max);
        let mut page = Canvas::new(width + 2.0 * MARGIN, MARGIN + tree.height + MARGIN);
        let corner = [MARGIN + (width - tree.width) / 2.0, MARGIN];
        page.place(tree, corner, 1.0);
        for part in parts {
            let rule = [MARGIN, MARGIN + width].map(|x| [x, page.height]);
            page.shape(Path::polyline(&rule), Paint::stroke(Colour(0xd0d4d9), 1.0));
            let top = page.height + MARGIN / 2.0;
            page.height = top + part.height + MARGIN / 2.0;
            page.place(part, [MARGIN, top], 1.0);
        }
        Ok(Picture(page))
    }
}

struct Painter<'a> {
    narration: &'a Narration<'a>,
    boards: Boards<'a>,
    /// What stands between the factors of a term.
    times: &'static str,
}

impl Painter<'_> {
    fn typeset(&self, formula: &str) -> String {
        with_scripts(formula).replace('*', self.times).replace(" - ", " − ")
    }

    fn tree(&self, index: usize, edge: Option<&str>) -> Tree {
        let narration = self.narration;
        let node = &narration.explanation.nodes[index];
        let board = self.boards.draw(index);
        let room = board.width.max(NARROWEST_CARD);
        let mut card: Vec<_> = edge.map(|edge| line(edge, EDGE)).into_iter().collect();
        card.extend([line(&self.typeset(&Narration::name(index)), NAME), board]);
        card.extend(
            narration.wanted(node).iter().flat_map(|kinds| kinds.split(", ")).map(|kind| line(kind, REMARK)),
        );
        let polynomial = self.typeset(&narration.arithmetic.polynomial(index, CARD_POLYNOMIAL));
        let lines =
            wrapped(&polynomial, |text| POLYNOMIAL.width(text) <= room * if index == 0 { 3.0 } else { 1.0 });
        card.extend(lines.iter().map(|text| line(text, POLYNOMIAL)));
        card.push(line(&narration.step(node), REMARK));
        let subtrees = node.branches.iter().map(|branch| {
            let edge = narration.edge(node, branch);
            let Some(again) = Narration::occurrence(branch) else {
                return self.tree(branch.node, Some(&edge));
            };
            let name = self.typeset(&Narration::name(branch.node));
            Tree::new(stack(vec![line(&edge, EDGE), line(&name, NAME), line(again, REMARK)]), Vec::new())
        });
        Tree::new(stack(card), subtrees.collect())
    }

    fn legend(&self, width: f64) -> Canvas {
        let (mut canvas, mut x) = (Canvas::new(0.0, KEY_SIDE + 8.0), 0.0);
        for (key, meaning) in self.boards.keys() {
            let length = KEY_SIDE + 7.0 + PROSE.width(meaning);
            if x > 0.0 && x + length > width {
                (x, canvas.height) = (0.0, canvas.height + KEY_SIDE + 8.0);
            }
            canvas.place(key, [x, canvas.height - KEY_SIDE - 4.0], 1.0);
            canvas.text(meaning, [x + KEY_SIDE + 7.0, canvas.height - 8.0], PROSE);
            canvas.width = canvas.width.max(x + length);
            x += length + 22.0;
        }
        for note in self.narration.notes() {
            append(&mut canvas, &self.typeset(&note), 0.0);
        }
        canvas
    }

    /// The equations, aligned on their first equals signs.
    fn sums(&self, equations: &[Equation], width: f64) -> Canvas {
        let sign =
            equations.iter().map(|sum| PROSE.width(&self.typeset(&sum.left))).fold(0.0, f64::max) + 5.0;
        let indent = sign + PROSE.width("= ");
        let fits = |text: &str| indent + PROSE.width(text) <= width;
        let mut canvas = Canvas::new(0.0, 0.0);
        for Equation { left, sides } in equations {
            let at = [sign - 5.0, canvas.height + PROSE.size];
            canvas.text(&self.typeset(left), at, TextStyle { anchor: Anchor::End, ..PROSE });
            let sides: Vec<_> = sides.iter().map(|side| self.typeset(side)).collect();
            let chain = sides.join(" = ");
            for side in if fits(&chain) { vec![chain] } else { sides } {
                for (place, text) in wrapped(&side, fits).into_iter().enumerate() {
                    match place {
                        0 => append(&mut canvas, &format!("= {text}"), sign),
                        _ => append(&mut canvas, &text, indent),
                    }
                }
            }
            canvas.height += 8.0;
        }
        canvas
    }
}

/// Adds a line of prose at the foot.
fn append(canvas: &mut Canvas, text: &str, x: f64) {
    canvas.text(text, [x, canvas.height + PROSE.size], PROSE);
    canvas.width = canvas.width.max(x + PROSE.width(text));
    canvas.height += PROSE.size * LEADING;
}

/// One centred line.
fn line(text: &str, style: TextStyle) -> Canvas {
    let mut canvas = Canvas::new(style.width(text), style.size * LEADING);
    canvas.text(text, [canvas.width / 2.0, style.size], style);
    canvas
}

/// Places canvases one under another, centred.
fn stack(parts: Vec<Canvas>) -> Canvas {
    let mut canvas = Canvas::new(parts.iter().map(|part| part.width).fold(0.0, f64::max), 0.0);
    for part in parts {
        let corner = [(canvas.width - part.width) / 2.0, canvas.height];
        canvas.height += part.height;
        canvas.place(part, corner, 1.0);
    }
    canvas
}
