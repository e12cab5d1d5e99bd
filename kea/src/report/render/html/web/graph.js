// The transition graph, to pan and zoom. `layout.rs` has placed its screens.

import { failuresOn, report } from "./data.js";
import { clip, counted, empty, fill, html, svg } from "./dom.js";
import { screenFacts } from "./exploration.js";
import { imageOf, phone } from "./screen.js";

/** @import { Graph, GraphEdge, GraphNode } from "./data.js" */

/** Each screenshot is decoded at full size, so they wait until no more screens than this are in view. */
const MOST_PICTURES = 50;

/**
 * Downward, it leaves the bottom of a screen for the top of another. Otherwise it bows out, clear of the way down.
 * @param {Graph} graph
 * @param {GraphNode} from
 * @param {GraphNode} to
 */
function curve({ node_width: width, node_height: height }, from, to) {
  if (from.y === to.y) {
    const side = Math.sign(to.x - from.x);
    const y = from.y + (side * height) / 2;
    const bow = y + side * Math.min(60, 24 + Math.abs(to.x - from.x) / 12);
    const [start, end] = [from.x + (side * width) / 3, to.x - (side * width) / 3];
    return `M${start} ${y}C${start} ${bow} ${end} ${bow} ${end} ${y}`;
  }
  const down = Math.sign(to.y - from.y);
  const aside = down < 0 ? width / 5 : 0;
  const [start, end] = [from.y + (down * height) / 2, to.y - (down * height) / 2];
  const middle = (start + end) / 2;
  return `M${from.x + aside} ${start}C${from.x + aside} ${middle} ${to.x + aside} ${middle} ${to.x + aside} ${end}`;
}

/**
 * @param {Graph} graph
 * @param {GraphNode} node
 * @param {() => void} choose
 */
function graphNode({ node_width: width, node_height: height }, node, choose) {
  const screen = report.screens[node.screen];
  const failures = failuresOn(screen).length;
  const source = imageOf(screen);
  const attributes = {
    class: failures > 0 ? "node failed" : "node",
    transform: `translate(${node.x - width / 2} ${node.y - height / 2})`,
    tabindex: 0,
    role: "button",
    focus: choose,
    click: choose,
  };
  return svg(
    "g",
    attributes,
    svg("title", {}, screen.label),
    svg("rect", { width, height, rx: 8 }),
    source && svg("image", { x: 6, y: 6, width: width - 12, height: height - 32 }),
    svg("text", { x: width / 2, y: source ? height - 9 : height / 2 }, clip(screen.label, 14)),
    failures > 0 && [svg("circle", { cx: width, r: 11 }), svg("text", { class: "tally", x: width, y: 4 }, String(failures))],
  );
}

/**
 * Lets the pointer, the wheel and the keys move `scene` within `frame`.
 * @param {Graph} graph
 * @param {SVGSVGElement} frame
 * @param {SVGGElement} scene
 * @param {(inView: GraphNode[]) => void} onMove
 */
function camera(graph, frame, scene, onMove) {
  let [x, y, scale] = [0, 0, 1];
  /** @type {(right: number, down: number) => void} */
  const pan = (right, down) => {
    [x, y] = [x + right, y + down];
    scene.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
    const [width, height, margin] = [frame.clientWidth, frame.clientHeight, graph.node_height * scale];
    /** @type {(at: number, length: number) => boolean} */
    const within = (at, length) => -margin < at && at < length + margin;
    onMove(graph.nodes.filter((node) => within(x + node.x * scale, width) && within(y + node.y * scale, height)));
  };
  /** @type {(factor: number, aroundX?: number, aroundY?: number) => void} */
  const zoom = (factor, aroundX = frame.clientWidth / 2, aroundY = frame.clientHeight / 2) => {
    const change = Math.min(4, Math.max(0.02, scale * factor)) / scale;
    scale *= change;
    pan((aroundX - x) * (1 - change), (aroundY - y) * (1 - change));
  };
  const fit = () => {
    const width = Math.max(...graph.nodes.map((node) => node.x)) + graph.node_width / 2;
    const height = Math.max(...graph.nodes.map((node) => node.y)) + graph.node_height / 2;
    scale = Math.min(1.25, frame.clientWidth / (width + 80), frame.clientHeight / (height + 80));
    [x, y] = [(frame.clientWidth - width * scale) / 2, (frame.clientHeight - height * scale) / 2];
    pan(0, 0);
  };
  let last = { clientX: 0, clientY: 0 };
  frame.addEventListener("pointerdown", (event) => (last = event));
  frame.addEventListener("pointermove", (event) => {
    if (event.buttons === 1 && event.isPrimary) pan(event.clientX - last.clientX, event.clientY - last.clientY);
    if (event.isPrimary) last = event;
  });
  const onWheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    const { left, top } = frame.getBoundingClientRect();
    zoom(Math.exp(-event.deltaY / 400), event.clientX - left, event.clientY - top);
  };
  frame.addEventListener("wheel", onWheel, { passive: false });
  return { pan, zoom, fit };
}

