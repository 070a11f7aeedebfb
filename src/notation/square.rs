//! The names of files and squares.

/// The letters of a file, counted from 1: after z come aa, ab and so on.
pub(crate) fn file_name(mut file: u64) -> String {
    let mut letters = Vec::new();
    while file > 0 {
        letters.push(char::from(b'a' + ((file - 1) % 26) as u8));
        file = (file - 1) / 26;
    }
    letters.into_iter().rev().collect()
}
