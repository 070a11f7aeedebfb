//! Constraints that ask for a piece: a square must be attacked, or a slot barred.

use super::{Model, Slot};
use crate::algebra::Degrees;

/// A slot on a ray, and whether it attacks back along the ray or only blocks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Post {
    pub slot: Slot,
    pub attacks: bool,
}

/// The slots that a square sees in one direction, nearest first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Ray {
    /// The first only blocks.
    pub posts: Vec<Post>,
    /// Whether a piece that has been placed for good attacks from beyond them.
    pub is_lit: bool,
}

impl Ray {
    /// Whether the first piece on it attacks.
    pub fn attacks(&self, stands: impl Fn(Slot) -> bool) -> bool {
        self.posts.iter().find(|post| stands(post.slot)).map_or(self.is_lit, |post| post.attacks)
    }
}

/// Met when one of its guards stands, or one of its rays attacks.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cover {
    /// Nothing can block these. Ascending.
    pub guards: Vec<Slot>,
    pub rays: Vec<Ray>,
}

/// How many of some covers must be met.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Score {
    pub covers: Vec<Cover>,
    pub degrees: Degrees,
}

/// What has become of a slot, on the way to a smaller model.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Stands,
    Empty,
    Becomes(Slot),
}

impl Cover {
    /// The cover in its plain form, where the attackers at the head of a ray are guards, and the
    /// posts at its end that change nothing are gone. Nothing, if it is always met.
    pub(super) fn new(mut guards: Vec<Slot>, mut rays: Vec<Ray>) -> Option<Self> {
        for Ray { posts, is_lit } in &mut rays {
            while posts.pop_if(|post| post.attacks == *is_lit).is_some() {}
            let open = posts.iter().take_while(|post| post.attacks).count();
            guards.extend(posts.drain(..open).map(|post| post.slot));
        }
        if rays.iter().any(|ray| ray.is_lit && ray.posts.is_empty()) {
            return None;
        }
        rays.retain(|ray| !ray.posts.is_empty());
        guards.sort_unstable();
        guards.dedup();
        Some(Self { guards, rays })
    }

    pub fn is_met(&self, stands: impl Fn(Slot) -> bool) -> bool {
        self.guards.iter().any(|&slot| stands(slot)) || self.rays.iter().any(|ray| ray.attacks(&stands))
    }

    /// Whether it is met while no slot stands.
    pub fn is_lit(&self) -> bool {
        self.rays.iter().any(|ray| ray.is_lit)
    }

    /// The slots that meet it if nothing blocks them. Some may come twice.
    pub fn attackers(&self) -> impl Iterator<Item = Slot> {
        self.guards.iter().copied().chain(self.posts().filter(|post| post.attacks).map(|post| post.slot))
    }

    /// Every slot that bears on it. Some may come twice.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.guards.iter().copied().chain(self.posts().map(|post| post.slot))
    }

    fn posts(&self) -> impl Iterator<Item = &Post> {
        self.rays.iter().flat_map(|ray| &ray.posts)
    }

    /// What is left of it; nothing, if it is met for good.
    pub(super) fn mapped(&self, fate: impl Fn(Slot) -> Fate) -> Option<Self> {
        let becomes = |slot| if let Fate::Becomes(new) = fate(slot) { Some(new) } else { None };
        let stands = |slot| fate(slot) == Fate::Stands;
        let ray = |ray: &Ray| {
            let open = ray.posts.iter().take_while(|post| !stands(post.slot));
            Ray {
                posts: open.filter_map(|post| Some(Post { slot: becomes(post.slot)?, ..*post })).collect(),
                is_lit: ray.attacks(stands),
            }
        };
        self.guards.iter().all(|&slot| !stands(slot)).then_some(())?;
        Self::new(
            self.guards.iter().copied().filter_map(becomes).collect(),
            self.rays.iter().map(ray).collect(),
        )
    }
}

impl Score {
    pub(super) fn mapped(&self, fate: impl Fn(Slot) -> Fate) -> Self {
        let covers: Vec<Cover> = self.covers.iter().filter_map(|cover| cover.mapped(&fate)).collect();
        let left = self.degrees.after((self.covers.len() - covers.len()) as u32);
        Self { covers, degrees: left.unwrap_or(Degrees { least: 1, most: 0 }) }
    }
}

impl Model {
    /// The covers that must be met, and then those of the score.
    pub fn all_covers(&self) -> impl Iterator<Item = &Cover> + Clone {
        self.covers.iter().chain(self.score.iter().flat_map(|score| &score.covers))
    }

    /// Whether taking a piece away leaves a placement, lower quotas aside.
    pub fn has_only_conflicts(&self) -> bool {
        self.covers.is_empty() && self.score.is_none()
    }

    pub fn has_rays(&self) -> bool {
        self.all_covers().any(|cover| !cover.rays.is_empty())
    }

    /// Whether the covers and the score are satisfied.
    pub fn is_covered(&self, stands: impl Fn(Slot) -> bool) -> bool {
        let scores = |score: &Score| {
            score.degrees.contains(score.covers.iter().filter(|cover| cover.is_met(&stands)).count() as u32)
        };
        self.covers.iter().all(|cover| cover.is_met(&stands)) && self.score.as_ref().is_none_or(scores)
    }

    /// Whether a cover has no slot left to meet it.
    pub fn is_hopeless(&self) -> bool {
        self.covers.iter().any(|cover| cover.slots().next().is_none())
    }
}
