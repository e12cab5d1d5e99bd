//! Baseline JPEG for pictures that are mostly flat. A general encoder takes seconds for a screen in
//! a debug build; this one transforms only the blocks that have detail, each kind once.

use std::collections::HashMap;
use std::f32::consts::PI;

use super::canvas::Canvas;

/// A block's first coefficient, and the codes of the others with their lengths.
type Coded = (i32, Vec<(u32, u32)>);

/// The coefficients' rows and columns, in the order of the file.
fn zigzag() -> Vec<(usize, usize)> {
    let mut order: Vec<_> = (0..64).map(|at| (at / 8, at % 8)).collect();
    order.sort_by_key(|&(row, column)| (row + column, if (row + column) % 2 == 1 { row } else { column }));
    order
}

fn quantum((row, column): (usize, usize)) -> u8 {
    if row + column == 0 { 8 } else { 10 + 4 * (row + column) as u8 }
}

/// A Huffman table: its symbols, shortest code first, each with its length.
struct Table {
    symbols: Vec<(u8, u32)>,
    codes: [(u32, u32); 256],
}

impl Table {
    fn new(mut symbols: Vec<(u8, u32)>) -> Self {
        symbols.sort_by_key(|&(_, length)| length);
        let (mut codes, mut next, mut last) = ([(0, 0); 256], 0, 0);
        for &(symbol, length) in &symbols {
            next <<= length - last;
            codes[usize::from(symbol)] = (next, length);
            (next, last) = (next + 1, length);
        }
        Self { symbols, codes }
    }

    fn segment(&self, class: u8) -> Vec<u8> {
        let counts =
            (1..=16).map(|length| self.symbols.iter().filter(|symbol| symbol.1 == length).count() as u8);
        [class].into_iter().chain(counts).chain(self.symbols.iter().map(|symbol| symbol.0)).collect()
    }

    /// The code for `value` after `zeros` zeros.
    fn code(&self, zeros: u32, value: i32) -> (u32, u32) {
        let size = 32 - value.unsigned_abs().leading_zeros();
        let (code, length) = self.codes[(zeros << 4 | size) as usize];
        let bits = if value < 0 { value - 1 } else { value } as u32 & ((1 << size) - 1);
        (code << size | bits, length + size)
    }
}

struct Encoder {
    first: Table,
    others: Table,
    order: Vec<(usize, usize)>,
    cosines: [[f32; 8]; 8],
    bytes: Vec<u8>,
    bits: u64,
    count: u32,
    previous: [i32; 3],
}

impl Encoder {
    fn new() -> Self {
        let first = Table::new((0..12).map(|size| (size, if size == 0 { 1 } else { 5 })).collect());
        let pairs = (0..16).flat_map(|zeros| (1..=10).map(move |size| (zeros << 4 | size, zeros, size)));
        let pairs = pairs.map(|(symbol, zeros, size)| match (zeros, size) {
            (0, ..=3) => (symbol, 3),
            (0, ..=5) | (1, ..=2) => (symbol, 5),
            (..=4, ..=4) => (symbol, 8),
            _ => (symbol, 10),
        });
        let others = Table::new([(0, 2), (0xF0, 10)].into_iter().chain(pairs).collect());
        let cosine = |u: usize, x: usize| {
            ((2 * x + 1) as f32 * u as f32 * PI / 16.0).cos() / if u == 0 { 8f32.sqrt() } else { 2.0 }
        };
        let cosines = std::array::from_fn(|u| std::array::from_fn(|x| cosine(u, x)));
        Self {
            first,
            others,
            order: zigzag(),
            cosines,
            bytes: Vec::new(),
            bits: 0,
            count: 0,
            previous: [0; 3],
        }
    }

    fn put(&mut self, (code, length): (u32, u32)) {
        self.bits = self.bits << length | code as u64;
        self.count += length;
        while self.count >= 8 {
            self.count -= 8;
            let byte = (self.bits >> self.count) as u8;
            self.bytes.push(byte);
            if byte == 0xFF {
                self.bytes.push(0);
            }
        }
    }

    /// Transforms each row, and turns the result on its side.
    fn pass(&self, rows: &[[f32; 8]; 8]) -> [[f32; 8]; 8] {
        let mut turned = [[0.0; 8]; 8];
        for (y, s) in rows.iter().enumerate() {
            let (even, odd) = (
                [s[0] + s[7], s[1] + s[6], s[2] + s[5], s[3] + s[4]],
                [s[0] - s[7], s[1] - s[6], s[2] - s[5], s[3] - s[4]],
            );
            let mut u = 0;
            while u < 8 {
                let (c, h) = (&self.cosines[u], if u % 2 == 0 { &even } else { &odd });
                turned[u][y] = c[0] * h[0] + c[1] * h[1] + c[2] * h[2] + c[3] * h[3];
                u += 1;
            }
        }
        turned
    }

