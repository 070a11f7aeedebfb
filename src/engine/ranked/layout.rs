//! The ranking of the states between two passes.
//!
//! A key has three parts: the lanes of the pass that writes the table, the lanes of the pass that reads it, and the
//! few bits that both touch. Two values of the lanes are in one *class* if the same values of the other bits go with
//! them. So the classes are the states of the minimal automaton of the keys at that point. The table is a matrix for
//! each class, and a state's rank follows from its row and its column. Only those are listed, which takes about the
//! square root of the states.

use rustc_hash::FxHashMap;

use super::mirror::BitMirror;
use super::steps::{Key, sorted};

/// A class of the pass that writes. Its matrix has a row for each *entry*, a value of all the bits that are no lanes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Written {
    /// The values of the lanes, ascending.
    pub lanes: Vec<Key>,
    /// Places in [`Layout::entries`].
    pub entries: Vec<u32>,
    /// The number of states in the classes before.
    pub start: usize,
}

/// A class of the pass that reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Read {
    /// The values of the lanes, ascending.
    pub lanes: Vec<Key>,
    pub blocks: Vec<Block>,
}

/// Some rows of a written class, one for each value of a read class's lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Block {
    pub class: u32,
    pub first_row: u32,
    /// The bits that both passes touch.
    pub shared: Key,
    /// Whether the rows stand for their mirror images.
    pub is_image: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Layout {
    pub entries: Vec<Key>,
    pub written: Vec<Written>,
    pub read: Vec<Read>,
    /// With a mirror, a pass has only one of each value of its lanes and that value's image. The values that are their
    /// own images have classes of their own.
    pub mirror: Option<BitMirror>,
    /// It is exact even where no memory holds the table, since a refusal says how much would.
    pub states: u64,
}

/// What the pass that reads a table asks of it.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub lanes: Key,
    /// If the pass must fit another table: the class that a value of the lanes has there, if it has one.
    pub classes: Option<&'a (dyn Fn(Key) -> Option<usize> + Sync)>,
}

/// The entries in which the reader's lanes have one value.
#[derive(Clone, Default)]
struct Occurrences {
    /// The written class and the shared bits of each, which decide the value's class.
    contexts: Vec<[u32; 2]>,
    entries: Vec<u32>,
}

impl Layout {
    /// The one state before the first step.
    pub fn initial() -> Self {
        Self::of(vec![0], vec![(vec![0], vec![0])], None, Reader { lanes: 0, classes: None })
    }

    /// Ranks the states of some classes, each given by its lanes and its ascending places in `entries`.
    pub fn of(
        entries: Vec<Key>,
        classes: Vec<(Vec<Key>, Vec<u32>)>,
        mirror: Option<BitMirror>,
        reader: Reader,
    ) -> Self {
        let image = |key: Key| mirror.as_ref().map_or(key, |mirror| mirror.image(key));
        let own = sorted(entries.iter().map(|key| key & reader.lanes));
        let values = sorted(own.iter().flat_map(|&value| [value, image(value)]));
        let shared = sorted(entries.iter().map(|key| key & !reader.lanes));
        let place = |list: &[Key], key: Key| list.partition_point(|&other| other < key);
        let parts = |key: &Key| [place(&values, key & reader.lanes), place(&shared, key & !reader.lanes)];
        let (parts, mut occurrences) =
            (Vec::from_iter(entries.iter().map(parts)), vec![Occurrences::default(); values.len()]);
        for (class, (_, members)) in (0..).zip(&classes) {
            for &entry in members {
                let [value, shared] = parts[entry as usize];
                occurrences[value].contexts.push([class, shared as u32]);
                occurrences[value].entries.push(entry);
            }
        }
        // Each member of a read class is a value with its image.
        let (mut numbers, mut groups) = (FxHashMap::default(), Vec::<Vec<[usize; 2]>>::new());
        for (value, &key) in values.iter().enumerate() {
            let pair = [value, place(&values, image(key))];
            let [contexts, of_image] = pair.map(|value| &occurrences[value].contexts);
            let is_read = || (contexts, value) >= (of_image, pair[1]) && !contexts.is_empty();
            let Some(class) = reader.classes.map_or_else(|| is_read().then_some(0), |class| class(key))
            else {
                continue;
            };
            let number =
                *numbers.entry((class, value == pair[1], contexts, of_image)).or_insert(groups.len());
            groups.resize(groups.len().max(number + 1), Vec::new());
            groups[number].push(pair);
        }
        let has_images = Vec::from_iter(classes.iter().map(|(lanes, _)| image(lanes[0]) != lanes[0]));
        let mut written = Vec::from_iter(classes.into_iter().map(|(lanes, _)| Written {
            lanes,
            entries: Vec::new(),
            start: 0,
        }));
        let mut read = Vec::new();
        for group in groups {
            let mut blocks = Vec::new();
            let is_own_image = group[0][0] == group[0][1];
            for (side, is_image) in [(0, false), (1, true)].into_iter().take(if is_own_image { 1 } else { 2 })
            {
                for (index, &[class, bits]) in occurrences[group[0][side]].contexts.iter().enumerate() {
                    let rows = &mut written[class as usize].entries;
                    let block = Block {
                        class,
                        first_row: rows.len() as u32,
                        shared: shared[bits as usize],
                        is_image,
                    };
                    rows.extend(group.iter().map(|pair| occurrences[pair[side]].entries[index]));
                    blocks.extend((!is_image).then_some(block));
                    let is_read_as_image = has_images[class as usize] && (is_image || is_own_image);
                    blocks.extend(is_read_as_image.then_some(Block { is_image: true, ..block }));
                }
            }
            read.push(Read { lanes: group.iter().map(|pair| values[pair[0]]).collect(), blocks });
        }
        let mut states = 0u64;
        for class in &mut written {
            class.start = states.try_into().unwrap_or(usize::MAX);
            states = states.saturating_add(class.lanes.len() as u64 * class.entries.len() as u64);
        }
        Self { entries, written, read, mirror, states }
    }

