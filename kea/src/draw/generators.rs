use std::ops::{Bound, Range, RangeBounds, RangeInclusive};
use std::sync::Arc;

use super::{Choice, Domain};

/// How long a string or a list may get when its range has no upper end.
const OPEN_ENDED_EXTRA: usize = 32;
const LONGEST: usize = 100_000;
const FILTER_TRIES: usize = 20;

/// Something that [`App::draw`](crate::App::draw) can draw a value from: a range of integers, or a [`Gen`]. To choose
/// among items, use [`App::pick`](crate::App::pick).
pub trait Generator: sealed::Sealed {
    /// What it gives.
    type Value;

    /// `None` discards the check.
    #[doc(hidden)]
    fn generate(self, draws: &mut Draws) -> Option<Self::Value>;
}

/// Where a generator of your own gets its parts. See [`Gen::new`].
pub struct Draws<'a> {
    choose: &'a mut dyn FnMut(Domain) -> Choice,
}

impl<'a> Draws<'a> {
    pub(crate) fn new(choose: &'a mut dyn FnMut(Domain) -> Choice) -> Self {
        Self { choose }
    }

    /// A value of another generator. `None` if a filter of it found none.
    pub fn draw<G: Generator>(&mut self, generator: G) -> Option<G::Value> {
        generator.generate(self)
    }
}

type Making<T> = dyn Fn(&mut Draws) -> Option<T> + Send + Sync;

/// A generator that composes. Its values shrink as the parts that they were made from do.
///
/// ```
/// use kea::{Gen, integers, list_of, one_of, word};
///
/// let price = integers(1..1000).map(|cents| format!("{}.{:02}", cents / 100, cents % 100));
/// let tags = list_of(word().filter(|tag| !tag.starts_with('z')), 0..=3);
/// let entry = Gen::new(move |draws| Some((draws.draw(one_of([word(), price.clone()]))?, draws.draw(&tags)?)));
/// ```
#[must_use]
pub struct Gen<T>(Arc<Making<T>>);

impl<T> Clone for Gen<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: 'static> Gen<T> {
    /// One of your own, which takes all its chance from `draws`. `None` discards the check.
    pub fn new(make: impl Fn(&mut Draws) -> Option<T> + Send + Sync + 'static) -> Self {
        Self(Arc::new(make))
    }

    /// Its values, passed through `change`.
    pub fn map<U: 'static>(self, change: impl Fn(T) -> U + Send + Sync + 'static) -> Gen<U> {
        Gen::new(move |draws| draws.draw(&self).map(&change))
    }

    /// Its values for which `is_wanted` holds. After 20 others in a row, the check is discarded.
    pub fn filter(self, is_wanted: impl Fn(&T) -> bool + Send + Sync + 'static) -> Self {
        Self::new(move |draws| (0..FILTER_TRIES).find_map(|_| draws.draw(&self).filter(&is_wanted)))
    }
}

impl<T> Sealed for Gen<T> {}

impl<T> Generator for Gen<T> {
    type Value = T;

    fn generate(self, draws: &mut Draws) -> Option<T> {
        (self.0)(draws)
    }
}

impl<T> Sealed for &Gen<T> {}

impl<T> Generator for &Gen<T> {
    type Value = T;

    fn generate(self, draws: &mut Draws) -> Option<T> {
        (self.0)(draws)
    }
}

mod sealed {
    pub trait Sealed {}

    pub trait Integer: Copy + Default + TryFrom<i64> + TryInto<i64> {}

    macro_rules! integers {
        ($($type:ty),*) => {$(impl Integer for $type {})*};
    }
    integers!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);
}

use sealed::{Integer, Sealed};

fn widened(value: impl Integer) -> i64 {
    value.try_into().unwrap_or(i64::MAX)
}

