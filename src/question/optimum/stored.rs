//! Keeps proved optima in a checkpoint, so that a resumed range of boards does not search for them again.

use serde::{Deserialize, Serialize};

use super::{Optimisation, Optimum, checked, find_optimum};
use crate::error::Result;
use crate::problem::{Cell, Man};
use crate::question::{Options, Placement, Verification};

/// A proved optimum, as a checkpoint stores it.
#[derive(Serialize, Deserialize)]
struct Proved {
    value: Option<u64>,
    /// The example's pieces, each as its cell times the number of kinds, plus its kind.
    men: Vec<usize>,
    verification: Verification,
}

/// Returns the optimum that the checkpoint has, or else finds it. Only a proved optimum is stored.
pub(super) fn find_or_recall(optimisation: Optimisation, options: &Options) -> Result<Optimum> {
    let Some(checkpoint) = options.budget.checkpoint() else { return find_optimum(optimisation, options) };
    let question = ("optimum", &optimisation, options.engine, options.verify, checkpoint.shares_proofs());
    let (kinds, mut fresh) = (optimisation.relaxed.army.len(), None);
    let stored = options.budget.answer_once(&question, || {
        let Optimum { value, example, stopped, verification, .. } =
            fresh.insert(find_optimum(optimisation.clone(), options)?);
        stopped.clone().map_or(Ok(()), Err)?;
        let men = example.iter().flat_map(|example| &example.men).map(|man| man.cell.0 * kinds + man.kind);
        Ok(Proved { value: *value, men: men.collect(), verification: verification.clone() })
    });
    if let Some(optimum) = fresh {
        return Ok(optimum);
    }
    let Proved { value, men, verification } = stored?;
    let men = men.into_iter().map(|man| Man { cell: Cell(man / kinds), kind: man % kinds }).collect();
    // The placement passed the check when it was found. It is checked again only where that is needed to tell
    // which of several problems it belongs to.
    let example = value.map(|value| match &optimisation.with_value(value)?[..] {
        [only] => Ok(Placement::new(only.clone(), men)),
        _ => checked(&optimisation, value, men),
    });
    let example = example.transpose()?;
    Ok(Optimum::without_search(optimisation, value, example, verification))
}
