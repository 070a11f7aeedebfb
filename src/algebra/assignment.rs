//! The assignment problem, by the Hungarian method with shortest augmenting paths. It takes at most n³ steps.

/// A missing edge gains this. It is worse than any assignment that needs none, and sums of it do not overflow.
const MISSING: i64 = -(1 << 33);

/// The best choice of entries of a matrix of gains, no two in a line.
pub(crate) struct Assignment {
    /// The row and the column of each entry.
    pub entries: Vec<[usize; 2]>,
    /// Prices for the rows and for the columns, from an optimal solution of the dual program. None is negative.
    pub prices: [Vec<i64>; 2],
}

/// Chooses from `least` to `most` entries with the greatest sum. The sizes of the gains must add up to less than
/// 2^31, and the sides be at most 1,000. Returns `None` if the sides are too short for `least`. If there is no such
/// choice for want of entries, some of those that are returned are missing.
pub(crate) fn assignment(gains: &[Vec<Option<i64>>], least: usize, most: usize) -> Option<Assignment> {
    let (rows, columns) = (gains.len(), gains.first().map_or(0, Vec::len));
    let order = rows + columns.checked_sub(least).filter(|_| least <= rows.min(most))?;
    // A border takes up the unused lines. Each further entry that is chosen frees a row and a column of the
    // border, which must then take each other.
    let gain = |row: usize, column: usize| match (row < rows, column < columns) {
        (true, true) => gains[row][column].unwrap_or(MISSING),
        (false, false) if row - rows >= most - least => MISSING,
        _ => 0,
    };
    let ([of_rows, of_columns], mates) = hungarian(order, &gain);
    let entries =
        (0..columns).filter_map(|column| Some([mates[column].filter(|&row| row < rows)?, column])).collect();
    // Adding a constant to one side and taking it from the other leaves a dual solution optimal. Where the other
    // side has no border, every line of this side is used, and any constant that is large enough will do.
    let prices = |own: &[i64], others: &[i64], real: usize| {
        let large = || own.iter().map(|potential| -potential).chain(others.iter().copied()).max();
        let shift = others[real..].iter().copied().min().or_else(large).unwrap_or(0);
        own.iter().map(|potential| potential + shift).collect()
    };
    let prices =
        [prices(&of_rows[..rows], &of_columns, columns), prices(&of_columns[..columns], &of_rows, rows)];
    Some(Assignment { entries, prices })
}

/// Potentials of the rows and the columns of a square matrix. Those of an entry add up to at least its gain, with
/// equality on a best perfect matching. With them comes the row of each column in that matching.
fn hungarian(order: usize, gain: &dyn Fn(usize, usize) -> i64) -> ([Vec<i64>; 2], Vec<Option<usize>>) {
    let (mut of_rows, mut of_columns) = (vec![0; order], vec![0; order + 1]);
    // The row that each column is matched to. A last column holds the row that is being added.
    let mut mates = vec![None; order + 1];
    for new_row in 0..order {
        mates[order] = Some(new_row);
        let (mut slacks, mut parents) = (vec![i64::MAX; order], vec![order; order]);
        let (mut is_reached, mut column) = (vec![false; order + 1], order);
        while let Some(row) = mates[column] {
            is_reached[column] = true;
            let mut nearest = (i64::MAX, order);
            for next in (0..order).filter(|&next| !is_reached[next]) {
                let slack = of_rows[row] + of_columns[next] - gain(row, next);
                if slack < slacks[next] {
                    (slacks[next], parents[next]) = (slack, column);
                }
                nearest = nearest.min((slacks[next], next));
            }
            for other in 0..=order {
                match mates[other].filter(|_| is_reached[other]) {
                    Some(row) => {
                        of_rows[row] -= nearest.0;
                        of_columns[other] += nearest.0;
                    }
                    None => slacks[other] -= nearest.0,
                }
            }
            column = nearest.1;
        }
        while column != order {
            mates[column] = mates[parents[column]];
            column = parents[column];
        }
    }
    of_columns.pop();
    ([of_rows, of_columns], mates)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    /// The greatest sum of from `least` to `most` entries, by trying every choice.
    fn best(gains: &[Vec<Option<i64>>], used: u32, least: usize, most: usize) -> Option<i64> {
        let Some((row, rest)) = gains.split_first() else { return (least == 0).then_some(0) };
        let choices = (0..row.len()).filter(|column| most > 0 && used >> column & 1 == 0).map(|column| {
            Some(row[column]? + best(rest, used | 1 << column, least.saturating_sub(1), most - 1)?)
        });
        choices.chain([best(rest, used, least, most)]).max()?
    }

    proptest! {
        #![proptest_config(crate::problem::random::config(300))]

        #[test]
        fn the_choice_is_best_and_its_prices_leave_no_gap(
            gains in (1..=4usize).prop_flat_map(|columns| vec(vec(prop::option::weighted(0.9, -9..=9i64), columns), 1..=4)),
            least in 0..=4usize,
            more in 0..=4usize,
        ) {
            let Some(expected) = best(&gains, 0, least, least + more) else { return Ok(()) };
            let Assignment { entries, prices: [of_rows, prices] } = assignment(&gains, least, least + more).unwrap();
            prop_assert!((least..=least + more).contains(&entries.len()));
            prop_assert_eq!(entries.iter().map(|&[row, column]| gains[row][column]).sum::<Option<i64>>(), Some(expected));
            prop_assert!(of_rows.iter().chain(&prices).all(|&price| price >= 0));
            // The rows pay for the columns that they take, and may then share them.
            let net = |row: &Vec<Option<i64>>| row.iter().zip(&prices).filter_map(|(gain, price)| Some((*gain)? - price)).max();
            let mut nets: Vec<i64> = gains.iter().filter_map(net).collect();
            nets.sort_unstable_by(|a, b| b.cmp(a));
            let bound = (least..=nets.len().min(least + more)).map(|rows| nets[..rows].iter().sum::<i64>()).max();
            prop_assert_eq!(bound.unwrap() + prices.iter().sum::<i64>(), expected);
        }
    }
}
