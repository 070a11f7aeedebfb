//! Moves that are followed square by square: rides that are short or go one way, the hops of a cannon, and leaps
//! that can be blocked. On a twisted board every move is one of these, since its direction changes at the seam.

use super::{Board, Cell, Mark, Offset};
use crate::error::Result;

/// What a move needs of the squares that it passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Manner {
    /// They are all empty.
    Ride,
    /// Only the last is occupied, as for a grasshopper.
    Hop,
    /// Exactly one is occupied.
    Cannon,
    /// A single leap, which needs the squares along its leg to be empty.
    Lame,
}

/// A move in one direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Path<Step = Offset> {
    pub manner: Manner,
    pub step: Step,
    /// The step from one passed square to the next. It differs from `step` only for a lame leap.
    pub leg: Step,
    /// The most steps that it takes, or for a lame leap the number of squares that it passes.
    pub range: u32,
}

impl<Step: Copy> Path<Step> {
    pub const ENDLESS: u32 = u32::MAX;

    pub const fn straight(manner: Manner, step: Step, range: u32) -> Self {
        Self { manner, step, leg: step, range }
    }

    pub fn map<Image>(self, image: impl Fn(Step) -> Image) -> Path<Image> {
        Path { manner: self.manner, step: image(self.step), leg: image(self.leg), range: self.range }
    }
}

/// One way in which a path attacks a square.
pub(crate) struct Route<'a> {
    pub target: Cell,
    /// The squares on the way, which may repeat. All but the hurdle must be empty.
    passed: &'a [Cell],
    /// The index of the passed square that must be occupied.
    hurdle: Option<usize>,
}

impl Route<'_> {
    pub fn hurdle(&self) -> Option<Cell> {
        self.hurdle.map(|index| self.passed[index])
    }

    /// The squares that must be empty.
    pub fn clear(&self) -> impl Iterator<Item = Cell> {
        (0..).zip(self.passed).filter(|(index, _)| Some(*index) != self.hurdle).map(|(_, &cell)| cell)
    }
}

impl Board {
    /// The cells that repeated steps reach, up to and including the first wall. They end before the walk repeats
    /// itself. On a twisted board it may cross its own track, and its start, before then.
    pub fn trail(&self, start: Cell, step: Offset) -> impl Iterator<Item = Cell> {
        let next = |&(cell, heading): &(Cell, Offset)| self.geometry.advance(cell, heading);
        let onward = move |at: &(Cell, Offset)| next(at).filter(|_| self.mark(at.0) != Mark::Wall);
        std::iter::successors(next(&(start, step)), onward)
            .take_while(move |&at| at != (start, step))
            .map(|(cell, _)| cell)
    }

    /// Visits each way in which a piece on `from` attacks by a path. The piece never blocks itself.
    pub fn for_each_route(
        &self,
        from: Cell,
        path: &Path,
        visit: &mut dyn FnMut(Route) -> Result<()>,
    ) -> Result<()> {
        let mut trail: Vec<Cell> = self.trail(from, path.leg).take(path.range as usize).collect();
        // A hop lands just beyond its hurdle, which it does not do if its own square comes between.
        let follows_start: Vec<bool> = (0..trail.len())
            .filter(|&index| trail[index] != from)
            .map(|index| index == 0 || trail[index - 1] == from)
            .collect();
        trail.retain(|&cell| cell != from);
        if path.manner == Manner::Lame {
            let is_open = trail.iter().all(|&cell| self.mark(cell) != Mark::Wall);
            let target = self.geometry.step(from, path.step).filter(|&target| is_open && target != from);
            return target
                .into_iter()
                .try_for_each(|target| visit(Route { target, passed: &trail, hurdle: None }));
        }
        for (index, &target) in trail.iter().enumerate() {
            let mut route = |hurdle| visit(Route { target, passed: &trail[..index], hurdle });
            match path.manner {
                Manner::Ride | Manner::Lame => route(None)?,
                Manner::Hop if follows_start[index] => {}
                Manner::Hop => route(Some(index - 1))?,
                Manner::Cannon => (0..index).map(Some).try_for_each(route)?,
            }
        }
        Ok(())
    }
}
