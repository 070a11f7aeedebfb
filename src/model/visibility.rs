//! Lines of sight: the covers that say who attacks whom, where other pieces may block a ride or serve as the
//! hurdle of a hop.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::attacks::Arrivals;
use super::extremal::Reserve;
use super::slots::Slots;
use super::{Cover, Ray, RaySlot, Slot};
use crate::error::Result;
use crate::problem::{Cell, Offset, Problem, Reach, Rule};

/// How a kind of piece matters to an attacker that looks along a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// An attack on this kind counts.
    Victim,
    /// This kind blocks the line, but an attack on it does not count.
    Obstacle,
    /// This kind is of the attacker's colour. It is an obstacle, except on a line that it rides itself. There
    /// it can be ignored, since it would attack whatever it hides.
    Ally,
    /// This kind is ignored, as if it were not on the board.
    Absent,
}

impl Slots<'_> {
    /// The slots on some cells, as part of a ray. `attacks` says whether a kind attacks or only blocks, or
    /// gives `None` to leave the kind out. On each cell, the attacking slots come first.
    pub(super) fn slots(&self, cells: &[Cell], attacks: impl Fn(usize) -> Option<bool>) -> Vec<RaySlot> {
        let mut slots = Vec::new();
        for &cell in cells {
            let mut first_blocking = slots.len();
            for slot in self.on(cell) {
                let Some(attacks) = attacks(self.men[slot as usize].kind) else { continue };
                slots.insert(if attacks { first_blocking } else { slots.len() }, RaySlot { slot, attacks });
                first_blocking += usize::from(attacks);
            }
        }
        slots
    }

    /// Covers that count the victims of a slot: as many of them are met as it attacks pieces. In general
    /// there is one for each cell that it reaches. A ride attacks at most one piece, so its cells share one
    /// cover, unless another move reaches one of them too.
    pub(super) fn attack_covers(
        &self,
        slot: Slot,
        roles: &[Role],
        Reach { leaps, rides, hops, paths }: &Reach,
        reserve: Reserve,
    ) -> Result<Vec<Cover>> {
        let (Problem { board, army, rules, .. }, from) = (self.problem, self.men[slot as usize].cell);
        let of = |cell, test: fn(Role) -> bool| {
            self.on(cell).filter(move |&slot| test(roles[self.men[slot as usize].kind]))
        };
        let victims = |cell| of(cell, |role| role == Role::Victim);
        let line = |step: &Offset| board.ray(from, *step).collect::<Vec<_>>();
        // The ray that attacks a victim on `cell`, unless a piece on the `passed` cells blocks it.
        let past = |passed: &[Cell], cell, is_present: &dyn Fn(usize) -> bool| {
            let mut slots = self.slots(passed, |kind| is_present(kind).then_some(false));
            slots.extend(victims(cell).map(|slot| RaySlot { slot, attacks: true }));
            Ray { slots, ..Ray::default() }
        };
        let mut by_cell = BTreeMap::<Cell, Cover>::new();
        for cell in
            leaps.iter().filter_map(|&leap| board.geometry.step(from, leap)).filter(|&cell| cell != from)
        {
            by_cell.entry(cell).or_default().guards.extend(victims(cell));
        }
        for cells in hops.iter().map(line) {
            for (passed, pair) in cells.windows(2).enumerate() {
                let hurdles: Vec<Slot> = of(pair[0], |role| role != Role::Absent).collect();
                let ray = past(&cells[..passed], pair[1], &|kind| roles[kind] != Role::Absent);
                by_cell.entry(pair[1]).or_default().rays.extend(ray.over(hurdles));
            }
        }
        for path in paths {
            let is_present = |slot: Slot| roles[self.men[slot as usize].kind] != Role::Absent;
            self.for_each_attack(slot, path, &is_present, &mut |attack| {
                by_cell.entry(attack.target).or_default().rays.push(attack.ray(victims(attack.target)));
                reserve(attack.size())
            })?;
        }
        let mut lines: Vec<_> = rides.iter().map(line).collect();
        for cell in lines.extract_if(.., |_| rules.ignores_blocking).flatten() {
            by_cell.entry(cell).or_default().guards.extend(victims(cell));
        }
        let mut visits = FxHashMap::<Cell, usize>::default();
        lines.iter().flatten().chain(by_cell.keys()).for_each(|&cell| *visits.entry(cell).or_default() += 1);
        let mut attack_covers = Vec::new();
        for (step, cells) in rides.iter().zip(&lines) {
            let is_present = |kind: usize| match roles[kind] {
                Role::Ally => !army[kind].reach.rides.contains(step),
                role => role != Role::Absent,
            };
            if cells.iter().all(|cell| visits[cell] == 1) {
                let slots = self.slots(cells, |kind| is_present(kind).then_some(roles[kind] == Role::Victim));
                attack_covers.push(Cover { guards: Vec::new(), rays: vec![Ray { slots, ..Ray::default() }] });
            } else {
                for (passed, &cell) in cells.iter().enumerate() {
                    by_cell.entry(cell).or_default().rays.push(past(&cells[..passed], cell, &is_present));
                }
            }
        }
        let plain = |Cover { guards, rays }| Cover::new(guards, rays);
        Ok(attack_covers.into_iter().chain(by_cell.into_values()).filter_map(plain).collect())
    }

    /// The cover that is met when a cell is attacked. If `occupied` is set, a piece on the cell meets it too.
    pub(super) fn attackers(
        &self,
        target: Cell,
        occupied: bool,
        moves: &Reach,
        by_paths: &Arrivals,
    ) -> Cover {
        let Problem { board, army, rules, .. } = self.problem;
        let mut guards: Vec<Slot> = self.on(target).filter(|_| occupied).collect();
        for leap in &moves.leaps {
            let from = board.geometry.step(target, -*leap).filter(|&from| from != target);
            let leaps = |&slot: &Slot| army[self.men[slot as usize].kind].reach.leaps.contains(leap);
            guards.extend(from.into_iter().flat_map(|from| self.on(from)).filter(leaps));
        }
        let behind = |step: &Offset| board.ray(target, -*step).collect::<Vec<_>>();
        let ride = |step| {
            // Under peace, only a blocker can be in a rider's way, so the other kinds are left out. `irredundant`
            // also asks about positions without one of their blockers, which need not be peaceful.
            let is_peaceful = rules.want_peace() && !rules.has(Rule::Irredundant);
            let attacks = |kind: usize| {
                let rides = army[kind].reach.rides.contains(step);
                let blocks = !rules.ignores_blocking && (!is_peaceful || army[kind].piece.is_blocker());
                (rides || blocks).then_some(rides)
            };
            Ray { slots: self.slots(&behind(step), attacks), ..Ray::default() }
        };
        let hop = |step| {
            let cells = behind(step);
            let (&hurdle, cells) = cells.split_first()?;
            self.hoppers(cells, step).over(self.on(hurdle).collect())
        };
        let rays = moves.rides.iter().map(ride).chain(moves.hops.iter().filter_map(hop));
        let rays = rays.chain(by_paths.at(target).map(|(_, ray)| ray.clone())).collect();
        Cover::new(guards, rays).unwrap_or_default()
    }

    /// The ray that attacks if the nearest piece on these cells hops along this step.
    fn hoppers(&self, cells: &[Cell], step: &Offset) -> Ray {
        let slots = self.slots(cells, |kind| Some(self.problem.army[kind].reach.hops.contains(step)));
        Ray { slots, ..Ray::default() }
    }

    /// The cover that is met when a slot cannot be added to a peaceful position: its cell is taken, it would
    /// attack or be attacked, or a hopper would attack over it. No kind may move by paths.
    pub(super) fn maximality_cover(&self, slot: Slot, roles: &[Role], moves: &Reach) -> Result<Cover> {
        let (Problem { board, army, .. }, man) = (self.problem, self.men[slot as usize]);
        let is_victim = |slot: &Slot| roles[self.men[*slot as usize].kind] == Role::Victim;
        let Cover { mut guards, mut rays } = if is_victim(&slot) {
            self.attackers(man.cell, true, moves, &Arrivals::default())
        } else {
            Cover { guards: self.on(man.cell).collect(), rays: Vec::new() }
        };
        for attack in self.attack_covers(slot, roles, &army[man.kind].reach, &mut |_| Ok(()))? {
            guards.extend(attack.guards);
            rays.extend(attack.rays);
        }
        for step in &moves.hops {
            if let Some(landing) = board.ray(man.cell, *step).next() {
                let behind: Vec<_> =
                    board.ray(man.cell, -*step).take_while(|&cell| cell != landing).collect();
                rays.extend(self.hoppers(&behind, step).over(self.on(landing).filter(is_victim).collect()));
            }
        }
        Ok(Cover::new(guards, rays).unwrap_or_default())
    }
}
