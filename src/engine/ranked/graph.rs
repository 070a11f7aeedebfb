//! The steps of one pass as a layered graph on its entries, for all classes together.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use super::layout::Layout;
use super::mirror::BitMirror;
use super::steps::{Key, sorted};
use crate::error::Result;
use crate::model::ones;
use crate::run::{Budget, Lease};

/// No entry.
pub(super) const NONE: u32 = u32::MAX;

/// A stretch of steps changes at most so many bits, so that the registers of one group fit the first cache. Hand-set.
const MOST_CHANGED_BITS: u32 = if cfg!(test) { 3 } else { 15 };

/// The bytes that an entry takes while its step is made, and those that it takes afterwards.
const WORKING_BYTES: usize = 112;
const EDGE_BYTES: usize = 12;

/// The steps of a pass.
pub(super) trait Transitions: Sync {
    /// For each step, whether its branches multiply.
    fn has_factors(&self) -> Vec<[bool; 2]>;

    /// Where the branches of a step lead.
    fn successors(&self, step: usize, key: Key) -> [Option<Key>; 2];

    /// A key after the last step, as the next table numbers its bits.
    fn renumbered(&self, key: Key) -> Key;

    /// The mirror of the next table.
    fn mirror(&self) -> Option<BitMirror>;
}

/// Some consecutive steps. Entries that differ in a bit which the steps do not change never meet in them, so each
/// *group* of entries can take all the steps on its own.
pub(super) struct Stretch {
    pub steps: Range<usize>,
    /// The group of each entry before the first step.
    pub groups: Vec<u32>,
}

pub(super) struct Graph {
    /// For each class, the entries that it reads. One that reaches no output is [`NONE`].
    pub inputs: Vec<Vec<u32>>,
    /// For each step and entry, the entries that its two branches lead to.
    pub edges: Vec<Vec<[u32; 2]>>,
    pub has_factors: Vec<[bool; 2]>,
    pub stretches: Vec<Stretch>,
    /// The entries after the last step, ascending.
    pub outputs: Vec<Key>,
    /// No sum grows by a larger factor than this, if no branch multiplies by more than 1.
    pub growth: f64,
    _lease: Lease,
}

/// The additions that a pass makes.
#[derive(Clone, Copy, Default)]
pub(super) struct Additions {
    /// In the programs of all classes.
    pub listed: f64,
    /// With each one counted for every lane, and those of them that multiply.
    pub made: f64,
    pub multiplied: f64,
}

/// Numbers keys as they come. Its hash table holds only the numbers, so it stays in the caches where a map would not.
struct Numbering {
    table: Vec<u32>,
    keys: Vec<Key>,
}

impl Numbering {
    /// For at most so many keys.
    fn new(most: usize) -> Self {
        Self { table: vec![NONE; (most + most / 2 + 1).next_power_of_two()], keys: Vec::new() }
    }

    #[inline]
    fn of(&mut self, key: Key) -> u32 {
        let hash = FxBuildHasher.hash_one(key);
        let mut place = hash as usize;
        loop {
            place &= self.table.len() - 1;
            match self.table[place] {
                NONE => break,
                number if self.keys[number as usize] == key => return number,
                _ => place += 1,
            }
        }
        self.table[place] = self.keys.len() as u32;
        self.keys.push(key);
        self.table[place]
    }
}

impl Graph {
    /// There is none if its steps have more than `most` entries together.
    pub fn of(
        layout: &Layout,
        steps: &dyn Transitions,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let (mut lease, mut working) = (budget.lease(0)?, budget.lease(0)?);
        lease.grow(size_of::<u32>() * layout.input_count())?;
        working.cover(EDGE_BYTES * layout.input_count())?;
        let (has_factors, mut numbering) = (steps.has_factors(), Numbering::new(layout.input_count()));
        let mut inputs = layout.inputs(|key| numbering.of(key));
        let mut keys = numbering.keys;
        let (mut edges, mut paths, mut size) = (Vec::new(), vec![1.0; keys.len()], 0);
        // For each stretch: its steps, the keys before it, and the bits that it changes.
        let mut stretches = Vec::<(Range<usize>, Vec<Key>, Key)>::new();
        for step in 0..has_factors.len() {
            size += keys.len();
            if size > most {
                return Ok(None);
            }
            budget.check()?;
            lease.grow(EDGE_BYTES * keys.len())?;
            working.cover(WORKING_BYTES * keys.len())?;
            let mut numbering = Numbering::new(2 * keys.len());
            let (mut next_paths, mut changed) = (vec![0.0; 2 * keys.len()], 0);
            let targets = keys.iter().zip(paths).map(|(&key, paths)| {
                steps.successors(step, key).map(|next| {
                    let Some(next) = next else { return NONE };
                    let target = numbering.of(next);
                    next_paths[target as usize] += paths;
                    changed |= key ^ next;
                    target
                })
            });
            edges.push(Vec::from_iter(targets));
            match stretches.last_mut() {
                Some((steps, _, bits)) if (*bits | changed).count_ones() <= MOST_CHANGED_BITS => {
                    (steps.end, *bits) = (step + 1, *bits | changed);
                }
                _ => stretches.push((step..step + 1, keys, changed)),
            }
            (keys, paths) = (numbering.keys, next_paths);
        }
        keys.iter_mut().for_each(|key| *key = steps.renumbered(*key));
        let outputs = sorted(keys.iter().copied());
        let places = keys.iter().map(|key| outputs.partition_point(|other| other < key) as u32).collect();
        cut_dead_ends(&mut inputs, &mut edges, places);
        let stretches = stretches.into_iter().map(|(steps, keys, changed)| {
            let mut numbering = Numbering::new(keys.len());
            Stretch { steps, groups: keys.into_iter().map(|key| numbering.of(key & !changed)).collect() }
        });
        let (stretches, growth) = (stretches.collect(), paths.into_iter().fold(1.0, f64::max));
        Ok(Some(Self { inputs, edges, has_factors, stretches, outputs, growth, _lease: lease }))
    }

