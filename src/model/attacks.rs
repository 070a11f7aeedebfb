//! Attacks one by one, each with the slots that could block it. This serves every move. `visibility` has shorter
//! forms for whole lines.

use std::collections::BTreeMap;

use super::extremal::Reserve;
use super::slots::Slots;
use super::{Condition, Cover, Ray, RaySlot, Slot};
use crate::error::Result;
use crate::problem::{Cell, LinearMap, Manner, Path, Reach, Route};

/// One way in which a piece attacks a cell.
pub(super) struct Attack {
    pub target: Cell,
    /// None of these may be occupied.
    pub blockers: Vec<Slot>,
    /// One of these must be occupied, if there are any.
    pub hurdles: Vec<Slot>,
}

impl Attack {
    /// The ray that is met when nothing blocks the attack and one of the `ends` is occupied.
    pub fn ray(&self, ends: impl IntoIterator<Item = Slot>) -> Ray {
        let blocking = self.blockers.iter().map(|&slot| RaySlot { slot, attacks: false });
        let slots = blocking.chain(ends.into_iter().map(|slot| RaySlot { slot, attacks: true })).collect();
        Ray { slots, has_fixed_attacker: false, hurdles: self.hurdles.clone() }
    }

    pub fn size(&self) -> usize {
        1 + self.blockers.len() + self.hurdles.len()
    }
}

/// For each cell, some of the attacks on it: the attacker's cell, and the ray that is met while it attacks.
#[derive(Default)]
pub(super) struct Arrivals(Vec<Vec<(Cell, Ray)>>);

impl Arrivals {
    pub fn at(&self, cell: Cell) -> impl Iterator<Item = &(Cell, Ray)> {
        self.0.get(cell.0).into_iter().flatten()
    }
}

