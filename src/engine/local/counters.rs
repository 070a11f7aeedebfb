//! A model's constraints in one form: each is a counter, whose count must lie in a range.
//!
//! A counter counts its slots that are occupied, its rays that attack, and its child counters that are not zero. So a
//! line is a counter of at most 1, a cover is one of at least 1, and a cardinality constraint has its covers as children.

use std::ops::Range;

use crate::algebra::Degrees;
use crate::model::{Cover, Lists, Model, Ray, Slot};

const AT_MOST_ONE: Degrees = Degrees { least: 0, most: 1 };
const AT_LEAST_ONE: Degrees = Degrees { least: 1, most: u32::MAX };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// A constraint. If it has a slot, it applies only while that is occupied.
    Required(Degrees, Option<Slot>),
    /// A term of the counter with this number.
    Child(u32),
    /// One of the covers of the score.
    Scored,
    /// The model's further constraint with this number. Its count is its shortfall, which must be 0.
    Further(u32),
}

pub(super) struct Counter {
    pub role: Role,
    /// Where its slots lie in [`Counters::slots`], its rays in [`Counters::rays`], and its children among the counters.
    pub slots: Range<u32>,
    pub rays: Range<u32>,
    pub children: Range<u32>,
}

/// Where a slot is on a ray.
#[derive(Clone, Copy)]
pub(super) struct RayPlace {
    pub ray: u32,
    /// How many of the ray's slots are nearer. It is 0 on a hopper's ray, where any change may matter.
    pub distance: u32,
    /// Whether the slot attacks along the ray, unless that is a hopper's.
    pub attacks: Option<bool>,
    /// Whether the ray's counter also counts the slot itself.
    pub is_counted: bool,
}

pub(super) struct Counters {
    pub list: Vec<Counter>,
    slots: Vec<Slot>,
    /// Each ray, with its counter.
    pub rays: Vec<(Ray, u32)>,
    pub places: Vec<RayPlace>,
    /// For each slot, the counters that count it, those that apply while it is occupied, the rays that it is on, and
    /// the counters of the further constraints that depend on it.
    pub counting: Lists,
    pub conditional: Lists,
    /// An entry for a ray is an index into [`Self::places`].
    pub on_rays: Lists,
    pub further: Lists,
}

pub(super) fn indices(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

#[derive(Default)]
struct Builder {
    list: Vec<Counter>,
    slots: Vec<Slot>,
    rays: Vec<(Ray, u32)>,
}

impl Builder {
    fn add(&mut self, role: Role, slots: &[Slot], rays: &[Ray]) {
        let (number, first_slot, first_ray) =
            (self.list.len() as u32, self.slots.len() as u32, self.rays.len() as u32);
        self.slots.extend(slots);
        self.rays.extend(rays.iter().map(|ray| (ray.clone(), number)));
        let (slots, rays) = (first_slot..self.slots.len() as u32, first_ray..self.rays.len() as u32);
        self.list.push(Counter { role, slots, rays, children: number + 1..number + 1 });
    }

    /// Adds a counter of some slots and some covers. A cover of one slot needs no child.
    fn add_parent(&mut self, role: Role, slots: &[Slot], covers: &[Cover]) {
        let is_single = |cover: &&Cover| cover.guards.len() == 1 && cover.rays.is_empty();
        let singles = covers.iter().filter(is_single).map(|cover| cover.guards[0]);
        let parent = self.list.len();
        self.add(role, &Vec::from_iter(slots.iter().copied().chain(singles)), &[]);
        for cover in covers.iter().filter(|cover| !is_single(cover)) {
            self.add(Role::Child(parent as u32), &cover.guards, &cover.rays);
        }
        self.list[parent].children.end = self.list.len() as u32;
    }
}

impl Counters {
    pub fn of(model: &Model) -> Self {
        let mut builder = Builder::default();
        for line in &model.lines {
            let bystanders = (!line.bystanders.is_empty())
                .then(|| Cover { guards: line.bystanders.clone(), rays: Vec::new() });
            builder.add_parent(Role::Required(AT_MOST_ONE, None), &line.riders, bystanders.as_slice());
        }
        model.pairs.iter().for_each(|pair| builder.add(Role::Required(AT_MOST_ONE, None), pair, &[]));
        for cover in &model.cover_constraints {
            builder.add(Role::Required(AT_LEAST_ONE, None), &cover.guards, &cover.rays);
        }
        for cardinality in &model.cardinalities {
            builder.add_parent(
                Role::Required(cardinality.degrees, cardinality.when),
                &[],
                &cardinality.covers,
            );
        }
        for cover in model.score.iter().flat_map(|score| &score.covers) {
            builder.add(Role::Scored, &cover.guards, &cover.rays);
        }
        let mut scopes = Vec::new();
        for (number, further) in (0..).zip(&model.further) {
            let mut scope = Vec::new();
            further.constraint().scope(&mut |slot| scope.push(slot));
            scope.sort_unstable();
            scope.dedup();
            builder.add(Role::Further(number), &scope, &[]);
            scopes.extend(scope.into_iter().map(|slot| (slot, builder.list.len() as u32 - 1)));
        }
        let Builder { list, slots, rays } = builder;
        let numbered = || (0..).zip(&list);
        let counted = || numbered().filter(|(_, counter)| !matches!(counter.role, Role::Further(_)));
        let when = |(number, counter): (u32, &Counter)| match counter.role {
            Role::Required(_, when) => Some((when?, number)),
            _ => None,
        };
        let mut places = Vec::new();
        for (number, (ray, counter)) in (0..).zip(&rays) {
            let counted = &slots[indices(&list[*counter as usize].slots)];
            for (index, slot) in ray.scope().enumerate() {
                let attacks = ray.hurdles.is_empty().then(|| ray.slots[index].attacks);
                let distance = if attacks.is_some() { index as u32 } else { 0 };
                places.push((
                    slot,
                    RayPlace {
                        ray: number,
                        distance,
                        attacks,
                        is_counted: counted.binary_search(&slot).is_ok(),
                    },
                ));
            }
        }
        // The places of one slot are read together.
        places.sort_by_key(|(slot, _)| *slot);
        Self {
            counting: Lists::gather(model.len(), || {
                counted().flat_map(|(number, counter)| {
                    slots[indices(&counter.slots)].iter().map(move |&slot| (slot, number))
                })
            }),
            conditional: Lists::gather(model.len(), || numbered().filter_map(when)),
            on_rays: Lists::gather(model.len(), || places.iter().map(|(slot, _)| *slot).zip(0..)),
            places: places.into_iter().map(|(_, place)| place).collect(),
            further: Lists::gather(model.len(), || scopes.iter().copied()),
            list,
            slots,
            rays,
        }
    }

    /// The slots that a counter counts. For a further constraint, they are its scope.
    #[inline]
    pub fn slots(&self, counter: u32) -> &[Slot] {
        &self.slots[indices(&self.list[counter as usize].slots)]
    }

    /// A counter's slots, and those on its rays.
    pub fn scope(&self, counter: u32) -> impl Iterator<Item = Slot> {
        let rays = self.rays[indices(&self.list[counter as usize].rays)].iter();
        self.slots(counter).iter().copied().chain(rays.flat_map(|(ray, _)| ray.scope()))
    }
}
