//! Quorums at a node, where each slot stands, is free, or is barred. A quorum that is full bars
//! what would overfill it, and one that fails as things stand names the slots that could mend it.

use super::branch::Node;
use super::tables::Tables;
use crate::model::{Bitset, Cover, Quorum, Ray, Slot};

/// What may still become of a cover.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prospect {
    Lost,
    /// Met only if more is placed.
    Open,
    /// Met unless more is placed.
    Met,
    Sure,
}

fn of_ray(ray: &Ray, stands: &Bitset, free: &Bitset) -> Prospect {
    let is_raised = ray.is_raised(|slot| stands.contains(slot));
    if !is_raised && !ray.is_raised(|slot| free.contains(slot)) {
        return Prospect::Lost;
    }
    // Whether a free slot before the first piece would block, and whether one would attack.
    let (mut attacks, mut may) = (ray.is_lit, [false; 2]);
    for post in &ray.posts {
        if stands.contains(post.slot) {
            attacks = post.attacks;
            break;
        }
        may[usize::from(post.attacks)] |= free.contains(post.slot);
    }
    match (attacks, is_raised, may) {
        (true, true, [false, _]) => Prospect::Sure,
        (true, true, _) => Prospect::Met,
        (false, _, [_, false]) => Prospect::Lost,
        _ => Prospect::Open,
    }
}

fn of_cover(cover: &Cover, stands: &Bitset, free: &Bitset) -> Prospect {
    if cover.guards.iter().any(|&slot| stands.contains(slot)) {
        return Prospect::Sure;
    }
    let by_guards =
        if cover.guards.iter().any(|&slot| free.contains(slot)) { Prospect::Open } else { Prospect::Lost };
    cover.rays.iter().map(|ray| of_ray(ray, stands, free)).fold(by_guards, Prospect::max)
}

/// Bars the slots that would meet a cover for good.
fn keep_unmet(cover: &Cover, stands: &Bitset, free: &mut Bitset) {
    cover.guards.iter().for_each(|&slot| free.remove(slot));
    for ray in &cover.rays {
        let is_raised = ray.is_raised(|slot| stands.contains(slot));
        let mut attacks = ray.is_lit;
        for post in &ray.posts {
            if stands.contains(post.slot) || !post.attacks && free.contains(post.slot) {
                attacks = post.attacks;
                break;
            }
            if is_raised {
                free.remove(post.slot);
            }
        }
        ray.hurdles.iter().filter(|_| attacks && !is_raised).for_each(|&slot| free.remove(slot));
    }
}

#[derive(Default)]
pub(super) struct Quorums {
    prospects: Vec<Prospect>,
    /// The quorums that fail as things stand, and whether by too few.
    failing: Vec<(usize, bool)>,
    menders: Vec<Slot>,
}

impl Quorums {
    /// Bars slots, and says whether every quorum can still hold.
    pub fn trim(&mut self, tables: &Tables, free: &mut Bitset, stands: &Bitset, steps: &mut usize) -> bool {
        self.failing.clear();
        let binding = stands.iter().map(|slot| slot as usize).chain([tables.model.len()]);
        for &index in binding.flat_map(|slot| &tables.quorums[slot]) {
            let Quorum { covers, degrees, .. } = &tables.model.quorums[index];
            self.prospects.clear();
            self.prospects.extend(covers.iter().map(|cover| of_cover(cover, stands, free)));
            *steps += 12 * covers.len();
            let from = |least| self.prospects.iter().filter(|&&prospect| prospect >= least).count() as u32;
            let [possible, met, sure] = [Prospect::Open, Prospect::Met, Prospect::Sure].map(from);
            if sure > degrees.most || possible < degrees.least {
                return false;
            }
            for (cover, prospect) in covers.iter().zip(&self.prospects).filter(|_| sure == degrees.most) {
                if matches!(prospect, Prospect::Open | Prospect::Met) {
                    keep_unmet(cover, stands, free);
                }
            }
            self.failing.extend((!degrees.contains(met)).then_some((index, met < degrees.least)));
        }
        true
    }

    /// After [`Self::trim`]: makes candidates of the slots that could mend a failing quorum, if they are
    /// the fewest. Says whether each has some.
    pub fn branch(&mut self, tables: &Tables, node: &mut Node, stands: &Bitset, steps: &mut usize) -> bool {
        let is_standing = |slot| stands.contains(slot);
        for &(index, is_short) in &self.failing {
            self.menders.clear();
            let covers = &tables.model.quorums[index].covers;
            for cover in covers.iter().filter(|cover| cover.is_met(is_standing) != is_short) {
                self.menders.extend(cover.guards.iter().filter(|_| is_short));
                for ray in cover.rays.iter().filter(|ray| is_short || ray.attacks(is_standing)) {
                    if ray.is_raised(is_standing) {
                        let near = ray.posts.iter().take_while(|post| !stands.contains(post.slot));
                        self.menders
                            .extend(near.filter(|post| post.attacks == is_short).map(|post| post.slot));
                    } else {
                        self.menders.extend(&ray.hurdles);
                    }
                }
            }
            *steps += 10 * covers.len() + 2 * self.menders.len();
            self.menders.retain(|&slot| node.free.contains(slot));
            self.menders.sort_unstable();
            self.menders.dedup();
            if self.menders.is_empty() {
                return false;
            }
            node.offer(&self.menders);
        }
        true
    }
}
