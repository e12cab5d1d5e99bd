// A phone's screen: its screenshot or, failing that, a wireframe of its widgets.

import { report } from "./data.js";
import { clip, html, svg } from "./dom.js";

/** @import { Bounds, View, Widget } from "./data.js" */

/** @param {Bounds} bounds */
export function box({ left, top, right, bottom }) {
  return { x: left, y: top, width: Math.max(0, right - left), height: Math.max(0, bottom - top) };
}

/** @param {number | null} position */
export function viewAt(position) {
  return position === null ? null : report.views[position];
}

/** @param {{image: string | null}} view */
export function imageOf({ image }) {
  return image !== null && Object.hasOwn(report.images, image) ? report.images[image] : null;
}

/** @param {View} view */
function viewBox(view) {
  const { x, y, width, height } = box(view.display);
  return `${x} ${y} ${width || 1} ${height || 1}`;
}

/**
 * @param {Widget} widget
 * @param {number} letter The height of a line of text, in the screen's pixels.
 */
function sketch(widget, letter) {
  const area = box(widget.bounds);
  const words = (widget.text || widget.desc).replace(/\s+/g, " ");
  const touchable = widget.flags.includes("clickable");
  const size = Math.min(letter, area.height * 0.7);
  const room = Math.floor(area.width / (size * 0.56));
  const label = { x: area.x + size / 4, y: area.y + area.height / 2, "font-size": size };
  return [
    // A window hides those below it.
    widget.depth === 0 && svg("rect", { ...area, class: "window" }),
    touchable && svg("rect", { ...area, class: "touchable", rx: letter / 3 }),
    words !== "" && size > 0 && room > 1 && svg("text", label, clip(words, room)),
  ];
}

/** @param {View} view */
function wireframe(view) {
  if (!view.nodes?.length) return html("span", "blank", "No screenshot");
  const { width, height } = box(view.display);
  const letter = Math.min(width, height) / 20;
  const shapes = view.nodes.flatMap((widget) => sketch(widget, letter));
  return svg("svg", { class: "wireframe", viewBox: viewBox(view), role: "img", "aria-label": "Wireframe" }, shapes);
}

/**
 * @param {View} view
 * @param {Bounds | null} [target] Outlined.
 */
export function phone(view, target) {
  const { width, height } = box(view.display);
  const source = imageOf(view);
  // A linked screenshot is lost when the page is sent without its folder.
  const replace = () => picture.replaceWith(wireframe(view));
  /** @type {Element} */
  const picture = source ? html("img", { loading: "lazy", src: source, alt: "", error: replace }) : wireframe(view);
  const marks = svg(
    "svg",
    { class: "marks", viewBox: viewBox(view), "aria-hidden": "true" },
    // The halo keeps the outline visible on an app of any colour.
    target && ["halo", "target"].map((kind) => svg("rect", { ...box(target), class: kind })),
    svg("rect", { class: "pointed" }),
  );
  const element = html("span", "phone", picture, marks);
  element.style.setProperty("--ratio", String(width && height ? width / height : 0.5));
  return element;
}

/**
 * Shows a screen as large as the window allows, until a click or Escape.
 * @param {View} view
 * @param {Bounds | null} target
 */
export function enlarge(view, target) {
  const dialog = html("dialog", { click: () => dialog.close(), close: () => dialog.remove() }, phone(view, target));
  document.querySelector("main")?.append(dialog);
  dialog.showModal();
}

/**
 * Highlights a widget on a {@link phone}, or none.
 * @param {Element} screen
 * @param {Bounds | null} bounds
 */
export function pointAt(screen, bounds) {
  const mark = screen.querySelector(".pointed");
  for (const [name, value] of Object.entries(box(bounds ?? { left: 0, top: 0, right: 0, bottom: 0 }))) {
    mark?.setAttribute(name, String(value));
  }
}