/** @param {Graph} graph */
export function graphPage(graph) {
  if (graph.nodes.length === 0) return { content: [empty("The run reached no screen.")] };
  const panel = html("aside", "card chosen");
  const placed = new Map(graph.nodes.map((node) => [node.screen, node]));
  const paths = graph.edges.map((edge) => {
    const [from, to] = [placed.get(edge.from), placed.get(edge.to)];
    const attributes = { class: edge.onward ? "edge onward" : "edge", d: from && to && curve(graph, from, to) };
    return svg("path", attributes, svg("title", {}, edge.text));
  });
  const nodes = graph.nodes.map((node) => graphNode(graph, node, () => choose(node.screen)));

  /** @param {GraphEdge} edge */
  function way(edge) {
    const target = html("button", { type: "button", click: () => choose(edge.to) }, report.screens[edge.to].label);
    return html("li", "", target, html("span", "why", `${edge.text} · ${counted(edge.times, "time")}`));
  }

  /** @param {number} position */
  function choose(position) {
    const screen = report.screens[position];
    nodes.forEach((node, at) => node.setAttribute("aria-pressed", String(graph.nodes[at].screen === position)));
    paths.forEach((path, at) => path.classList.toggle("leaving", graph.edges[at].from === position));
    const ways = graph.edges.filter((edge) => edge.from === position);
    fill(
      panel,
      html("div", "place", html("div", "shot", phone(screen)), screenFacts(screen)),
      ways.length > 0 && [html("h3", "", "Leads to"), html("ul", "ways", ways.map(way))],
    );
  }

  /** @param {GraphNode[]} inView */
  function showPictures(inView) {
    for (const node of inView.length <= MOST_PICTURES ? inView : []) {
      const blank = nodes[graph.nodes.indexOf(node)].querySelector("image:not([href])");
      blank?.setAttribute("href", imageOf(report.screens[node.screen]) ?? "");
    }
  }

  const arrow = { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 9, markerHeight: 9, orient: "auto" };
  const marker = svg("marker", { ...arrow, markerUnits: "userSpaceOnUse" }, svg("path", { d: "M0 0L8 4L0 8Z" }));
  const scene = svg("g", { class: "scene" }, paths, nodes);
  const frame = svg("svg", { "aria-label": "Transition graph" }, marker, scene);
  const { pan, zoom, fit } = camera(graph, frame, scene, showPictures);
  const controls = html(
    "div",
    "controls",
    html("button", { type: "button", "aria-label": "Zoom in", click: () => zoom(1.4) }, "+"),
    html("button", { type: "button", "aria-label": "Zoom out", click: () => zoom(1 / 1.4) }, "−"),
    html("button", { type: "button", click: fit }, "Fit"),
  );

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const move = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key];
    if (!move) return;
    event.preventDefault();
    pan(move[0], move[1]);
  }

  const all = report.screens.length;
  const shown = nodes.length < all ? `${nodes.length} of ${all} screens (utg.dot has all)` : counted(all, "screen");
  const content = [
    html("div", "title", html("h1", "", "Transitions"), html("span", "facts", `${shown}. Drag to pan, scroll to zoom. Failures are red.`)),
    html("div", "map", html("div", "card graph", frame, controls), panel),
  ];
  choose(graph.nodes[0].screen);
  return { content, onShown: fit, onKey };
}
