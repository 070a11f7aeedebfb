//! A problem in one line of words, to show how it was read.

use std::fmt;

use crate::problem::{
    Board, BoardModifiers, Equivalence, Extreme, Family, Group, Kind, Mark, Number, Orthodox, Piece, Problem,
    Quantity, Quota, Rule, Rules, Shape,
};

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let army = self.army.iter().enumerate().map(|(index, kind)| {
            let written = self.unknown.as_ref().map(|unknown| &unknown.numbers[index]);
            if let Some(number) = written.filter(|number| number.uses_k()) {
                return number_words(&kind.piece, number);
            }
            quota_words(kind)
        });
        write_line(f, &board_words(&self.board), army, self.given.len())?;
        write_rules(f, &self.rules, self.targets.as_ref().map(Vec::len))?;
        write_regions(f, self.regions.as_ref().map(|regions| (regions.names.len(), regions.pieces)))?;
        write_equivalence(f, &self.equivalence)
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fixed =
            self.board_quantities().all(|quantity| !quantity.uses_n()).then(|| self.board(0).ok()).flatten();
        let board =
            fixed.map_or_else(|| shape_words(&self.shape, &self.modifiers), |board| board_words(&board));
        let army = self.army.iter().map(|spec| number_words(&spec.piece, &spec.number));
        write_line(f, &board, army, self.drawn.len() + self.given.len())?;
        write_rules(f, &self.rules, self.targets.as_ref().map(Vec::len))?;
        write_regions(f, self.regions.as_ref().map(|regions| (regions.names.len(), regions.pieces)))?;
        write_equivalence(f, &self.equivalence)?;
        self.m().map_or(Ok(()), |m| write!(f, "; m = {m}"))
    }
}

fn write_line(
    f: &mut fmt::Formatter<'_>,
    board: &str,
    army: impl Iterator<Item = String>,
    given: usize,
) -> fmt::Result {
    let army = army.collect::<Vec<_>>().join(", ");
    write!(f, "{board}; {}", if army.is_empty() { "no pieces" } else { &army })?;
    if given > 0 {
        write!(f, ", {given} of them given")?;
    }
    Ok(())
}

fn write_rules(f: &mut fmt::Formatter<'_>, rules: &Rules, targets: Option<usize>) -> fmt::Result {
    let square = match targets {
        None => "square",
        Some(targets) => {
            write!(f, "; {targets} target{}", if targets == 1 { "" } else { "s" })?;
            "target"
        }
    };
    if rules.opposite_bishops {
        f.write_str("; bishops on opposite colours")?;
    }
    rules.list.iter().try_for_each(|rule| match rule {
        Rule::Peace => f.write_str("; no attacks"),
        Rule::Cover => write!(f, "; every {square} occupied or attacked"),
        Rule::Guard => write!(f, "; every {square} attacked"),
        Rule::Maximal => f.write_str("; no attacks, and no room for another piece"),
        Rule::Any => f.write_str("; any attacks"),
        Rule::KindPeace => f.write_str("; no attacks within a kind"),
        Rule::ColourPeace => f.write_str("; no attacks on the other colour"),
        Rule::Connected => f.write_str("; all joined by attacks"),
        Rule::Attacks(number) => write!(f, "; each piece attacks exactly {number}"),
    })
}

fn write_equivalence(f: &mut fmt::Formatter<'_>, equivalence: &Equivalence) -> fmt::Result {
    if equivalence.chequered {
        f.write_str("; on both colourings")?;
    }
    let has = |group| equivalence.groups.contains(&group);
    let moves = [
        (has(Group::All) || has(Group::Rotations), "rotation"),
        (has(Group::All), "reflection"),
        (has(Group::Shifts), "shift"),
        (has(Group::Colours), "a swap of colours"),
    ];
    let moves: Vec<_> =
        moves.into_iter().filter(|&(has, _)| has && equivalence.distinct).map(|(_, name)| name).collect();
    match &moves[..] {
        [] => Ok(()),
        [only] => write!(f, "; up to {only}"),
        [others @ .., last] => write!(f, "; up to {} and {last}", others.join(", ")),
    }
}