    /// The entries of all the steps together.
    pub fn size(&self) -> usize {
        self.edges.iter().map(Vec::len).sum()
    }

    /// The most memory that it took.
    pub fn bytes(&self) -> usize {
        let inputs: usize = self.inputs.iter().map(|entries| size_of_val(&entries[..])).sum();
        inputs + EDGE_BYTES * self.size() + (WORKING_BYTES * self.width()).max(3 * inputs)
    }

    /// The most entries before or after a step.
    pub fn width(&self) -> usize {
        self.edges.iter().map(Vec::len).fold(self.outputs.len(), usize::max)
    }

    /// The outputs that each class reaches, ascending. It follows 64 classes at once, with a bit for each.
    pub fn reach(&self, layout: &Layout) -> (Vec<Vec<u32>>, Additions) {
        let (mut reached, mut additions) = (Vec::new(), Additions::default());
        for (classes, inputs) in layout.read.chunks(64).zip(self.inputs.chunks(64)) {
            // For each byte of a set of classes, the lanes that they have together.
            let lanes: Vec<Vec<u64>> = Vec::from_iter(classes.chunks(8).map(|classes| {
                let sum = |set| ones(set).map(|class| classes[class].lanes.len() as u64).sum();
                (0..1 << classes.len()).map(sum).collect()
            }));
            let lanes = |set: u64| -> u64 {
                lanes.iter().zip(set.to_le_bytes()).map(|(sums, byte)| sums[usize::from(byte)]).sum()
            };
            let (mut sets, mut next) = (vec![0u64; self.width()], vec![0; self.width()]);
            for (class, entries) in inputs.iter().enumerate() {
                entries
                    .iter()
                    .filter(|&&entry| entry != NONE)
                    .for_each(|&entry| sets[entry as usize] |= 1 << class);
            }
            for (edges, has_factors) in self.edges.iter().zip(&self.has_factors) {
                for (branch, &has_factor) in has_factors.iter().enumerate() {
                    let (mut listed, mut made) = (0u64, 0);
                    for (targets, &set) in edges.iter().zip(&sets) {
                        let Some(old) = next.get_mut(targets[branch] as usize) else { continue };
                        let adding = if has_factor { set } else { set & *old };
                        if adding != 0 {
                            (listed, made) = (listed + u64::from(adding.count_ones()), made + lanes(adding));
                        }
                        *old |= set;
                    }
                    additions.listed += listed as f64;
                    additions.made += made as f64;
                    additions.multiplied += if has_factor { made as f64 } else { 0.0 };
                }
                sets[..edges.len()].fill(0);
                std::mem::swap(&mut sets, &mut next);
            }
            let mut own = vec![Vec::new(); classes.len()];
            (0..).zip(sets).for_each(|(output, set)| ones(set).for_each(|class| own[class].push(output)));
            reached.extend(own);
        }
        (reached, additions)
    }
}

/// Makes the last step lead to the `places` of its entries, and cuts each branch from which no path gets there.
fn cut_dead_ends(inputs: &mut [Vec<u32>], edges: &mut [Vec<[u32; 2]>], mut places: Vec<u32>) {
    let rename = |targets: &mut [u32], places: &[u32]| {
        targets.iter_mut().for_each(|target| *target = places.get(*target as usize).copied().unwrap_or(NONE));
    };
    for step in edges.iter_mut().rev() {
        rename(step.as_flattened_mut(), &places);
        let place = |(entry, &targets)| if targets == [NONE; 2] { NONE } else { entry };
        places = (0..).zip(&*step).map(place).collect();
    }
    inputs.iter_mut().for_each(|entries| rename(entries, &places));
}
