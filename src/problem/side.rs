//! The colours of pieces, and their permutations.

/// The colour of a piece. Black pawns attack downward, and all others upward.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the colour that it names")]
pub enum Side {
    White,
    Black,
    Red,
    Blue,
    Green,
    Yellow,
    Orange,
    Purple,
}

impl Side {
    /// Every colour.
    pub const ALL: [Self; 8] = [
        Self::White,
        Self::Black,
        Self::Red,
        Self::Blue,
        Self::Green,
        Self::Yellow,
        Self::Orange,
        Self::Purple,
    ];

    /// Its name in an army, such as `white`.
    pub fn name(self) -> &'static str {
        ["white", "black", "red", "blue", "green", "yellow", "orange", "purple"][self as usize]
    }
}

/// A permutation of the colours, as the index of the image of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Recolouring([u8; Side::ALL.len()]);

impl Recolouring {
    pub const NONE: Self = Self([0, 1, 2, 3, 4, 5, 6, 7]);

    /// Every permutation of some distinct colours, with the identity first.
    pub fn all_of(sides: &[Side]) -> Vec<Self> {
        let mut all = vec![Self::NONE];
        for (index, &side) in sides.iter().enumerate() {
            let swapped = |(mut earlier, other): (Self, Side)| {
                earlier.0.swap(side as usize, other as usize);
                earlier
            };
            let pairs =
                sides[..index].iter().flat_map(|&other| all.iter().map(move |&earlier| (earlier, other)));
            let more: Vec<_> = pairs.map(swapped).collect();
            all.extend(more);
        }
        all
    }

    pub fn of(self, side: Side) -> Side {
        Side::ALL[usize::from(self.0[side as usize])]
    }

    /// The composition that applies `first` and then this permutation.
    pub fn after(self, first: Self) -> Self {
        Self(first.0.map(|image| self.0[usize::from(image)]))
    }

    /// `swap-colours` for white and black, and otherwise its cycles, as in `colours(white,red)`.
    pub fn name(self) -> Option<String> {
        let mut cycles = String::new();
        for first in Side::ALL {
            let next = |&side: &Side| Some(self.of(side)).filter(|&next| next != first);
            let cycle: Vec<Side> = std::iter::successors(Some(first), next).collect();
            if cycle.len() > 1 && cycle.iter().all(|&side| side as u8 >= first as u8) {
                cycles += &format!("({})", cycle.into_iter().map(Side::name).collect::<Vec<_>>().join(","));
            }
        }
        match cycles.as_str() {
            "" => None,
            "(white,black)" => Some("swap-colours".into()),
            _ => Some(format!("colours{cycles}")),
        }
    }
}