impl Slots<'_> {
    /// Visits the attacks of a slot by a path. Only the slots that are `present` can block it or be hopped over.
    pub(super) fn for_each_attack(
        &self,
        slot: Slot,
        path: &Path,
        is_present: &dyn Fn(Slot) -> bool,
        visit: &mut dyn FnMut(Attack) -> Result<()>,
    ) -> Result<()> {
        let on = |cell| self.on(cell).filter(|&slot| is_present(slot));
        let can_be_blocked = path.manner != Manner::Ride || !self.problem.rules.ignores_blocking;
        self.problem.board.for_each_route(self.men[slot as usize].cell, path, &mut |route: Route| {
            let hurdles: Vec<Slot> = route.hurdle().into_iter().flat_map(on).collect();
            if route.hurdle().is_some() && hurdles.is_empty() {
                return Ok(());
            }
            let blockers = route.clear().take_while(|_| can_be_blocked).flat_map(on).collect();
            visit(Attack { target: route.target, blockers, hurdles })
        })
    }

    fn arrivals(
        &self,
        paths: impl Fn(&Reach) -> Vec<Path>,
        can_block: bool,
        reserve: Reserve,
    ) -> Result<Arrivals> {
        let paths: Vec<_> = self.problem.army.iter().map(|kind| paths(&kind.reach)).collect();
        if paths.iter().all(Vec::is_empty) {
            return Ok(Arrivals::default());
        }
        let mut arrivals = vec![Vec::new(); self.problem.board.geometry.size()];
        for (slot, man) in (0..).zip(&self.men) {
            for path in &paths[man.kind] {
                self.for_each_attack(
                    slot,
                    path,
                    &|_| can_block || path.manner != Manner::Ride,
                    &mut |attack| {
                        arrivals[attack.target.0].push((man.cell, attack.ray([slot])));
                        reserve(attack.size())
                    },
                )?;
            }
        }
        Ok(Arrivals(arrivals))
    }

    /// The attacks by paths, for the question whether a cell is attacked at all. With one kind, whatever blocks a
    /// ride goes on with it, unless a twist has turned the ride into one that the kind lacks.
    pub(super) fn arrivals_by_paths(&self, reserve: Reserve) -> Result<Arrivals> {
        let geometry = &self.problem.board.geometry;
        let is_relayed = matches!(&self.problem.army[..], [kind]
            if !geometry.is_twisted() || kind.reach.becomes(&LinearMap::upside_down(geometry.axes()), &kind.reach));
        self.arrivals(|reach| reach.paths.to_vec(), !is_relayed, reserve)
    }

    /// The attacks by every move but the rides along whole lines, for [`Self::attacker_covers`].
    pub(super) fn arrivals_but_rides(&self, reserve: Reserve) -> Result<Arrivals> {
        let others =
            |reach: &Reach| Reach { rides: Reach::of_all([]).rides, ..reach.clone() }.as_paths().collect();
        self.arrivals(others, true, reserve)
    }

    /// Covers that count the attackers of a cell, and its occupant if `occupied` is set. In general there is one for
    /// each cell that an attack may come from. A line has at most one attacker, so its cells share one cover, unless
    /// one of them also attacks in another way.
    pub(super) fn attacker_covers(
        &self,
        target: Cell,
        occupied: bool,
        moves: &Reach,
        others: &Arrivals,
    ) -> Vec<Cover> {
        let problem = self.problem;
        let mut by_cell = BTreeMap::<Cell, Cover>::new();
        by_cell.entry(target).or_default().guards.extend(self.on(target).filter(|_| occupied));
        others.at(target).for_each(|(cell, ray)| by_cell.entry(*cell).or_default().rays.push(ray.clone()));
        let lines: Vec<Vec<Cell>> =
            moves.rides.iter().map(|&step| problem.board.ray(target, -step).collect()).collect();
        let mut visits = BTreeMap::<Cell, usize>::new();
        lines.iter().flatten().chain(by_cell.keys()).for_each(|&cell| *visits.entry(cell).or_default() += 1);
        let mut covers = Vec::new();
        for (step, cells) in moves.rides.iter().zip(&lines) {
            let rides = |kind: usize| problem.army[kind].reach.rides.contains(step);
            if !problem.rules.ignores_blocking && cells.iter().all(|cell| visits[cell] == 1) {
                let slots = self.slots(cells, |kind| Some(rides(kind)));
                covers.push(Cover { guards: Vec::new(), rays: vec![Ray { slots, ..Ray::default() }] });
                continue;
            }
            for (passed, &cell) in cells.iter().enumerate() {
                let passed = if problem.rules.ignores_blocking { 0 } else { passed };
                let mut slots = self.slots(&cells[..passed], |_| Some(false));
                slots.extend(self.slots(&[cell], |kind| rides(kind).then_some(true)));
                by_cell.entry(cell).or_default().rays.push(Ray { slots, ..Ray::default() });
            }
        }
        covers
            .into_iter()
            .chain(by_cell.into_values())
            .filter_map(|Cover { guards, rays }| Cover::new(guards, rays))
            .collect()
    }

    /// For each two cells between which there can be an attack, the condition that there is one.
    pub(super) fn attacking_pairs(&self, reserve: Reserve) -> Result<Vec<Condition>> {
        let army = &self.problem.army;
        let is_victim = |slot: &Slot| !army[self.men[*slot as usize].kind].piece.is_blocker();
        let mut ways = BTreeMap::<[Cell; 2], Vec<Condition>>::new();
        for (slot, man) in (0..).zip(&self.men) {
            for path in army[man.kind].reach.as_paths() {
                self.for_each_attack(slot, &path, &|_| true, &mut |attack| {
                    reserve(attack.size())?;
                    let Attack { target, blockers, hurdles } = attack;
                    let victims = Condition::any_of(self.on(target).filter(is_victim).collect());
                    let mut terms =
                        vec![Condition::Occupied(slot), victims, Condition::any_of(blockers).negated()];
                    terms.extend((!hurdles.is_empty()).then(|| Condition::any_of(hurdles)));
                    ways.entry([man.cell.min(target), man.cell.max(target)])
                        .or_default()
                        .push(Condition::all(terms));
                    Ok(())
                })?;
            }
        }
        Ok(ways
            .into_values()
            .map(Condition::any)
            .filter(|pair| *pair != Condition::Constant(false))
            .collect())
    }
}
