//! Pictures for the icons whose descriptions are common.

use super::canvas::Canvas;

/// Lines through points, in dp from the icon's centre.
type Shape = &'static [&'static [(i32, i32)]];

const RING: &[(i32, i32)] =
    &[(-2, -8), (2, -6), (4, -2), (2, 2), (-2, 4), (-6, 2), (-8, -2), (-6, -6), (-2, -8)];

/// The words that choose a shape. An earlier entry wins.
const SHAPES: &[(&[&str], Shape)] = &[
    (&["navback"], &[&[(5, -6), (-6, 0), (5, 6), (5, -6)]]),
    (&["navhome"], &[&[(0, -7), (5, -5), (7, 0), (5, 5), (0, 7), (-5, 5), (-7, 0), (-5, -5), (0, -7)]]),
    (&["navoverview"], &[&[(-6, -6), (6, -6), (6, 6), (-6, 6), (-6, -6)]]),
    (&["wifi"], &[&[(0, 7), (-9, -4), (-4, -7), (4, -7), (9, -4), (0, 7)]]),
    (&["battery"], &[&[(-4, -6), (4, -6), (4, 8), (-4, 8), (-4, -6)], &[(0, -8), (0, 8)]]),
    (&["more"], &[&[(0, -6), (0, -5)], &[(0, 0), (0, 1)], &[(0, 6), (0, 7)]]),
    (&["menu", "drawer"], &[&[(-8, -6), (8, -6)], &[(-8, 0), (8, 0)], &[(-8, 6), (8, 6)]]),
    (&["back", "up", "previous"], &[&[(-1, -7), (-8, 0), (-1, 7)], &[(-8, 0), (8, 0)]]),
    (&["next", "forward"], &[&[(1, -7), (8, 0), (1, 7)], &[(-8, 0), (8, 0)]]),
    (&["close", "clear", "cancel", "remove"], &[&[(-6, -6), (6, 6)], &[(6, -6), (-6, 6)]]),
    (&["search"], &[RING, &[(3, 3), (8, 8)]]),
    (&["add", "new", "increase"], &[&[(-7, 0), (7, 0)], &[(0, -7), (0, 7)]]),
    (&["decrease"], &[&[(-7, 0), (7, 0)]]),
    (&["done", "save", "ok"], &[&[(-8, 0), (-3, 6), (8, -6)]]),
    (
        &["delete", "trash"],
        &[&[(-7, -6), (7, -6)], &[(-2, -8), (2, -8)], &[(-5, -6), (-4, 8), (4, 8), (5, -6)]],
    ),
    (&["edit", "rename"], &[&[(-7, 7), (-6, 3), (4, -7), (7, -4), (-3, 6), (-7, 7)]]),
    (&["sort", "filter"], &[&[(-8, -6), (8, -6)], &[(-8, 0), (3, 0)], &[(-8, 6), (-2, 6)]]),
    (&["share", "send"], &[&[(7, -7), (-7, 0), (7, 7)]]),
];

/// Draws the icon that a description suggests. False if it suggests none.
pub(super) fn draw(
    canvas: &mut Canvas,
    description: &str,
    (x, y): (i32, i32),
    density: i32,
    colour: u32,
) -> bool {
    let description = description.to_lowercase();
    let named = |words: &[&str]| description.split_whitespace().any(|word| words.contains(&word));
    let Some((_, shape)) = SHAPES.iter().find(|(words, _)| named(words)) else { return false };
    let place = |(right, down): (i32, i32)| (x + right * density / 160, y + down * density / 160);
    for ends in shape.iter().flat_map(|line| line.windows(2)) {
        canvas.stroke(place(ends[0]), place(ends[1]), (density / 70).max(2), colour);
    }
    true
}
