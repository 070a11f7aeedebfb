//! The tables of a long unit in a checkpoint: a head of four numbers, the limbs of the latest table, and those of the
//! lower one. The head has the unit, the passes that are done, the limbs of the latest table, and whether it carries.

use super::{Count, Tables};
use crate::engine::ranked::arithmetic::{Arithmetic, REGISTER_BYTES};
use crate::engine::ranked::table::{Runner, Table};
use crate::error::Result;
use crate::run::Share;

impl Count<'_> {
    /// The words in a limb of each of the two tables, after so many passes.
    fn lengths<A: Arithmetic>(&self, passes: usize, runner: &Runner<A>) -> [usize; 2] {
        let lower = self.schedule.join.as_ref().map_or(0, |join| join.lower);
        let states = |passes| self.schedule.layouts[self.schedule.layout_after(passes)].states;
        [passes, lower].map(|passes| runner.bytes(states(passes)).div_ceil(size_of::<u64>()))
    }

    pub(super) fn keep<A: Arithmetic>(
        &self,
        unit: usize,
        tables: &Tables,
        runner: &Runner<A>,
        share: &mut Share,
    ) -> Result<()> {
        let Tables { passes, latest, lower } = tables;
        let head = [unit, *passes, latest.limbs.len(), latest.carries.into()].map(|number| number as u64);
        let mut saved = vec![&head[..]];
        for (table, length) in [latest, lower].into_iter().zip(self.lengths(*passes, runner)) {
            saved.extend(table.limbs.iter().map(|limb| &limb.words[..length]));
        }
        share.keep(&saved)
    }

    /// The tables that a checkpoint has of this unit.
    pub(super) fn resume<A: Arithmetic>(
        &self,
        unit: usize,
        runner: &mut Runner<A>,
        share: &mut Share,
    ) -> Result<Option<Tables>> {
        if !self.is_long {
            return Ok(None);
        }
        let radix = runner.arithmetic.radix();
        let marks = || {
            let cuts = self.outline.passes.iter().map(|pass| pass.steps.end as u64);
            let layouts = self.schedule.layouts.iter().flat_map(|layout| layout.marks());
            [radix.into(), REGISTER_BYTES as u64].into_iter().chain(cuts).chain(layouts)
        };
        // `None` refuses the file, and `Some(None)` begins the unit anew.
        let restore = |saved: &[Vec<u64>]| {
            let Some((Ok([own, passes, limbs, carries]), saved)) =
                saved.split_first().map(|(head, saved)| (<[u64; 4]>::try_from(&head[..]), saved))
            else {
                return Ok(None);
            };
            if own != unit as u64 {
                // The tables are those of a later unit, and this one ended too quickly to be recorded.
                return Ok(Some(None));
            }
            let (passes, limbs) = (passes as usize, limbs as usize);
            let has_lower = self.schedule.join.as_ref().is_some_and(|join| join.lower < passes);
            if passes > self.outline.passes.len()
                || !(1..=saved.len()).contains(&limbs)
                || has_lower == (limbs == saved.len())
            {
                return Ok(None);
            }
            let mut tables = [Table { limbs: Vec::new(), carries: carries == 1 }, Table::default()];
            for (index, words) in saved.iter().enumerate() {
                let (table, mut array) = (usize::from(index >= limbs), runner.array(0)?);
                if words.len() != self.lengths(passes, runner)[table] {
                    return Ok(None);
                }
                array.words[..words.len()].copy_from_slice(words);
                tables[table].limbs.push(array);
            }
            let [latest, lower] = tables;
            Ok(Some(Some(Tables { passes, latest, lower })))
        };
        Ok(share.resume(marks, restore)?.flatten())
    }
}
