//! Leapers on large boards against published values, and what happens when they do not fit.

use bezzel::{Budget, Engine, Error, Options, Problem, Rule};

fn count(problem: &Problem, budget: Budget, engine: Option<Engine>) -> Result<String, Error> {
    let mut options = Options::default();
    (options.budget, options.engine) = (budget, engine);
    Ok(bezzel::count(problem, &options)?.count.to_string())
}

#[test]
fn the_ranked_engine_gives_terms_of_the_oeis() {
    let terms = [
        ("A006506", "15x15", "wazirs", Rule::Peace, "52521741712869136440040654451875316861275"),
        ("A027683", "torus:14x14", "wazirs", Rule::Peace, "48609694845429192825410114233405807"),
        ("A063443", "16x16", "kings", Rule::Peace, "44222017282082621251230960522832336"),
        ("A067958", "torus:16x16", "kings", Rule::Peace, "572863067272579464080483552434421"),
        ("A133515", "12x12", "wazirs", Rule::Cover, "260351257812272076026660518356378279922077"),
        ("A133791", "12x12", "kings", Rule::Cover, "10714096395475651010921722651799661109404545"),
        ("A141243", "11x11", "knights", Rule::Peace, "96325314726538906164"),
        ("A182408", "torus:9x9", "knights", Rule::Peace, "242407820869"),
    ];
    for (entry, board, army, rule, term) in terms {
        let problem = Problem::parse(board, army).unwrap().with_rules(&[rule]);
        assert_eq!(count(&problem, Budget::default(), Some(Engine::Ranked)).as_deref(), Ok(term), "{entry}");
    }
}

#[test]
fn little_memory_gives_the_same_count() {
    let problem = Problem::parse("23x24", "wazirs").unwrap();
    let within = |bytes| count(&problem, Budget::default().with_memory(bytes), None).unwrap();
    assert_eq!(within(3 << 20), within(1 << 30));
}

#[test]
fn a_board_that_cannot_fit_is_refused_with_what_it_needs() {
    for (board, army) in [("36x36", "wazirs"), ("100x100", "kings"), ("80x80", "1600 kings")] {
        let budget = Budget::default().with_memory(50 << 20);
        let refusal = count(&Problem::parse(board, army).unwrap(), budget.clone(), None);
        assert_eq!(refusal, Err(Error::OutOfMemory(50 << 20)));
        assert!(budget.memory_needed().is_some(), "{board} {army}");
    }
}
