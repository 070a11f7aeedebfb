//! Checks placements in every format: text reads back as the same placement, and pictures show what is there.

use super::Picture;
use super::board::{Diagram, Square};
use super::canvas::{Anchor, Canvas, TextStyle};
use super::tokens::Token;
use crate::error::Error;
use crate::problem::{Mark, Problem};
use crate::question::{Chequering, Placement};
use crate::read::Setup;

/// The placement of the given pieces alone.
fn given_placement(setup: Setup, army: &str) -> Placement {
    setup.army(army).unwrap().problem().unwrap().start()
}

fn placement(board: &str, army: &str, pieces: &str) -> Placement {
    given_placement(Setup::parse(board).unwrap().given(pieces), army)
}

fn assert_same(read: &Placement, written: &Placement) {
    assert_eq!((&read.problem.board.geometry, &read.men), (&written.problem.board.geometry, &written.men));
}

#[test]
fn every_text_reads_back() {
    const ARMY: &str = "kings queens rooks bishops knights pawns";
    for (board, pieces, fen) in [
        ("3x3", "Ka1,Qa3,Rb2,Bc1,Nc2,Pc3", "Q1P/1RN/K1B"),
        ("2x30", "Qa1,Nab2", "27N2/Q29"),
        ("2x1", "Na1,Na2", "N/N"),
        ("2x10", "", "fen:10/10"),
        ("1x3", "Qb1", "fen:1Q1"),
        ("1x8", "", "fen:8"),
    ] {
        let written = placement(board, ARMY, pieces);
        assert_eq!((written.squares().as_str(), written.fen().unwrap().as_str()), (pieces, fen));
        assert_same(&placement(fen, ARMY, ""), &written);
        assert_same(&given_placement(Setup::from_drawing(&written.diagram()).unwrap(), ARMY), &written);
    }
}

#[test]
fn fairy_pieces_read_back_as_squares_and_are_never_misread() {
    let pieces = "rook+leaper:1,3:a2,step:-1,0:b1,nightrider:b2";
    let written = placement("2x2", "nightriders rook+(1,3)-leaper step:-1,0", pieces);
    assert_eq!(written.squares(), pieces);
    assert_eq!(written.legend().unwrap(), "I = nightrider, O = rook+leaper:1,3, S = step:-1,0");
    assert!(Setup::from_drawing(&written.diagram()).is_err());
    assert!(written.fen().is_err());
}

#[test]
fn marks_stay_in_a_diagram_and_keep_it_out_of_fen() {
    let written = placement("#.@/rR.", "rooks kings", "");
    assert_eq!(written.diagram(), "#.@\nrR.");
    assert!(written.fen().unwrap_err().to_string().contains("closed cells"));
    assert!(placement("0x0", "rooks", "").fen().is_err());
}

#[test]
fn a_permutation_has_one_kind_and_one_piece_to_a_line() {
    let rooks = placement("3x4", "rooks", "Ra2,Rb3,Rd1");
    assert_eq!([rooks.permutation(), rooks.ranks()].map(Result::unwrap), ["2 1 4", "2 3 0 1"]);
    assert!(placement("3x3", "kings", "Kb1,Kb3").ranks().unwrap_err().to_string().contains("b1 and b3"));
    assert!(placement("3x3", "kings rooks", "Ka1").permutation().is_err());
}

#[test]
fn the_largest_army_has_distinct_letters() {
    let army: Vec<_> = (1..=32).map(|y| format!("leaper:40,{y}")).collect();
    let tokens = Token::of(&Problem::parse("1x1", &army.join(" ")).unwrap());
    for (index, token) in tokens.iter().enumerate() {
        assert!(!tokens[..index].contains(token) && token.letter != '?', "{token:?}");
    }
}

#[test]
fn any_text_stays_text() {
    let mut canvas = Canvas::new(400.0, 30.0);
    canvas.text("\"/><script>&\0 \\input{x}%$\n♞", [0.0, 20.0], TextStyle::new(12.0, Anchor::Start));
    let picture = Picture(canvas);
    let (svg, latex) = (picture.svg(), picture.latex().unwrap());
    assert!(svg.contains("&#34;/&#62;&#60;script&#62;&#38;\u{fffd} ") && !svg.contains("<script"));
    assert!(
        latex.contains("\\%{\\ttfamily\\symbol{36}}??") && !latex.contains("\\input") && latex.is_ascii()
    );
    #[cfg(feature = "png")]
    assert!(picture.png().unwrap().starts_with(b"\x89PNG"));
}

