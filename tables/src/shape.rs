//! What the values at a path look like, as a tree that merges over many documents.

use std::mem;

use indexmap::IndexMap;
use jhound_analyzer::{Deviation, Field, Path, Profile, Step};

/// The values at one path, and everything under them.
#[derive(Debug, Clone, Default)]
pub struct Shape {
    pub objects: u64,
    pub arrays: u64,
    pub nulls: u64,
    pub scalars: Scalars,
    /// The members of the objects. Empty for a map.
    pub keys: IndexMap<String, Shape>,
    /// The values of a map.
    pub entries: Option<Box<Shape>>,
    pub items: Option<Box<Shape>>,
    pub longest_array: u64,
    /// Every object at the parent path has this key.
    pub required: bool,
    /// Some object at the parent path has this key twice.
    pub repeats: bool,
    /// The objects may have members that are not in `keys`.
    pub open: bool,
    /// Some values here lie past a profile's limits, so they may be anything.
    pub unknown: bool,
    /// The format says that the values are geometries.
    pub is_spatial: bool,
}

/// The strings, numbers and booleans at one path.
#[derive(Debug, Clone, Copy, Default)]
pub struct Scalars {
    pub strings: bool,
    pub booleans: bool,
    pub integers: bool,
    pub decimals: bool,
    pub exponents: bool,
    pub non_finite: bool,
    pub past_53_bits: bool,
    pub past_64_bits: bool,
    pub longest_number: u64,
    pub longest_string: u64,
}

impl Scalars {
    pub fn numbers(&self) -> bool {
        self.integers || self.decimals || self.non_finite
    }

    /// How many of string, number and boolean were seen.
    pub fn types(&self) -> u8 {
        u8::from(self.strings) + u8::from(self.numbers()) + u8::from(self.booleans)
    }

    fn of(field: &Field) -> Self {
        let numbers = field.numbers.clone().unwrap_or_default();
        Self {
            strings: field.counts.string_count > 0,
            booleans: field.counts.boolean_count > 0,
            integers: numbers.integers > 0,
            decimals: numbers.decimals > 0,
            exponents: numbers.exponents > 0,
            non_finite: numbers.non_finite > 0,
            past_53_bits: numbers.past_53_bits > 0,
            past_64_bits: numbers.past_64_bits > 0,
            longest_number: numbers.longest,
            longest_string: field.strings.as_ref().map_or(0, |strings| strings.lengths.max),
        }
    }

    fn merge(&mut self, other: Self) {
        self.strings |= other.strings;
        self.booleans |= other.booleans;
        self.integers |= other.integers;
        self.decimals |= other.decimals;
        self.exponents |= other.exponents;
        self.non_finite |= other.non_finite;
        self.past_53_bits |= other.past_53_bits;
        self.past_64_bits |= other.past_64_bits;
        self.longest_number = self.longest_number.max(other.longest_number);
        self.longest_string = self.longest_string.max(other.longest_string);
    }
}

