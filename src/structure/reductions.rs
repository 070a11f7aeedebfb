//! Identities that turn a count into easier counts.

use super::route::{cost, count};
use super::{Offer, Task};
use crate::algebra::Polynomial;
use crate::error::Result;
use crate::model::Counted;
use crate::problem::{Man, Mark, Problem, Quota, Rule};

pub(super) fn offer<'a>(task: &Task<'a>) -> Result<Option<Offer<'a>>> {
    Ok(match without_colours(task)? {
        None => total_less_few(task)?,
        offer => offer,
    })
}

/// "At least k" is all the placements less those with fewer, and neither count needs the high powers.
fn total_less_few<'a>(task: &Task<'a>) -> Result<Option<Offer<'a>>> {
    let (task, army) = (*task, &task.problem.army);
    let is_open_above = |quota: Quota| quota.least > 0 && quota.most == Quota::ANY.most;
    let kind = army
        .iter()
        .position(|kind| is_open_above(kind.quota))
        .filter(|_| task.counted == Counted::WhereNeeded);
    let Some(kind) = kind else { return Ok(None) };
    let [all, few] = [Quota::ANY, Quota { least: 0, most: army[kind].quota.least - 1 }].map(|quota| {
        let mut problem = task.problem.clone();
        problem.army[kind].quota = quota;
        problem
    });
    let steps = cost(&Task { problem: &all, ..task })? + cost(&Task { problem: &few, ..task })?;
    let reason = format!("all the placements, less those with fewer than {}", army[kind].quota.least);
    Ok(Some(Offer::new("a difference", reason, steps, move || {
        let difference =
            count(&Task { problem: &all, ..task })?.total() - count(&Task { problem: &few, ..task })?.total();
        Ok(Some(Polynomial::monomial(vec![0; army.len()], difference)))
    })))
}

/// Two kinds that the rules cannot tell apart are counted as one, whose pieces are then coloured in every way.
fn without_colours<'a>(task: &Task<'a>) -> Result<Option<Offer<'a>>> {
    let (task, problem @ Problem { army, rules, given, board, .. }) = (*task, task.problem);
    let mut pairs = (0..army.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
    let is_blind = task.generators.is_empty()
        && !(rules.has(Rule::ColourPeace) || rules.has(Rule::KindPeace))
        && board.tally(|mark| matches!(mark, Mark::Only(_))) == 0;
    let are_alike = |&(a, b): &(usize, usize)| {
        is_blind && army[a].reach == army[b].reach && army[a].piece.is_blocker() == army[b].piece.is_blocker()
    };
    let Some((first, second)) = pairs.find(are_alike) else { return Ok(None) };
    let (mut merged, [a, b]) = (problem.clone(), [first, second].map(|kind| army[kind].quota));
    merged.army.remove(second);
    merged.army[first].quota =
        Quota { least: a.least.saturating_add(b.least), most: a.most.saturating_add(b.most) };
    let renumbered = |kind: usize| if kind == second { first } else { kind - usize::from(kind > second) };
    merged.given = given.iter().map(|man| Man { kind: renumbered(man.kind), ..*man }).collect();
    let task = Task { counted: Counted::EveryKind, ..task };
    let steps = cost(&Task { problem: &merged, ..task })?;
    let reason =
        format!("the {} and the {} move alike", army[first].piece.plural(), army[second].piece.plural());
    Ok(Some(Offer::new("one kind in two colours", reason, steps, move || {
        let (placed, mut sum) = (problem.numbers_of(given), Polynomial::ZERO);
        for (powers, ways) in count(&Task { problem: &merged, ..task })?.terms() {
            task.budget.check()?;
            let free = powers[first] - placed[first] - placed[second];
            let mut colourings = ways.clone();
            for chosen in 0..=free {
                let mut powers = powers.to_vec();
                powers[first] = placed[first] + chosen;
                powers.insert(second, placed[second] + free - chosen);
                if a.contains(powers[first].into()) && b.contains(powers[second].into()) {
                    sum.add_term(powers, colourings.clone());
                }
                colourings = colourings * (free - chosen) / (chosen + 1);
            }
        }
        Ok(Some(sum))
    })))
}