#[cfg(feature = "png")]
#[test]
fn a1_has_the_colour_of_the_chequering() {
    use super::board::Diagram;
    use crate::problem::Cell;

    for (chequering, is_dark) in [(None, true), (Some(Chequering::LightA1), false)] {
        let diagram = Diagram::of(&Placement { chequering, ..placement("2x3", "rooks", "") }, 20.0);
        let png = Picture(diagram.draw()).png().unwrap();
        let pixels = tiny_skia::Pixmap::decode_png(&png).unwrap();
        for cell in 0..6 {
            let [x, y] = diagram.corner(Cell(cell)).map(|at| 2 * at as u32 + 20);
            assert_eq!(pixels.pixel(x, y).unwrap().red() < 220, is_dark == (cell % 2 == 1), "{cell}");
        }
    }
}

#[test]
fn a_terminal_gets_glyphs_on_chequered_cells() {
    let given = placement("1x2", "queens", "Qa1");
    assert_eq!(
        given.coloured_diagram(),
        "1 \x1b[38;5;26;48;5;180m[♛]\x1b[0m\x1b[38;5;26;48;5;230m   \x1b[0m\n   a  b"
    );
    let other = Placement { chequering: Some(Chequering::LightA1), ..given };
    assert!(other.coloured_diagram().contains("230m[♛]"));
}

#[test]
fn a_sheet_stops_taking_at_its_limits() {
    for board in ["1x1", "100x100", "501x500", "0x1000000000"] {
        let endless = std::iter::repeat(placement(board, "rooks", ""));
        assert!(matches!(Picture::sheet(endless), Err(Error::Limit(_))), "{board}");
    }
    let full = Picture::sheet(vec![placement("8x8", "rooks", "Ra1"); 1000]).unwrap();
    assert_eq!(full.svg().matches("\"#R\"").count(), 1000);
    assert!(matches!(full.latex(), Err(Error::Limit(_))));
}

#[test]
fn boards_without_cells_can_be_drawn() {
    for board in ["0x0", "0x3", "3x0"] {
        let empty = placement(board, "rooks", "");
        assert_eq!(empty.diagram() + &empty.coloured_diagram(), "");
        assert!(!Picture::sheet([empty.clone(), empty]).unwrap().svg().contains("NaN"), "{board}");
    }
}

#[test]
fn the_names_of_a_table_stay_text_in_every_format() {
    let setup = Setup::from_drawing(",<b>&cook,\\input{x}\nZoë,1,0\n李明,1,1").unwrap().given("Ra2,Rb1");
    let written = given_placement(setup, "rooks");
    assert_eq!(written.names().unwrap(), "Zoë: <b>&cook, 李明: \\input{x}");
    assert_eq!(written.diagram(), "      <b>&cook  \\input{x}\nZoë      R          #\n李明     .          R");
    assert!(written.coloured_diagram().contains("李明"));
    let picture = Picture::sheet([written]).unwrap();
    let (svg, tex) = (picture.svg(), super::tikz::write(&picture.0).unwrap());
    assert!(svg.contains("aria-label=\"&#60;b&#62;&#38;cook\"") && svg.contains("rotate(-90"));
    assert!(tex.contains("Zo\\\"{e}") && tex.contains("rotate=90") && !tex.contains("\\input"));
}

#[test]
fn many_regions_have_distinct_colours_and_a_wall_keeps_its_own_under_its_clue() {
    let names = ('A'..='Z').chain('a'..='j').collect::<Vec<_>>();
    let regions = names.chunks(6).map(String::from_iter).collect::<Vec<_>>().join("/");
    let fills = |setup: Setup| {
        let diagram = Diagram::of(&given_placement(setup, "kings"), 30.0);
        (diagram.squares.iter().map(|square| square.fill).collect::<Vec<_>>(), Picture(diagram.draw()).svg())
    };
    let (many, _) = fills(Setup::parse("6x6").unwrap().regions(&regions, 1).unwrap());
    assert!(many.iter().enumerate().all(|(index, fill)| !many[..index].contains(fill)));
    let (walled, svg) =
        fills(Setup::parse("@./..").unwrap().regions("AA/BB", 1).unwrap().clue("a2: 1..2").unwrap());
    assert_eq!(walled[0], Square::marked(Mark::Wall).fill);
    assert!(svg.contains("aria-label=\"1..2\""));
}