fn integer<T: Integer>(draws: &mut Draws, least: i64, greatest: i64) -> Option<T> {
    let Choice::Int(value) = (draws.choose)(Domain::Int(least, greatest)) else { return None };
    T::try_from(value).ok()
}

impl<T: Integer> Sealed for Range<T> {}

impl<T: Integer> Generator for Range<T> {
    type Value = T;

    fn generate(self, draws: &mut Draws) -> Option<T> {
        integer(draws, widened(self.start), widened(self.end).checked_sub(1)?)
    }
}

impl<T: Integer> Sealed for RangeInclusive<T> {}

impl<T: Integer> Generator for RangeInclusive<T> {
    type Value = T;

    fn generate(self, draws: &mut Draws) -> Option<T> {
        integer(draws, widened(*self.start()), widened(*self.end()))
    }
}

/// A range as a [`Gen`]. On the range itself, `map` and `filter` are an iterator's.
pub fn integers<R>(range: R) -> Gen<R::Value>
where
    R: Generator<Value: 'static> + Clone + Send + Sync + 'static,
{
    Gen::new(move |draws| draws.draw(range.clone()))
}

/// `true` or `false`.
pub fn booleans() -> Gen<bool> {
    Gen::new(|draws| Some((draws.choose)(Domain::Bool) == Choice::Bool(true)))
}

fn texts(domain: Domain) -> Gen<String> {
    Gen::new(
        move |draws| if let Choice::Text(text) = (draws.choose)(domain.clone()) { Some(text) } else { None },
    )
}

/// One made-up word in lower case. Two draws are almost never equal.
pub fn word() -> Gen<String> {
    texts(Domain::Words { most: 1 })
}

/// One to three made-up words in lower case, with spaces between them.
pub fn words() -> Gen<String> {
    texts(Domain::Words { most: 3 })
}

/// Characters of `alphabet`, as many as `length` allows: `string_of("0123456789", 4..=6)`.
pub fn string_of<L: RangeBounds<usize>>(alphabet: &str, length: L) -> Gen<String> {
    let (shortest, longest) = lengths(length);
    texts(Domain::String { alphabet: alphabet.chars().collect(), shortest, longest })
}

/// Text that apps often mishandle: empty, long, quotes, markup, CJK, emoji, right-to-left.
///
/// On a device that can type only ASCII, it is only ASCII.
pub fn awkward_text() -> Gen<String> {
    texts(Domain::Awkward { ascii_only: false })
}

/// A value of any of these. It shrinks towards the first.
pub fn one_of<T: 'static>(generators: impl IntoIterator<Item = Gen<T>>) -> Gen<T> {
    let generators: Vec<Gen<T>> = generators.into_iter().collect();
    Gen::new(move |draws| draws.draw(0..generators.len()).and_then(|chosen| draws.draw(&generators[chosen])))
}

/// Values of `items`, as many as `length` allows.
pub fn list_of<T: 'static>(items: Gen<T>, length: impl RangeBounds<usize>) -> Gen<Vec<T>> {
    let (shortest, longest) = lengths(length);
    Gen::new(move |draws| (0..draws.draw(shortest..=longest)?).map(|_| draws.draw(&items)).collect())
}

fn lengths(length: impl RangeBounds<usize>) -> (usize, usize) {
    let shortest = match length.start_bound() {
        Bound::Included(&least) => least,
        Bound::Excluded(&below) => below.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let longest = match length.end_bound() {
        Bound::Included(&most) => most,
        Bound::Excluded(&above) => above.saturating_sub(1),
        Bound::Unbounded => shortest.saturating_add(OPEN_ENDED_EXTRA),
    };
    (shortest, longest.min(LONGEST))
}

/// What a generator of one draw asks for.
#[cfg(test)]
pub fn domain_of(generator: impl Generator) -> Domain {
    let mut asked = Domain::Int(1, 0);
    generator.generate(&mut Draws::new(&mut |domain| {
        asked = domain;
        Choice::Bool(false)
    }));
    asked
}
