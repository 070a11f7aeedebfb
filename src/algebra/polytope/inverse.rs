//! Exact inverses of small integer matrices.

/// The absolute determinant, and the inverse times that, by Bareiss's elimination. `None` for a singular
/// matrix. The caller sees to it that the product of two minors fits.
pub(crate) fn invert<'a>(rows: impl ExactSizeIterator<Item = &'a [i128]>) -> Option<(i128, Vec<Vec<i128>>)> {
    let (rank, mut last) = (rows.len(), 1);
    let augmented = |(index, row): (usize, &[i128])| {
        row.iter().copied().chain((0..rank).map(|other| i128::from(other == index))).collect()
    };
    let mut rows: Vec<Vec<i128>> = rows.enumerate().map(augmented).collect();
    for column in 0..rank {
        let found = (column..rank).find(|&row| rows[row][column] != 0)?;
        rows.swap(column, found);
        let pivot = std::mem::take(&mut rows[column]);
        for row in rows.iter_mut().filter(|row| !row.is_empty()) {
            let factor = row[column];
            for (entry, own) in row.iter_mut().zip(&pivot).skip(column) {
                *entry = *entry * pivot[column] - factor * own;
                *entry = if last == 1 { *entry } else { *entry / last };
            }
        }
        (last, rows[column]) = (pivot[column], pivot);
    }
    Some((
        last.abs(),
        rows.iter().map(|row| row[rank..].iter().map(|entry| entry * last.signum()).collect()).collect(),
    ))
}
