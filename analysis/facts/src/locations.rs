//! Sets of addresses.

/// An address: exactly one place of a [`crate::Solution`], or anywhere inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location(u32);

impl Location {
    /// The place with this index. Each object is the place that has its index.
    pub fn exactly(place: usize) -> Self {
        Location(place as u32 * 2)
    }

    /// Any part of the place with this index.
    pub fn inside(place: usize) -> Self {
        Location(place as u32 * 2 + 1)
    }

    pub fn place(self) -> usize {
        self.0 as usize / 2
    }

    /// The index of its word in a set, and its bit there.
    pub fn bit(self) -> (u32, u64) {
        (self.0 / 64, 1 << (self.0 % 64))
    }

    /// Whether it is exactly its place.
    pub fn is_exact(self) -> bool {
        self.0.is_multiple_of(2)
    }
}

/// A set of addresses, as the words of a bit set that aren't zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Locations(Vec<(u32, u64)>);

impl Locations {
    /// The index and the bits of each word, in order.
    pub fn words(&self) -> &[(u32, u64)] {
        &self.0
    }

    /// The bits of the word with this index.
    pub fn word(&self, index: u32) -> u64 {
        self.0.binary_search_by_key(&index, |&(index, _)| index).map_or(0, |found| self.0[found].1)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|(_, bits)| bits.count_ones() as usize).sum()
    }

    pub fn contains(&self, location: Location) -> bool {
        let (index, bit) = location.bit();
        self.word(index) & bit != 0
    }

    /// Its one address, if it has exactly one.
    pub fn only(&self) -> Option<Location> {
        if self.len() == 1 { self.iter().next() } else { None }
    }

    /// Its address with the highest place.
    pub fn last(&self) -> Option<Location> {
        self.0.last().map(|&(index, bits)| Location(index * 64 + bits.ilog2()))
    }

    /// Its addresses that `other` lacks.
    pub fn without(&self, other: &Locations) -> Locations {
        let words = self.0.iter().map(|&(index, bits)| (index, bits & !other.word(index)));
        Locations(words.filter(|&(_, bits)| bits != 0).collect())
    }

    /// Adds `location`, and says whether it is new.
    pub fn insert(&mut self, location: Location) -> bool {
        let (index, bit) = location.bit();
        self.add_word(&mut 0, index, bit)
    }

    /// Adds all of `other`, and says whether any is new.
    pub fn add(&mut self, other: &Locations) -> bool {
        if self.is_empty() {
            self.0.clone_from(&other.0);
            return !self.is_empty();
        }
        let mut next = 0;
        let mut has_grown = false;
        for &(index, bits) in &other.0 {
            has_grown |= self.add_word(&mut next, index, bits);
        }
        has_grown
    }

    /// The word belongs at `next` or later, and `next` is left just after it.
    fn add_word(&mut self, next: &mut usize, index: u32, bits: u64) -> bool {
        let is_there = |at: usize| self.0.get(at).is_some_and(|word| word.0 == index);
        let at = if is_there(*next) { *next } else { *next + self.0[*next..].partition_point(|word| word.0 < index) };
        if !is_there(at) {
            self.0.insert(at, (index, 0));
        }
        *next = at + 1;
        let before = self.0[at].1;
        self.0[at].1 |= bits;
        self.0[at].1 != before
    }

    /// Its addresses, in order.
    pub fn iter(&self) -> impl Iterator<Item = Location> + Clone + '_ {
        self.0.iter().flat_map(|&(index, bits)| members(index, bits))
    }

    /// Its addresses that `other` has too, in order.
    pub fn common<'s>(&'s self, other: &'s Locations) -> impl Iterator<Item = Location> + Clone + 's {
        other.0.iter().flat_map(|&(index, bits)| members(index, bits & self.word(index)))
    }
}

fn members(index: u32, bits: u64) -> impl Iterator<Item = Location> + Clone {
    let rests = std::iter::successors(Some(bits), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(move |rest| Location(index * 64 + rest.trailing_zeros()))
}

impl FromIterator<Location> for Locations {
    fn from_iter<I: IntoIterator<Item = Location>>(locations: I) -> Self {
        let mut set = Locations::default();
        for location in locations {
            set.insert(location);
        }
        set
    }
}