    /// The mirror image of a key, which without a mirror is the key itself.
    pub fn image(&self, key: Key) -> Key {
        self.mirror.as_ref().map_or(key, |mirror| mirror.image(key))
    }

    /// For each read class, its entries in the order in which they are read.
    pub fn inputs(&self, mut number: impl FnMut(Key) -> u32) -> Vec<Vec<u32>> {
        let mut known = FxHashMap::<_, Vec<u32>>::default();
        let mut of_class = |class: &Read| {
            let mut entries = Vec::new();
            for &Block { class, shared, is_image, .. } in &class.blocks {
                entries.extend_from_slice(known.entry((class, shared, is_image)).or_insert_with(|| {
                    let keys = self.written[class as usize].lanes.iter().map(|lanes| lanes | shared);
                    keys.map(|key| number(if is_image { self.image(key) } else { key })).collect()
                }));
            }
            entries
        };
        self.read.iter().map(&mut of_class).collect()
    }

    /// The entries of all the read classes together.
    pub fn input_count(&self) -> usize {
        let blocks = self.read.iter().flat_map(|class| &class.blocks);
        blocks.map(|block| self.written[block.class as usize].lanes.len()).sum()
    }

    /// The values that the states and their images have on some bits, which a mirror must permute.
    pub fn projection(&self, mask: Key) -> Vec<Key> {
        let own = sorted(self.written.iter().flat_map(|class| {
            let lanes = sorted(class.lanes.iter().map(|key| key & mask));
            let entries = sorted(class.entries.iter().map(|&entry| self.entries[entry as usize] & mask));
            entries.into_iter().flat_map(move |entry| lanes.clone().into_iter().map(move |key| key | entry))
        }));
        sorted(own.into_iter().flat_map(|key| [key, self.image(key)]))
    }

    /// Numbers that change if a rank comes to stand for another state.
    pub fn marks(&self) -> impl Iterator<Item = u64> {
        let keys = self.written.iter().flat_map(|class| {
            let entries = class.entries.iter().map(|&entry| self.entries[entry as usize]);
            [class.start as Key].into_iter().chain(class.lanes.iter().copied()).chain(entries)
        });
        keys.flat_map(|key| [key as u64, (key >> 64) as u64])
    }

    pub fn bytes(&self) -> usize {
        let written =
            self.written.iter().map(|class| size_of_val(&class.lanes[..]) + 4 * class.entries.len());
        let read =
            self.read.iter().map(|class| size_of_val(&class.lanes[..]) + size_of_val(&class.blocks[..]));
        size_of_val(&self.entries[..]) + written.chain(read).sum::<usize>()
    }
}

impl Written {
    /// The matrix is stored in strips of `width` columns, and the last may be narrower. This gives the rank of a
    /// column's first row, and the distance between its rows.
    #[inline(always)]
    pub fn column(&self, column: usize, width: usize) -> (usize, usize) {
        let first = column - column % width;
        (self.start + first * self.entries.len() + column - first, width.min(self.lanes.len() - first))
    }
}
