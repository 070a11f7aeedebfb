//! Accented Latin letters, each as a plain letter and a mark, for the names that a picture shows.

pub(super) struct Accent {
    /// The command that sets it in LaTeX.
    pub command: char,
    /// Its strokes over a small letter, from the middle of that letter's baseline.
    pub strokes: &'static str,
    pub is_below: bool,
    /// Each accented letter, followed by its plain one.
    letters: &'static str,
}

const fn above(command: char, strokes: &'static str, letters: &'static str) -> Accent {
    Accent { command, strokes, is_below: false, letters }
}

const ACCENTS: [Accent; 10] = [
    above('`', "M-1.4 14.2L1 11.8", "àaèeìiòoùuÀAÈEÌIÒOÙU"),
    above('\'', "M1.4 14.2L-1 11.8", "áaćcéeíińnóośsúuýyźzÁAĆCÉEÍIŃNÓOŚSÚUÝYŹZ"),
    above('^', "M-2.2 11.8L0 14.2L2.2 11.8", "âaêeîiôoûuÂAÊEÎIÔOÛU"),
    above('~', "M-2.8 12.2C-1 15.6 1 10.4 2.8 13.8", "ãañnõoÃAÑNÕO"),
    above('"', "D-1.9 12.8D1.9 12.8", "äaëeïiöoüuÿyÄAËEÏIÖOÜU"),
    above('r', "O0 13.2 1.5 1.5", "åaůuÅA"),
    above('v', "M-2.2 14.2L0 11.8L2.2 14.2", "čcěeňnřršsžzČCĚEŇNŘRŠSŽZ"),
    above('H', "M0 14.2L-1.8 11.8M3 14.2L1.2 11.8", "őoűuŐOŰU"),
    above('.', "D0 12.8", "żzŻZİI"),
    Accent {
        command: 'c',
        strokes: "M.2 0L-.2 -1.4C2.4 -1.6 2 -4.2 -1.2 -3.6",
        is_below: true,
        letters: "çcşsÇCŞS",
    },
];

/// The plain letter and the accent, if the symbol is an accented letter.
pub(super) fn parted(symbol: char) -> Option<(char, &'static Accent)> {
    ACCENTS.iter().filter(|_| !symbol.is_ascii()).find_map(|accent| {
        let (_, after) = accent.letters.split_once(symbol)?;
        Some((after.chars().next()?, accent))
    })
}
