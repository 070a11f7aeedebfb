//! `bezzel types`, where the command itself makes a choice.

use super::run;

/// With the queen's slopes, which are as good as any for three riders, this type has 4.
#[test]
fn generic_slopes_are_generic_for_the_further_rider_too() {
    assert!(run("types generic:4 --realise 1,1,3 --problem-spaces").stdout.contains("problem spaces: 8"));
}
