use std::ops::{Bound, Range, RangeBounds, RangeInclusive};

use super::{Choice, Domain};

/// How long a string may get when its range has no upper end.
const OPEN_ENDED_EXTRA: usize = 32;
const LONGEST_STRING: usize = 100_000;

/// Something that [`App::draw`](crate::App::draw) can draw a value from: a range of integers, [`booleans`],
/// [`word`], [`words`], [`string_of`] or [`awkward_text`]. To choose among items, use [`App::pick`](crate::App::pick).
pub trait Generator: sealed::Sealed {
    /// What it gives.
    type Value;

    #[doc(hidden)]
    fn domain(self) -> Domain;

    #[doc(hidden)]
    fn value(choice: Choice) -> Self::Value;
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

fn narrowed<T: Integer>(choice: Choice) -> T {
    match choice {
        Choice::Int(value) => T::try_from(value).unwrap_or_default(),
        _ => T::default(),
    }
}

impl<T: Integer> Sealed for Range<T> {}

impl<T: Integer> Generator for Range<T> {
    type Value = T;

    fn domain(self) -> Domain {
        widened(self.end)
            .checked_sub(1)
            .map_or(Domain::Int(1, 0), |last| Domain::Int(widened(self.start), last))
    }

    fn value(choice: Choice) -> T {
        narrowed(choice)
    }
}

impl<T: Integer> Sealed for RangeInclusive<T> {}

impl<T: Integer> Generator for RangeInclusive<T> {
    type Value = T;

    fn domain(self) -> Domain {
        Domain::Int(widened(*self.start()), widened(*self.end()))
    }

    fn value(choice: Choice) -> T {
        narrowed(choice)
    }
}

#[derive(Clone, Copy)]
struct Booleans;

impl Sealed for Booleans {}

impl Generator for Booleans {
    type Value = bool;

    fn domain(self) -> Domain {
        Domain::Bool
    }

    fn value(choice: Choice) -> bool {
        choice == Choice::Bool(true)
    }
}

#[derive(Clone)]
struct Texts(Domain);

impl Sealed for Texts {}

impl Generator for Texts {
    type Value = String;

    fn domain(self) -> Domain {
        self.0
    }

    fn value(choice: Choice) -> String {
        if let Choice::Text(text) = choice { text } else { String::new() }
    }
}

/// `true` or `false`.
pub fn booleans() -> impl Generator<Value = bool> + Clone {
    Booleans
}

/// One made-up word in lower case. Two draws are almost never equal.
pub fn word() -> impl Generator<Value = String> + Clone {
    Texts(Domain::Words { most: 1 })
}

/// One to three made-up words in lower case, with spaces between them.
pub fn words() -> impl Generator<Value = String> + Clone {
    Texts(Domain::Words { most: 3 })
}

/// Characters of `alphabet`, as many as `length` allows: `string_of("0123456789", 4..=6)`.
pub fn string_of<L: RangeBounds<usize>>(
    alphabet: &str,
    length: L,
) -> impl Generator<Value = String> + Clone + use<L> {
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
    Texts(Domain::String {
        alphabet: alphabet.chars().collect(),
        shortest,
        longest: longest.min(LONGEST_STRING),
    })
}

/// Text that apps often mishandle: empty, long, quotes, markup, CJK, emoji, right-to-left.
///
/// On a device that can type only ASCII, it is only ASCII.
pub fn awkward_text() -> impl Generator<Value = String> + Clone {
    Texts(Domain::Awkward { ascii_only: false })
}