fn write_regions(f: &mut fmt::Formatter<'_>, regions: Option<(usize, u32)>) -> fmt::Result {
    match regions {
        None => Ok(()),
        Some((1, pieces)) => write!(f, "; {pieces} in the region"),
        Some((regions, pieces)) => write!(f, "; {pieces} in each of {regions} regions"),
    }
}

/// Describes a board whose size depends on n.
fn shape_words(shape: &Shape, BoardModifiers { glue, closing, invert, walls }: &BoardModifiers) -> String {
    let side = |Quantity { text, .. }: &Quantity| {
        let is_plain = text.starts_with('(') || text.chars().all(char::is_alphanumeric);
        if is_plain { text.clone() } else { format!("({text})") }
    };
    let mut words = match shape {
        Shape::Drawn(board) => board_words(board),
        Shape::Box(sides) => sides.iter().map(side).collect::<Vec<_>>().join("×"),
        Shape::Ferrers(heights) => {
            let heights: Vec<_> = heights.iter().map(|height| height.text.as_str()).collect();
            format!("columns of heights {}", heights.join(", "))
        }
        Shape::Tiled(tiling, length) => {
            format!("{} of side {}", tiling.name().unwrap_or_default(), side(length))
        }
    };
    words.extend(glue.name().map(|name| format!(" {name}")));
    words.extend(closing.iter().map(|condition| format!(", closed where {}", condition.text)));
    words.extend(invert.then_some(", open and closed swapped"));
    words.extend(walls.then_some(", closed cells are walls"));
    words
}

fn board_words(board: &Board) -> String {
    let mut words = board.geometry.to_string();
    let mut mention = |mark: Mark, noun: &str, rest: &str| match board.tally(|other| other == mark) {
        0 => {}
        1 => words += &format!(", 1 {noun}{rest}"),
        cells => words += &format!(", {cells} {noun}s{rest}"),
    };
    mention(Mark::Closed, "closed cell", " that lines pass over");
    mention(Mark::Wall, "wall", "");
    for piece in Orthodox::ALL {
        mention(Mark::Only(piece), "cell", &format!(" for {} alone", piece.piece().plural()));
    }
    words
}

pub(super) fn quota_words(kind: &Kind) -> String {
    let Quota { least, most } = kind.quota;
    let end = |end: u64, open| (end != open || least == most).then(|| end.to_string());
    kind_words(&kind.piece, end(least, Quota::ANY.least), end(most, Quota::ANY.most))
}

fn number_words(piece: &Piece, number: &Number) -> String {
    let end = |end: &Option<Quantity>| end.as_ref().map(|end| end.text.clone());
    match number.extreme() {
        Some(Extreme::Max) => format!("the most {}", piece.plural()),
        Some(Extreme::Min) => format!("the fewest {}", piece.plural()),
        None => kind_words(piece, end(&number.least), end(&number.most)),
    }
}

/// Such as `2 to 4 rooks`. A missing end sets no bound.
pub(super) fn kind_words(piece: &Piece, least: Option<String>, most: Option<String>) -> String {
    let is_one = most.as_ref().or(least.as_ref()).is_some_and(|last| last == "1");
    let number = match (least, most) {
        (None, None) => "any number of".to_owned(),
        (Some(least), None) => format!("at least {least}"),
        (None, Some(most)) => format!("at most {most}"),
        (Some(least), Some(most)) if least == most => least,
        (Some(least), Some(most)) => format!("{least} to {most}"),
    };
    format!("{number} {}", if is_one { piece.name().to_owned() } else { piece.plural() })
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        if let Self::Attacks(number) = self { write!(f, "={number}") } else { Ok(()) }
    }
}
