//! PNG for pictures that are mostly flat. A general encoder takes seconds for a screen in a debug
//! build; this one only looks for runs and for rows like the last.

use super::canvas::Canvas;

const LENGTH_BASES: [usize; 29] = [
    3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 15, 17, 19, 23, 27, 31, 35, 43, 51, 59, 67, 83, 99, 115, 131, 163, 195,
    227, 258,
];
const ADLER: u64 = 65_521;

/// A zlib stream of one block, with the fixed codes.
struct Deflate {
    bytes: Vec<u8>,
    bits: u32,
    count: u32,
    adler: (u64, u64),
}

impl Deflate {
    fn put(&mut self, value: u32, count: u32) {
        self.bits |= value << self.count;
        self.count += count;
        while self.count >= 8 {
            self.bytes.push(self.bits as u8);
            self.bits >>= 8;
            self.count -= 8;
        }
    }

    fn symbol(&mut self, symbol: u32) {
        let (code, count) = match symbol {
            0..=143 => (0x30 + symbol, 8),
            144..=255 => (0x190 + symbol - 144, 9),
            256..=279 => (symbol - 256, 7),
            _ => (0xC0 + symbol - 280, 8),
        };
        self.put(code.reverse_bits() >> (32 - count), count);
    }

    fn run(&mut self, byte: u8, length: usize) {
        let (n, value, (low, high)) = (length as u64, u64::from(byte), self.adler);
        self.adler = ((low + n * value) % ADLER, (high + n * low + value * n * (n + 1) / 2) % ADLER);
        self.symbol(byte.into());
        let mut left = length - 1;
        while left >= 3 {
            let taken = left.min(258);
            let code = LENGTH_BASES.partition_point(|base| *base <= taken) - 1;
            self.symbol(257 + code as u32);
            let extra = if code < 8 || code == 28 { 0 } else { code as u32 / 4 - 1 };
            // The five zero bits after the length are the distance, 1.
            self.put((taken - LENGTH_BASES[code]) as u32, extra + 5);
            left -= taken;
        }
        (0..left).for_each(|_| self.symbol(byte.into()));
    }
}

pub(super) fn encode(canvas: &Canvas) -> Vec<u8> {
    let mut deflate = Deflate { bytes: vec![0x78, 0x01], bits: 0b011, count: 3, adler: (1, 0) };
    for y in 0..canvas.height {
        let row = canvas.row(y);
        let repeats = y > 0 && row == canvas.row(y - 1);
        deflate.run(if repeats { 2 } else { 0 }, 1);
        if repeats {
            deflate.run(0, row.len());
            continue;
        }
        let mut start = 0;
        while start < row.len() {
            let mut end = start + 1;
            while end < row.len() && row[end] == row[start] {
                let leaps = end - start >= 16
                    && end + 16 <= row.len()
                    && row[end..end + 16] == row[start..start + 16];
                end += if leaps { 16 } else { 1 };
            }
            deflate.run(row[start], end - start);
            start = end;
        }
    }
    deflate.symbol(256);
    deflate.put(0, 7);
    deflate.bytes.extend(((deflate.adler.1 << 16 | deflate.adler.0) as u32).to_be_bytes());

    let size = [canvas.width, canvas.height].map(|side| (side as u32).to_be_bytes());
    let header = [size.as_flattened(), &[8, 3, 0, 0, 0]].concat();
    let palette: Vec<_> =
        canvas.palette.iter().flat_map(|colour| colour.to_be_bytes().into_iter().skip(1)).collect();
    let mut png = b"\x89PNG\r\n\x1a\n".to_vec();
    for (kind, data) in
        [(b"IHDR", header), (b"PLTE", palette), (b"IDAT", deflate.bytes), (b"IEND", Vec::new())]
    {
        let mut crc = flate2::Crc::new();
        crc.update(kind);
        crc.update(&data);
        png.extend_from_slice(
            &[&(data.len() as u32).to_be_bytes(), kind, &data[..], &crc.sum().to_be_bytes()].concat(),
        );
    }
    png
}
