//! The moves of a piece, spelt out and drawn.

use crate::problem::{Manner, NamedPiece, Part, Path, Piece, Vector};

/// The greatest distance that a diagram shows from its centre.
const REACH: i64 = 12;

impl NamedPiece {
    /// The piece's moves, spelt as in an army.
    ///
    /// ```
    /// assert_eq!(bezzel::NamedPiece::find("empress").unwrap().definition(), "rider:0,1+leaper:1,2");
    /// ```
    pub fn definition(&self) -> String {
        match self.parts {
            [Part::Path(Path { manner: Manner::Cannon, .. }, _)] => return "betza:pR".into(),
            [Part::Path(Path { manner: Manner::Lame, .. }, _)] => return "betza:nN".into(),
            _ => {}
        }
        let parts =
            self.parts.iter().flat_map(|part| part.in_plane()).map(|(move_type, step)| move_type.spell(step));
        parts.reduce(|parts, part| format!("{parts}+{part}")).unwrap_or_else(|| self.name().to_owned())
    }
}

impl Piece {
    /// Draws the squares that it attacks from `O`: `x` by a leap, `*` by a ride, `h` where it lands if the first
    /// piece stands just before, `c` across exactly one piece, and `n` by a leap that can be blocked. Moves too long
    /// for the picture, and moves that leave the plane, are listed below it.
    ///
    /// ```
    /// let diagram = "wazir+line:1,1".parse::<bezzel::Piece>()?.diagram();
    /// assert_eq!(diagram.lines().nth(2), Some(". . . x * . ."));
    /// # Ok::<(), bezzel::Error>(())
    /// ```
    pub fn diagram(&self) -> String {
        let length = |(x, y): (i64, i64)| x.abs().max(y.abs());
        let paths = &self.moves().paths;
        // Two steps of a ride show that it goes on.
        let lengths = self
            .leaps()
            .map(length)
            .chain(self.rides().chain(self.hops()).flat_map(|step| [1, 2].map(|i| i * length(step))))
            .chain(paths.iter().map(|path| {
                let steps = if path.range == Path::<Vector>::ENDLESS { 2 } else { path.range.into() };
                length((path.step.x, path.step.y)) * if path.manner == Manner::Lame { 1 } else { steps }
            }));
        let reach = lengths.filter(|&length| length <= REACH).fold(3, i64::max);
        let symbol = |at: (i64, i64)| match at {
            (0, 0) => "O",
            _ if self.leaps().any(|leap| leap == at) => "x",
            _ if self.rides().any(|(x, y)| (1..=reach).any(|i| (i * x, i * y) == at)) => "*",
            _ if self.hops().any(|(x, y)| (2..=reach).any(|i| (i * x, i * y) == at)) => "h",
            _ => paths.iter().find_map(|path| mark_of(path, at, reach)).unwrap_or("."),
        };
        let row = |y| (-reach..=reach).map(|x| symbol((x, y))).collect::<Vec<_>>().join(" ");
        let mut lines: Vec<_> = (-reach..=reach).rev().map(row).collect();
        for (verb, steps) in [
            ("leaps", self.leaps().collect::<Vec<_>>()),
            ("rides", self.rides().collect()),
            ("hops", self.hops().collect()),
        ] {
            let far = steps.into_iter().filter(|&step| length(step) > reach);
            let far: Vec<_> = far.map(|(x, y)| format!("({x},{y})")).collect();
            if !far.is_empty() {
                lines.push(format!("{verb} beyond the picture: {}", far.join(" ")));
            }
        }
        let leaves_plane = |part: &Part| matches!(part, Part::Spatial { lengths, .. } if lengths[2] > 0);
        let spatial = self.components().iter().filter(|component| component.parts.iter().any(leaves_plane));
        lines.extend(spatial.map(|component| format!("out of the plane: {}", component.name)));
        lines.join("\n")
    }
}

/// The mark of a square that a path may attack.
fn mark_of(path: &Path<Vector>, at: (i64, i64), reach: i64) -> Option<&'static str> {
    let last = reach.min(path.range.into());
    let (mark, mut steps) = match path.manner {
        Manner::Ride => ("*", 1..=last),
        Manner::Hop => ("h", 2..=last),
        Manner::Cannon => ("c", 2..=last),
        Manner::Lame => ("n", 1..=1),
    };
    steps.any(|i| (i * path.step.x, i * path.step.y) == at).then_some(mark)
}