impl Shape {
    /// The tree of `fields`, each of which comes with its steps from the root. The root's own counts stay zero.
    pub fn of<'a>(profile: &Profile, fields: impl Iterator<Item = (&'a [Step], &'a Field)>) -> Self {
        let mut root = Self::default();
        for (steps, field) in fields {
            let shape = steps.iter().fold(&mut root, |shape, step| match step {
                Step::Key(key) => shape.keys.entry(key.to_string()).or_default(),
                Step::Index(index) => shape.keys.entry(index.to_string()).or_default(),
                Step::Entry => shape.entries.get_or_insert_default(),
                Step::Item => shape.items.get_or_insert_default(),
            });
            shape.objects = field.counts.object_count;
            shape.arrays = field.counts.array_count;
            shape.nulls = field.counts.null_count;
            shape.scalars = Scalars::of(field);
            shape.longest_array = field.array_lengths.map_or(0, |lengths| lengths.max);
            shape.required = field.required;
            shape.repeats = field.duplicate_keys > 0;
        }
        root.admit_the_unlisted(profile);
        root
    }

    fn admit_the_unlisted(&mut self, profile: &Profile) {
        self.children_mut().for_each(|child| child.admit_the_unlisted(profile));
        self.open = profile.max_paths_met || (profile.max_depth_met && self.keys.is_empty());
        if profile.deviations.contains(&Deviation::LoneSurrogate) {
            // A profile lists every key with half a character under one name.
            for (_, member) in self.keys.iter_mut().filter(|(key, _)| key.contains(char::REPLACEMENT_CHARACTER)) {
                member.required = false;
                self.open = true;
            }
        }
        if self.longest_array > 0 && self.items.is_none() {
            self.items = Some(Box::new(Self { unknown: true, ..Self::default() }));
        }
        if self.entries.is_some() {
            self.open = false;
            self.make_map();
        }
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.keys.values().chain(self.entries.as_deref()).chain(self.items.as_deref())
    }

    fn children_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        self.keys.values_mut().chain(self.entries.as_deref_mut()).chain(self.items.as_deref_mut())
    }

    /// Whether `test` holds here or anywhere below.
    pub fn any(&self, test: fn(&Self) -> bool) -> bool {
        test(self) || self.children().any(|child| child.any(test))
    }

    /// Whether two of object, array and scalar stand here.
    pub fn conflicts(&self) -> bool {
        u8::from(self.objects > 0) + u8::from(self.arrays > 0) + u8::from(self.scalars.types() > 0) > 1
    }

    /// Whether any value stands at `steps`, where a `*` takes any key.
    pub fn reaches(&self, steps: &[Step]) -> bool {
        let Some((step, rest)) = steps.split_first() else { return true };
        match step {
            Step::Key(key) => self.keys.get(&**key).or(self.entries.as_deref()).is_some_and(|s| s.reaches(rest)),
            Step::Entry => self.keys.values().chain(self.entries.as_deref()).any(|shape| shape.reaches(rest)),
            Step::Item => self.items.as_ref().map_or(self.arrays > 0 && rest.is_empty(), |s| s.reaches(rest)),
            Step::Index(_) => false,
        }
    }

    /// The same values as lists, in which each object is a list of one.
    pub fn as_lists(&self) -> Self {
        let mut items = self.items.clone().unwrap_or_default();
        let Self { objects, open, .. } = *self;
        items.merge(Self { objects, open, keys: self.keys.clone(), entries: self.entries.clone(), ..Self::default() });
        Self { arrays: self.arrays + objects, items: Some(items), ..self.without_objects() }
    }

    fn without_objects(&self) -> Self {
        Self { objects: 0, open: false, keys: IndexMap::new(), entries: None, items: None, ..*self }
    }

    /// Whether some object here has a member, or may have.
    pub fn has_full_objects(&self) -> bool {
        !self.keys.is_empty() || self.entries.is_some() || (self.open && self.objects > 0)
    }

    /// The shape one step down. An object that a `*` steps into becomes a map.
    pub fn step(&mut self, step: &Step) -> &mut Self {
        match step {
            Step::Key(key) if self.entries.is_none() => self.keys.entry(key.to_string()).or_default(),
            Step::Key(_) | Step::Entry => self.make_map(),
            Step::Item | Step::Index(_) => self.items.get_or_insert_default(),
        }
    }

    /// Treats the keys as data, and gives the one shape of all their values.
    pub fn make_map(&mut self) -> &mut Self {
        let entries = self.entries.get_or_insert_default();
        mem::take(&mut self.keys).into_values().for_each(|member| entries.merge(member));
        entries.unknown |= mem::take(&mut self.open) && self.objects > 0;
        entries
    }

    /// Adds the values of `other`, as if one document held both.
    pub fn merge(&mut self, mut other: Self) {
        if self.entries.is_some() || other.entries.is_some() {
            self.make_map().merge(mem::take(other.make_map()));
        } else {
            self.merge_keys(&mut other);
        }
        if let Some(items) = other.items {
            self.items.get_or_insert_default().merge(*items);
        }
        self.open = (self.open && self.objects > 0) || (other.open && other.objects > 0);
        self.objects += other.objects;
        self.arrays += other.arrays;
        self.nulls += other.nulls;
        self.scalars.merge(other.scalars);
        self.longest_array = self.longest_array.max(other.longest_array);
        self.required &= other.required;
        self.repeats |= other.repeats;
        self.unknown |= other.unknown;
        self.is_spatial |= other.is_spatial;
    }

    fn merge_keys(&mut self, other: &mut Self) {
        if other.objects > 0 {
            for (_, ours) in self.keys.iter_mut().filter(|(key, _)| !other.keys.contains_key(*key)) {
                ours.required = false;
                ours.unknown |= other.open;
            }
        }
        for (key, mut theirs) in mem::take(&mut other.keys) {
            if let Some(ours) = self.keys.get_mut(&key) {
                ours.merge(theirs);
                continue;
            }
            theirs.required &= self.objects == 0;
            theirs.unknown |= self.open && self.objects > 0;
            self.keys.insert(key, theirs);
        }
    }
}

/// The path that `steps` spell.
pub fn path(steps: &[Step]) -> String {
    Path(steps.to_vec()).to_string()
}
