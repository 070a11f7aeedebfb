//! The frames of a board, up to symmetry.

use std::ops::Range;

use crate::engine::occupied_lines::{Incidence, LineNumber};

/// The first and the last empty line among the columns, and among the rows. A family with no empty line has `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Frame(pub [Option<[usize; 2]>; 2]);

impl Frame {
    /// Every placement of so many pieces has an image whose frame is in this list.
    pub fn all(incidence: &Incidence, pieces: usize) -> Vec<Self> {
        let [columns, rows] = [0, 1].map(|family| ends(incidence.families[family].clone(), pieces));
        let keeps_order = |images: &&Vec<LineNumber>| {
            let mut families = incidence.families[..2].iter().map(|family| &images[family.clone()]);
            families.all(|images| images.windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1))
        };
        let symmetries: Vec<_> = incidence.symmetries_of_grid().filter(keeps_order).collect();
        let frames = columns.iter().flat_map(|&columns| rows.iter().map(move |&rows| Self([columns, rows])));
        // The box comes first in the comparison, so that boxes of one shape all lie the same way round.
        let key = |frame: Self| (frame.0.map(|ends| ends.map(|[first, last]| last - first)), frame);
        frames
            .filter(|frame| {
                symmetries.iter().all(|images| key(*frame) <= key(frame.image(images, incidence)))
            })
            .collect()
    }

    fn image(&self, images: &[LineNumber], incidence: &Incidence) -> Self {
        let mut ends = self.0.map(|ends| {
            let [first, last] = ends?.map(|line| usize::from(images[line]));
            Some([first.min(last), first.max(last)])
        });
        if incidence.families[1].contains(&images[0].into()) {
            ends.reverse();
        }
        Self(ends)
    }

    /// The lines of the first or second family that lie outside the box, and so are occupied.
    pub fn margins(&self, family: usize, lines: Range<usize>) -> impl Iterator<Item = usize> {
        let ends = self.0[family];
        lines.filter(move |line| ends.is_none_or(|[first, last]| !(first..=last).contains(line)))
    }
}

/// The choices of a first and a last empty line that leave at most so many lines outside them.
fn ends(lines: Range<usize>, pieces: usize) -> Vec<Option<[usize; 2]>> {
    let pairs = lines.clone().flat_map(|first| (first..lines.end).map(move |last| [first, last]));
    let pairs = pairs.filter(|[first, last]| lines.len() - (last - first + 1) <= pieces).map(Some);
    pairs.chain((lines.len() <= pieces).then_some(None)).collect()
}