    fn transform(&self, block: &[u8; 64], levels: &[f32]) -> Coded {
        let (mut samples, mut flat, mut at) = ([[0.0; 8]; 8], true, 0);
        while at < 64 {
            samples[at / 8][at % 8] = levels[block[at] as usize];
            flat &= (samples[at / 8][at % 8] - samples[0][0]).abs() < 4.0;
            at += 1;
        }
        let (mut codes, mut zeros) = (Vec::new(), 0);
        if flat {
            return (samples[0][0].round() as i32, vec![self.others.codes[0]]);
        }
        let coefficients = self.pass(&self.pass(&samples));
        for &(row, column) in &self.order[1..] {
            let value = (coefficients[row][column] / quantum((row, column)) as f32).round() as i32;
            if value == 0 {
                zeros += 1;
                continue;
            }
            codes.extend(std::iter::repeat_n(self.others.codes[0xF0], zeros as usize / 16));
            codes.push(self.others.code(zeros % 16, value));
            zeros = 0;
        }
        codes.extend((zeros > 0).then_some(self.others.codes[0]));
        ((coefficients[0][0] / 8.0).round() as i32, codes)
    }

    fn block(&mut self, components: &[Coded; 3]) {
        for (at, (first, codes)) in components.iter().enumerate() {
            self.put(self.first.code(0, first - self.previous[at]));
            self.previous[at] = *first;
            codes.iter().for_each(|code| self.put(*code));
        }
    }
}

pub(super) fn encode(canvas: &Canvas) -> Vec<u8> {
    let mut encoder = Encoder::new();
    let weights = [[0.299, 0.587, 0.114, -128.0], [-0.1687, -0.3313, 0.5, 0.0], [0.5, -0.4187, -0.0813, 0.0]];
    let levels = weights.map(|[red, green, blue, shift]: [f32; 4]| {
        let level =
            |[_, r, g, b]: [u8; 4]| red * f32::from(r) + green * f32::from(g) + blue * f32::from(b) + shift;
        canvas.palette.iter().map(|colour| level(colour.to_be_bytes())).collect::<Vec<_>>()
    });
    let mut known: HashMap<[u8; 64], [Coded; 3]> = HashMap::new();
    for top in (0..canvas.height).step_by(8) {
        let rows: [&[u8]; 8] = std::array::from_fn(|y| canvas.row((top + y).min(canvas.height - 1)));
        let mut left = 0;
        while left < canvas.width {
            let mut block = [0; 64];
            for (line, row) in block.chunks_exact_mut(8).zip(rows) {
                line.copy_from_slice(&row[left.min(canvas.width - 8)..][..8]);
            }
            let coded = known
                .entry(block)
                .or_insert_with(|| levels.each_ref().map(|levels| encoder.transform(&block, levels)));
            encoder.block(coded);
            left += 8;
            if coded.iter().any(|(_, codes)| codes.len() > 1) {
                continue;
            }
            // After a flat block, each one like it is three times "no change, no detail".
            for blocks in [16, 4, 1] {
                let span = blocks * 8;
                while left + span <= canvas.width
                    && rows.iter().all(|row| row[left - 8..][..span] == row[left..][..span])
                {
                    (0..blocks).for_each(|_| encoder.put((0, 9)));
                    left += span;
                }
            }
        }
    }
    encoder.put((0x7F, 7));

    let [height, width] = [canvas.height, canvas.width].map(|side| (side as u16).to_be_bytes());
    let segments = [
        (0xE0, b"JFIF\0\x01\x01\0\0\x01\0\x01\0\0".to_vec()),
        (0xDB, [0].into_iter().chain(encoder.order.iter().copied().map(quantum)).collect()),
        (0xC0, [&[8], &height[..], &width, &[3, 1, 0x11, 0, 2, 0x11, 0, 3, 0x11, 0]].concat()),
        (0xC4, [encoder.first.segment(0), encoder.others.segment(0x10)].concat()),
        (0xDA, vec![3, 1, 0, 2, 0, 3, 0, 0, 63, 0]),
    ];
    let mut jpeg = vec![0xFF, 0xD8];
    for (marker, data) in segments {
        jpeg.extend([&[0xFF, marker], &(data.len() as u16 + 2).to_be_bytes(), &data[..]].concat());
    }
    [&jpeg[..], &encoder.bytes, &[0xFF, 0xD9]].concat()
}
