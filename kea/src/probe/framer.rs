//! Turns bytes into pieces of text. It does no I/O and knows no clock.

use encoding_rs::{Decoder, Encoding};

/// A piece with no separator in this many bytes is cut, so that memory stays bounded.
const SEPARATED_LIMIT: usize = 4 << 20;
/// The most bytes in a piece when there is no separator.
const UNSEPARATED_LIMIT: usize = 64 << 10;

/// Bytes in, pieces out. How the bytes were divided among calls never changes the pieces.
pub(crate) struct Framer {
    decoder: Decoder,
    separator: Option<String>,
    limit: usize,
    text: String,
    /// Where the text that is not yet taken begins.
    start: usize,
    /// No separator begins between `start` and here.
    searched: usize,
    finished: bool,
}

impl Framer {
    /// `separator` must not be empty. With `"\n"`, pieces also lose the `\r` that terminals put before it.
    pub(crate) fn new(separator: Option<&str>, encoding: &'static Encoding) -> Self {
        Self {
            decoder: encoding.new_decoder_without_bom_handling(),
            separator: separator.map(str::to_owned),
            limit: if separator.is_some() { SEPARATED_LIMIT } else { UNSEPARATED_LIMIT },
            text: String::new(),
            start: 0,
            searched: 0,
            finished: false,
        }
    }

    /// Adds bytes. Invalid ones become U+FFFD; an incomplete character waits for its rest.
    pub(crate) fn push(&mut self, bytes: &[u8]) {
        self.decode(bytes, false);
    }

    /// Marks the end of the bytes, after which what is left counts as a piece.
    pub(crate) fn finish(&mut self) {
        self.decode(&[], true);
        self.finished = true;
    }

    fn decode(&mut self, bytes: &[u8], last: bool) {
        if self.finished {
            return;
        }
        self.text.drain(..self.start);
        self.searched -= self.start;
        self.start = 0;
        // Decoding straight into `text` would touch all its spare pages on every call.
        let room = self.decoder.max_utf8_buffer_length(bytes.len()).expect("a read is far below usize::MAX");
        let mut decoded = String::with_capacity(room);
        let _ = self.decoder.decode_to_string(bytes, &mut decoded, last);
        self.text.push_str(&decoded);
    }

    /// The next whole piece.
    pub(crate) fn next_piece(&mut self) -> Option<&str> {
        let (length, separator_length) = self.find_piece()?;
        let ends_line = self.separator.as_deref() == Some("\n");
        let piece = &self.take(length + separator_length)[..length];
        Some(if ends_line { piece.trim_end_matches('\r') } else { piece })
    }

    /// The lengths of the next piece and of the separator after it.
    fn find_piece(&mut self) -> Option<(usize, usize)> {
        let separator_length = self.separator.as_ref().map_or(0, String::len);
        if let Some(separator) = &self.separator {
            let unsearched = &self.text[self.searched..];
            let found = match separator.as_bytes() {
                [byte] => unsearched.find(char::from(*byte)),
                _ => unsearched.find(separator.as_str()),
            };
            match found.map(|offset| self.searched + offset - self.start) {
                Some(length) if length <= self.limit => return Some((length, separator_length)),
                Some(_) => {}
                None => {
                    let partial = self.text.len().saturating_sub(separator_length - 1);
                    self.searched = self.text.floor_char_boundary(partial).max(self.start);
                }
            }
        }
        let rest = self.unfinished();
        let room_for_separator = if self.finished { 0 } else { separator_length };
        if rest.len() > self.limit + room_for_separator {
            // Cutting after a line keeps what a pattern looks for in one piece.
            let most = rest.floor_char_boundary(self.limit);
            return Some((rest[..most].rfind('\n').map_or(most, |newline| newline + 1), 0));
        }
        (self.finished && !rest.is_empty()).then_some((rest.len(), 0))
    }

    /// The text that has not been taken.
    pub(crate) fn unfinished(&self) -> &str {
        &self.text[self.start..]
    }

    /// Takes the first `length` bytes of the unfinished text.
    pub(crate) fn take(&mut self, length: usize) -> &str {
        self.start += length;
        self.searched = self.searched.max(self.start);
        &self.text[self.start - length..self.start]
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, SHIFT_JIS, UTF_8, WINDOWS_1252};
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn pieces<'a>(mut framer: Framer, chunks: impl IntoIterator<Item = &'a [u8]>) -> Vec<String> {
        let mut pieces = Vec::new();
        for chunk in chunks.into_iter().map(Some).chain([None]) {
            match chunk {
                Some(chunk) => framer.push(chunk),
                None => framer.finish(),
            }
            while let Some(piece) = framer.next_piece() {
                pieces.push(piece.to_owned());
            }
        }
        pieces
    }

    #[test]
    fn chunking_never_changes_the_pieces() {
        for seed in 0..3000 {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let encoding = *[UTF_8, GBK, SHIFT_JIS, WINDOWS_1252].choose(&mut rng).unwrap();
            let separators = [None, Some("\n"), Some("\r\n"), Some("aab"), Some("aa"), Some("中"), Some("|")];
            let separator = *separators.choose(&mut rng).unwrap();
            let mut bytes = Vec::new();
            for _ in 0..rng.random_range(0..60) {
                match ["a", "a", "b", "\n", "\r", "|", "中", "é", "😀", ""].choose(&mut rng).unwrap() {
                    &"" => bytes.push(rng.random()),
                    text => bytes.extend_from_slice(&encoding.encode(text).0),
                }
            }
            let mut chunks = Vec::new();
            let mut rest = &bytes[..];
            while !rest.is_empty() {
                chunks.push(rest.split_off(..rng.random_range(0..=rest.len().min(5))).unwrap());
            }
            let framer = |limit| Framer { limit, ..Framer::new(separator, encoding) };

            let small = rng.random_range(4..20);
            let whole = pieces(framer(small), [&bytes[..]]);
            assert_eq!(pieces(framer(small), chunks.clone()), whole, "seed {seed}");
            assert!(whole.iter().all(|piece| piece.len() <= small), "seed {seed}");

            // With the limit out of reach, the standard library says what the pieces are.
            let text = encoding.decode_without_bom_handling(&bytes).0;
            let mut expected: Vec<_> = separator.map_or(vec![&*text], |at| text.split(at).collect());
            expected.pop_if(|last| last.is_empty());
            if separator == Some("\n") {
                expected.iter_mut().for_each(|line| *line = line.trim_end_matches('\r'));
            }
            assert_eq!(pieces(framer(1000), chunks), expected, "seed {seed}");
        }
    }

    #[test]
    fn invalid_bytes_lose_no_neighbour() {
        let found = pieces(Framer::new(Some("\n"), UTF_8), [&b"a\xffb\xe4\nc\xe4\xb8"[..]]);
        assert_eq!(found, ["a\u{fffd}b\u{fffd}", "c\u{fffd}"]);
    }

    #[test]
    fn long_output_is_cut_after_a_line_and_loses_nothing() {
        let text = "a line of text\n".repeat(10_000);
        let found = pieces(Framer::new(None, UTF_8), text.as_bytes().chunks(4096));
        assert_eq!(found.len(), 3);
        assert!(found.iter().all(|piece| piece.ends_with('\n')));
        assert_eq!(found.concat(), text);
    }
}
