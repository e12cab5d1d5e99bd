//! Painting over parts of a screenshot.

use std::io::Cursor;

use png::{BitDepth, ColorType, Compression, Filter, Transformations};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::{DecoderOptions, JpegScale};

use crate::device::Image;
use crate::screen::Bounds;

const GREY: u8 = 128;
/// Letters overhang their widgets, and JPEG smears them over a block.
const MARGIN_PX: i64 = 8;
/// An 8K display has fewer.
const MOST_BYTES: usize = 160 << 20;

struct Pixels {
    bytes: Vec<u8>,
    width: usize,
    height: usize,
}

/// `None` if the image cannot be read, or is not of this display.
pub fn cover(image: &Image, display: Bounds, areas: &[Bounds]) -> Option<Image> {
    let mut pixels = if image.extension == "png" { read_png(&image.bytes) } else { read_jpeg(&image.bytes) }?;
    let (width, height) = (pixels.width as i64, pixels.height as i64);
    let (across, down) = (i64::from(display.width()), i64::from(display.height()));
    // It may be scaled. Of another shape, it was taken after a turn.
    if display.is_empty() || (width * down - height * across).abs() * 100 > width * down {
        return None;
    }
    let channels = pixels.bytes.len().checked_div(pixels.width * pixels.height)?;
    for area in areas {
        let x = |at: i32, margin: i64| {
            (i64::from(at - display.left) * width / across + margin).clamp(0, width) as usize
        };
        let y = |at: i32, margin: i64| {
            (i64::from(at - display.top) * height / down + margin).clamp(0, height) as usize
        };
        let columns = x(area.left, -MARGIN_PX) * channels..x(area.right, MARGIN_PX) * channels;
        let paint = [GREY, GREY, GREY, u8::MAX].get(..channels)?.repeat(columns.len() / channels);
        for row in y(area.top, -MARGIN_PX)..y(area.bottom, MARGIN_PX) {
            pixels.bytes[row * pixels.width * channels..].get_mut(columns.clone())?.copy_from_slice(&paint);
        }
    }
    Some(Image { bytes: write_png(&pixels, channels)?, extension: "png" })
}

fn read_png(bytes: &[u8]) -> Option<Pixels> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().ok()?;
    let mut bytes = vec![0; reader.output_buffer_size().filter(|size| *size <= MOST_BYTES)?];
    let frame = reader.next_frame(&mut bytes).ok()?;
    bytes.truncate(frame.buffer_size());
    Some(Pixels { bytes, width: frame.width as usize, height: frame.height as usize })
}

/// At half its size, since tests are built without optimisation and a phone has millions of pixels.
fn read_jpeg(bytes: &[u8]) -> Option<Pixels> {
    let options = DecoderOptions::default().jpeg_set_scale(JpegScale::Half);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().ok()?;
    decoder.output_buffer_size().filter(|size| *size <= MOST_BYTES)?;
    let (width, height) = decoder.output_dimensions()?;
    Some(Pixels { bytes: decoder.decode().ok()?, width, height })
}

fn write_png(pixels: &Pixels, channels: usize) -> Option<Vec<u8>> {
    let colors = [ColorType::Grayscale, ColorType::GrayscaleAlpha, ColorType::Rgb, ColorType::Rgba];
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixels.width as u32, pixels.height as u32);
    encoder.set_color(*colors.get(channels.checked_sub(1)?)?);
    encoder.set_depth(BitDepth::Eight);
    encoder.set_compression(Compression::Fast);
    encoder.set_filter(Filter::Up);
    let mut writer = encoder.write_header().ok()?;
    writer.write_image_data(&pixels.bytes).ok()?;
    writer.finish().ok()?;
    Some(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn black(width: usize, height: usize) -> Image {
        let pixels = Pixels { bytes: vec![0; width * height * 3], width, height };
        Image { bytes: write_png(&pixels, 3).unwrap(), extension: "png" }
    }

    #[test]
    fn an_area_is_covered_at_the_scale_of_the_image() {
        let areas = [Bounds::new(40, 100, 9000, 120)];
        let covered = cover(&black(50, 100), Bounds::new(0, 0, 100, 200), &areas).unwrap();
        let pixels = read_png(&covered.bytes).unwrap();
        let at = |(x, y): (usize, usize)| pixels.bytes[(y * 50 + x) * 3];
        assert_eq!([(20, 50), (49, 59), (10, 55), (30, 40), (30, 70)].map(at), [GREY, GREY, 0, 0, 0]);
    }

    #[test]
    fn an_image_that_cannot_be_covered_is_withheld() {
        let display = Bounds::new(0, 0, 100, 200);
        let mut cut = black(50, 100);
        cut.bytes.truncate(60);
        for image in [black(100, 50), cut, Image { bytes: b"\xff\xd8\xff junk".to_vec(), extension: "jpg" }] {
            assert!(cover(&image, display, &[display]).is_none());
        }
    }
}
