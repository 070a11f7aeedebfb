//! A problem in one line of words, to show how it was read.

use std::fmt;

use crate::problem::{
    Board, BoardModifiers, CellQuota, Cells, Equivalence, Extreme, Family, Group, Kind, Mark, Number,
    Orthodox, Piece, Problem, Quantity, Quota, Restrictions, Rule, Rules, Shape, Statement,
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
        self.write_conditions(f)
    }
}

impl Problem {
    /// What a placement must obey beside the board and the army, a clause for each condition.
    pub(crate) fn conditions(&self) -> Vec<String> {
        fmt::from_fn(|f| self.write_conditions(f)).to_string().split("; ").skip(1).map(String::from).collect()
    }

    /// Writes each clause after a semicolon.
    fn write_conditions(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let targets = self.targets.as_ref().map(|targets| counted(targets.len(), "target"));
        write_rules(f, &self.rules, targets, &|_| None)?;
        write_regions(
            f,
            self.regions.as_ref().map(|regions| (regions.names.len(), range_words(regions.pieces))),
        )?;
        let Restrictions { only, quotas, clues } = &self.restrictions;
        only.iter().try_for_each(|only| write!(f, "; only on {}", counted(only.len(), "cell")))?;
        for CellQuota { lines, sets, pieces } in quotas {
            let cells = || counted(sets.iter().map(Vec::len).sum(), "cell");
            write!(
                f,
                "; {} on {}",
                range_words(*pieces),
                lines.map_or_else(cells, |lines| format!("each {}", lines.noun()))
            )?;
        }
        if !clues.is_empty() {
            write!(f, "; {}", counted(clues.len(), "clue"))?;
        }
        self.weights.iter().try_for_each(|_| f.write_str("; weights"))?;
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
        let stated = |choose: &dyn Fn(&Statement) -> Option<String>| {
            self.statements.iter().filter_map(choose).reduce(|all, next| format!("{all} and {next}"))
        };
        let targets = stated(&|statement| match statement {
            Statement::Targets(Cells::Named(squares)) => Some(counted(squares.len(), "target")),
            Statement::Targets(Cells::Where(condition)) => Some(format!("targets where {}", condition.text)),
            _ => None,
        });
        let range_of = |rule| {
            stated(&|statement| match statement {
                Statement::Rule(index, number) if *index == rule => Some(written_range(number)),
                _ => None,
            })
        };
        write_rules(f, &self.rules, targets, &range_of)?;
        let per_region = stated(&|own| {
            if let Statement::PerRegion(number) = own { Some(written_range(number)) } else { None }
        });
        write_regions(
            f,
            self.regions
                .as_ref()
                .map(|grid| (grid.names.len(), per_region.unwrap_or(grid.pieces.to_string()))),
        )?;
        self.statements.iter().filter_map(statement_words).try_for_each(|words| write!(f, "; {words}"))?;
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

fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A statement in words, unless it is told with the rules or the regions.
fn statement_words(statement: &Statement) -> Option<String> {
    let cells = |cells: &Cells| match cells {
        Cells::Named(squares) if squares.len() == 1 => squares[0].text.clone(),
        Cells::Named(squares) => counted(squares.len(), "cell"),
        Cells::Where(condition) => format!("the cells where {}", condition.text),
    };
    Some(match statement {
        Statement::OnLines(lines, number) => format!("{} on each {}", written_range(number), lines.noun()),
        Statement::Quota(own, number) => format!("{} on {}", written_range(number), cells(own)),
        Statement::Clue(own, number) => format!("{} attacking {}", written_range(number), cells(own)),
        Statement::Only(own) => format!("only on {}", cells(own)),
        Statement::Weights(_) => "weights".into(),
        Statement::Rule(..) | Statement::PerRegion(_) | Statement::Targets(_) => return None,
    })
}

/// `range_of` gives the range of the rule with an index, if it depends on the sizes.
fn write_rules(
    f: &mut fmt::Formatter<'_>,
    rules: &Rules,
    targets: Option<String>,
    range_of: &dyn Fn(usize) -> Option<String>,
) -> fmt::Result {
    let square = if targets.is_some() { "target" } else { "square" };
    targets.iter().try_for_each(|targets| write!(f, "; {targets}"))?;
    if rules.ignores_blocking {
        f.write_str("; no blocking")?;
    }
    if rules.opposite_bishops {
        f.write_str("; bishops on opposite colours")?;
    }
    let range = |index, least: u32, most: u32| {
        let most = if most == u32::MAX { Quota::ANY.most } else { most.into() };
        range_of(index).unwrap_or_else(|| range_words(Quota { least: least.into(), most }))
    };
    rules.list.iter().enumerate().try_for_each(|(index, &rule)| match rule {
        Rule::Peace => f.write_str("; no attacks"),
        Rule::Cover => write!(f, "; every {square} occupied or attacked"),
        Rule::Guard => write!(f, "; every {square} attacked"),
        Rule::Maximal => f.write_str("; no attacks, and no room for another piece"),
        Rule::Any => f.write_str("; any attacks"),
        Rule::KindPeace => f.write_str("; no attacks within a kind"),
        Rule::ColourPeace => f.write_str("; no attacks on the other colour"),
        Rule::Connected => f.write_str("; all joined by attacks"),
        Rule::Attacks(number) => write!(f, "; each piece attacks exactly {number}"),
        Rule::AttacksBetween(least, most) => write!(f, "; each piece attacks {}", range(index, least, most)),
        Rule::Pairs(least, most) => write!(f, "; attacking pairs: {}", range(index, least, most)),
        Rule::CoverBetween(least, most) => {
            write!(f, "; every {square} covered by {}", range(index, least, most))
        }
        Rule::GuardBetween(least, most) => {
            write!(f, "; every {square} attacked by {}", range(index, least, most))
        }
        Rule::Irredundant => write!(f, "; each piece has a {square} to itself"),
        Rule::Minimal => f.write_str("; no piece can be taken away"),
        Rule::Saturated => f.write_str("; no piece can be added"),
    })
}

fn write_equivalence(f: &mut fmt::Formatter<'_>, equivalence: &Equivalence) -> fmt::Result {
    if !equivalence.fixed.is_empty() {
        write!(f, "; fixed by {}", equivalence.fixed.join(" and "))?;
    }
    equivalence.kind.iter().try_for_each(|kind| write!(f, "; with the symmetry `{kind}`"))?;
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
    let moves = moves.into_iter().filter(|&(has, _)| has).map(|(_, name)| name);
    let moves: Vec<_> = moves
        .chain(equivalence.generators.iter().map(String::as_str))
        .filter(|_| equivalence.distinct)
        .collect();
    match &moves[..] {
        [] => Ok(()),
        [only] => write!(f, "; up to {only}"),
        [others @ .., last] => write!(f, "; up to {} and {last}", others.join(", ")),
    }
}

fn write_regions(f: &mut fmt::Formatter<'_>, regions: Option<(usize, String)>) -> fmt::Result {
    match regions {
        None => Ok(()),
        Some((1, pieces)) => write!(f, "; {pieces} in the region"),
        Some((regions, pieces)) => write!(f, "; {pieces} in each of {regions} regions"),
    }
}

/// Describes a board whose size depends on n.
fn shape_words(
    shape: &Shape,
    BoardModifiers { glue, closing, closed, invert, walls }: &BoardModifiers,
) -> String {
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
    words.extend((!closed.is_empty()).then(|| format!(", {}", counted(closed.len(), "closed cell"))));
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

/// The ends of a range as text. A missing end sets no bound.
fn ends(Quota { least, most }: Quota) -> [Option<String>; 2] {
    let end = |end: u64, open| (end != open || least == most).then(|| end.to_string());
    [end(least, Quota::ANY.least), end(most, Quota::ANY.most)]
}

fn range_words(range: Quota) -> String {
    between(ends(range))
}

fn written_range(number: &Number) -> String {
    between([&number.least, &number.most].map(|end| end.as_ref().map(|end| end.text.clone())))
}

fn between(ends: [Option<String>; 2]) -> String {
    match ends {
        [None, None] => "any number".to_owned(),
        [Some(least), None] => format!("at least {least}"),
        [None, Some(most)] => format!("at most {most}"),
        [Some(least), Some(most)] if least == most => least,
        [Some(least), Some(most)] => format!("{least} to {most}"),
    }
}

pub(super) fn quota_words(kind: &Kind) -> String {
    let [least, most] = ends(kind.quota);
    kind_words(&kind.piece, least, most)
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
    let number =
        if least.is_none() && most.is_none() { "any number of".into() } else { between([least, most]) };
    format!("{number} {}", if is_one { piece.name().to_owned() } else { piece.plural() })
}
