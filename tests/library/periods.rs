//! Quasi-polynomials on polygons and tori, by residues and by coefficients, with the configurations behind a period.

use bezzel::{BigInt, BigRational, Error, Family, Formula, Goal, Options, Sequence, Status};

fn formula(board: &str, army: &str) -> Formula {
    let (family, options) = (Family::parse(board, army).unwrap(), Options::default());
    let Sequence::Formula(formula) = bezzel::formula(&family, &options).unwrap() else { panic!("{family}") };
    assert!(matches!(formula.status, Status::Proved(_)), "{family}");
    formula.with_denominators(&family, &options.budget).unwrap()
}

#[test]
fn proofs_give_published_terms() {
    // OEIS A172518, and the Stirling number S(21, 18).
    for (board, army, n, term) in
        [("torus:nxn", "3 queens", 25, 24365000), ("staircase:n", "3 rooks", 20, 1023435)]
    {
        assert_eq!(formula(board, army).at(n, &Options::default().budget).unwrap(), term.into());
    }
}

#[test]
fn residues_and_coefficients_give_the_terms() {
    for (board, army) in
        [("nxn", "4 queens"), ("nxn", "3 kings"), ("staircase:n", "3 queens"), ("torus:nxn", "4 queens")]
    {
        let formula = formula(board, army).with_residues().unwrap().with_coefficients().unwrap();
        let (residues, coefficients) =
            (formula.residues.as_ref().unwrap(), formula.coefficients.as_ref().unwrap());
        for (n, term) in formula.terms().enumerate().skip(formula.valid_from as usize).take(50) {
            let add = |sum: BigRational, entry: &BigRational| sum * BigInt::from(n) + entry;
            let by_powers = coefficients.iter().map(|own| &own.cycles[0][n % own.cycles[0].len()]);
            assert_eq!(
                residues[n % residues.len()].iter().rev().fold(BigRational::default(), add),
                term.clone().into()
            );
            assert_eq!(by_powers.rev().fold(BigRational::default(), add), term.into());
        }
        for cycle in coefficients.iter().map(|own| &own.cycles[0]) {
            let repeats_after =
                |shift: usize| (0..cycle.len()).all(|n| cycle[n] == cycle[(n + shift) % cycle.len()]);
            assert!(!(1..cycle.len()).any(repeats_after), "{board} {army}");
        }
    }
}

/// Kotěšovec's formula for four queens, OEIS A061994, has the period 2 from n³ down, and 6 from n down.
#[test]
fn each_coefficient_has_its_own_period() {
    let coefficients = formula("nxn", "4 queens").with_coefficients().unwrap().coefficients.unwrap();
    assert!(
        coefficients.iter().map(|own| own.period.clone()).eq([6u8, 6, 2, 2, 1, 1, 1, 1, 1].map(Into::into))
    );
}

#[test]
fn each_prime_of_a_period_has_a_configuration_of_pieces_that_attack() {
    for (board, army, factors) in [
        ("nxn", "2 queens", &[][..]),
        ("nxn", "4 queens", &[2, 3]),
        ("nxn", "3 nightriders", &[3, 4, 5]),
        ("staircase:n", "3 queens", &[2, 3]),
        ("torus:nxn", "4 queens", &[3, 4]),
    ] {
        let denominators = formula(board, army).denominators.unwrap();
        assert!(denominators.iter().map(|own| &own.factor).eq(factors), "{board} {army}");
        for own in denominators {
            let places = own.pieces.iter().flat_map(|(_, place)| place);
            let common = places.fold(1, |common, place| num_integer::lcm(common, *place.denom()));
            assert!(common as u64 == own.denominator && own.denominator.is_multiple_of(own.factor));
            let verdict = own.placement.unwrap().check(&Options::default().budget).unwrap();
            let attacks_another = |&(_, square): &(_, _)| verdict.attacks().any(|[from, _]| from == square);
            assert!(verdict.placement().pieces().iter().all(attacks_another), "{board} {army}");
        }
    }
}

#[test]
fn a_count_that_grows_exponentially_has_no_residues() {
    assert!(matches!(formula("3xn", "kings").with_residues(), Err(Error::Input(_))));
}

/// The independence numbers are in Watkins, "Across the Board", 2004.
#[test]
fn an_optimum_on_squares_gets_a_fitted_formula() {
    let options = Options::default();
    for (army, goal, at_1001) in
        [("kings", Goal::Max, 501 * 501), ("bishops", Goal::Max, 2000), ("rooks", Goal::Min, 1001)]
    {
        let formula = bezzel::optimum_formula(&Family::parse("nxn", army).unwrap(), goal, &options).unwrap();
        assert!(
            matches!(formula.status, Status::Fitted { .. }) && formula.at(1001, &options.budget).is_err()
        );
        assert_eq!(formula.extrapolating().at(1001, &options.budget).unwrap(), at_1001.into());
    }
}
