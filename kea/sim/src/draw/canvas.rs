//! A picture with one byte for each pixel, which is quick to fill and to encode without optimisation.

use std::collections::HashMap;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};
use unifont_bitmap::Unifont;

use crate::phone::Rect;
use crate::phone::layout::{boxes, letter_box};

/// The steps from a background to a letter's colour.
const SHADES: u32 = 5;

/// The pixels of a letter that are not background: x, y and shade.
type Glyph = Vec<(i32, i32, u8)>;

pub(super) struct Canvas {
    pub width: usize,
    pub height: usize,
    /// Places in `palette`, row by row.
    pub pixels: Vec<u8>,
    pub palette: Vec<u32>,
    /// Nothing is drawn outside it.
    pub clip: Rect,
    glyphs: HashMap<(char, i32), Glyph>,
    unifont: Option<Unifont>,
}

/// `parts` hundredths of the way from one colour to another.
pub(super) fn blend(from: u32, to: u32, parts: u32) -> u32 {
    let channel =
        |shift: u32| (((from >> shift & 255) * (100 - parts) + (to >> shift & 255) * parts) / 100) << shift;
    channel(16) | channel(8) | channel(0)
}

impl Canvas {
    /// A black one.
    pub fn new(screen: Rect) -> Self {
        let (width, height) = (screen.width() as usize, screen.height() as usize);
        Self {
            width,
            height,
            pixels: vec![0; width * height],
            palette: vec![0],
            clip: screen,
            glyphs: HashMap::new(),
            unifont: None,
        }
    }

    pub fn row(&self, y: usize) -> &[u8] {
        &self.pixels[y * self.width..][..self.width]
    }

    fn ink(&mut self, colour: u32) -> u8 {
        if !self.palette.contains(&colour) && self.palette.len() < 256 {
            self.palette.push(colour);
        }
        self.palette.iter().position(|known| *known == colour).unwrap_or(0) as u8
    }

    /// Darkens everything drawn so far.
    pub fn dim(&mut self) {
        self.palette.iter_mut().for_each(|colour| *colour = blend(*colour, 0, 45));
    }

    pub fn fill(&mut self, rect: Rect, colour: u32) {
        self.round(rect, 0, colour);
    }

    /// Fills a rectangle with round corners.
    pub fn round(&mut self, rect: Rect, radius: i32, colour: u32) {
        let (shown, radius) = (rect.clip(self.clip), radius.min(rect.width() / 2).min(rect.height() / 2));
        if shown.is_empty() {
            return;
        }
        let line = vec![self.ink(colour); shown.width() as usize];
        for y in shown.top..shown.bottom {
            let into = radius - (y - rect.top).min(rect.bottom - 1 - y);
            let cut = if into > 0 { radius - (radius * radius - into * (into - 1)).isqrt() } else { 0 };
            let (left, right) = (shown.left.max(rect.left + cut), shown.right.min(rect.right - cut));
            if left < right {
                let length = (right - left) as usize;
                self.pixels[y as usize * self.width + left as usize..][..length]
                    .copy_from_slice(&line[..length]);
            }
        }
    }

    /// A line with round ends.
    pub fn stroke(&mut self, from: (i32, i32), to: (i32, i32), thickness: i32, colour: u32) {
        let steps = ((to.0 - from.0).abs().max((to.1 - from.1).abs()) * 3 / thickness.max(3)).max(1);
        for step in 0..=steps {
            let (x, y) = (from.0 + (to.0 - from.0) * step / steps, from.1 + (to.1 - from.1) * step / steps);
            self.round(
                Rect::at(x - thickness / 2, y - thickness / 2, thickness, thickness),
                thickness,
                colour,
            );
        }
    }

    /// One line of text, from its upper left corner.
    pub fn text(&mut self, text: &str, (mut left, top): (i32, i32), font: i32, colour: u32, background: u32) {
        let shades: Vec<_> =
            (0..=SHADES).map(|shade| self.ink(blend(background, colour, shade * 100 / SHADES))).collect();
        let (advance, clip) = (letter_box(font).0, self.clip);
        for letter in text.chars() {
            let glyph = self.glyphs.entry((letter, font));
            for &(x, y, shade) in
                &**glyph.or_insert_with(|| scale(&source(letter, &mut self.unifont), letter, font))
            {
                let (x, y) = (left + x, top + y);
                if clip.left <= x && x < clip.right && clip.top <= y && y < clip.bottom {
                    self.pixels[y as usize * self.width + x as usize] = shades[shade as usize];
                }
            }
            left += boxes(letter) as i32 * advance;
        }
    }
}

/// A letter as its font has it: how much of each pixel it covers, and its width. Noto is smooth but
/// has only Latin letters; Unifont has the rest.
fn source(letter: char, unifont: &mut Option<Unifont>) -> (Vec<u8>, usize) {
    let letter = if letter.is_whitespace() { ' ' } else { letter };
    if let Some(raster) = get_raster(letter, FontWeight::Regular, RasterHeight::Size32) {
        return (raster.pixels().into(), raster.width());
    }
    let bitmap = unifont.get_or_insert_with(Unifont::open).load_bitmap(letter.into());
    let width = if bitmap.is_wide() { 16 } else { 8 };
    let pixels =
        bitmap.get_bytes().iter().flat_map(|byte| (0..8).rev().map(move |bit| (byte >> bit & 1) * 200));
    // Blank rows stand for the space between lines, which Noto's letters include.
    let blank = vec![0; 2 * width];
    ([&blank[..], &pixels.collect::<Vec<_>>(), &blank].concat(), width)
}

/// Scales a letter to its box.
fn scale((source, columns): &(Vec<u8>, usize), letter: char, font: i32) -> Glyph {
    let (width, height) = letter_box(font);
    let (width, columns, lines) =
        (width * boxes(letter) as i32, *columns as i32, (source.len() / columns) as i32);
    let sample = |x: i32, y: i32| {
        if x < 0 || y < 0 || x >= columns || y >= lines {
            0
        } else {
            source[(y * columns + x) as usize] as i32
        }
    };
    let mut pixels = Vec::new();
    for y in 0..height {
        // Sixteenths of a pixel of the font.
        let down = (y * 16 + 8) * lines / height - 8;
        for x in 0..width {
            let along = (x * 16 + 8) * columns / width - 8;
            let across = |row| {
                sample(along >> 4, row) * (16 - (along & 15)) + sample((along >> 4) + 1, row) * (along & 15)
            };
            let cover =
                (across(down >> 4) * (16 - (down & 15)) + across((down >> 4) + 1) * (down & 15)) / 256;
            // Steepening the edge undoes the blur of enlarging.
            let shade = ((cover - 20) * SHADES as i32 / 150).min(SHADES as i32);
            if shade > 0 {
                pixels.push((x, y, shade as u8));
            }
        }
    }
    pixels
}
