// The live screen of `cargo kea drive`. It sends the same commands that a person types.

/**
 * @typedef {{left: number, top: number, right: number, bottom: number}} Area
 * @typedef {{selector: string, text: string, desc: string}} Words
 * @typedef {Record<"editable" | "clickable" | "long_clickable" | "checkable" | "checked", boolean>} Flags
 * @typedef {{line: string, node: Words & Flags, exposed: Area | null}} Widget
 * @typedef {{display: Area, widgets: Widget[]}} Shown
 * @typedef {{status: string, text: string, screen: Shown | null, image: string | null}} Reply
 */

const REFRESH_MS = 1000;
/** A pointer that moves further than this share of the display swipes. */
const LEAST_SWIPE = 0.04;

const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const [phone, pointed] = [element("phone"), element("pointed")];
const input = /** @type {HTMLInputElement} */ (element("line"));
/** @type {Shown} */
let shown = { display: { left: 0, top: 0, right: 1, bottom: 1 }, widgets: [] };
/** Commands go one at a time, so that no picture is older than the last action. */
let queue = Promise.resolve();

/**
 * @param {string} line
 * @returns {Promise<Reply>}
 */
async function ask(line) {
  try {
    return await (await fetch(`command${location.search}`, { method: "POST", body: line })).json();
  } catch {
    return { status: "refused", text: "The session has ended.", screen: null, image: null };
  }
}

/** @param {Pick<Reply, "status" | "text">} reply A property that applies gets a button. */
function say({ status, text }) {
  const lines = text.split(/^/m).flatMap((line) => {
    const name = line.match(/^(\S+): applies here$/m)?.[1];
    if (!name) return [line];
    const button = Object.assign(document.createElement("button"), { textContent: "Check" });
    button.addEventListener("click", () => send(`check ${name}`));
    return [line.trimEnd(), button, "\n"];
  });
  element("said").className = status;
  element("said").replaceChildren(...lines);
}

/** @param {string} text */
function copy(text) {
  navigator.clipboard.writeText(text).then(
    () => say({ status: "done", text: `Copied:\n${text}` }),
    () => say({ status: "refused", text: `The browser does not let this page copy. Select it here:\n${text}` }),
  );
}

/**
 * @param {string} id
 * @param {string} text Setting the same again would drop the reader's selection.
 */
function update(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

async function refresh() {
  const reply = await ask("screenshot");
  if (!reply.screen) return say(reply);
  shown = reply.screen;
  phone.style.setProperty("--ratio", String(shown.display.right / shown.display.bottom));
  if (reply.image) element("picture").setAttribute("src", reply.image);
  else element("picture").removeAttribute("src");
  update("code", (await ask("code")).text);
}

/** @param {string} line */
function send(line) {
  pointed.hidden = true;
  document.body.ariaBusy = "true";
  queue = queue.then(async () => say(await ask(line))).then(refresh).then(() => {
    document.body.ariaBusy = "false";
  });
}

/** @param {MouseEvent} event Gives shares of the display's width and height. */
function sharesOf(event) {
  const { left, top, width, height } = phone.getBoundingClientRect();
  return [(event.clientX - left) / width, (event.clientY - top) / height].map((share) => Math.min(1, Math.max(0, share)));
}

/** @param {MouseEvent} event Gives the widget that a touch there would go to, or its label. */
function widgetAt(event) {
  const [across, down] = sharesOf(event);
  const [x, y] = [across * shown.display.right, down * shown.display.bottom];
  const under = shown.widgets.filter(({ exposed: it }) => it && it.left <= x && x < it.right && it.top <= y && y < it.bottom);
  const takesTouches = (/** @type {Widget} */ { node }) => node.clickable || node.long_clickable;
  const fromReceiver = under.slice(Math.max(0, under.findLastIndex(takesTouches)));
  // Empty layouts often lie over what people see.
  return fromReceiver.findLast((widget) => takesTouches(widget) || widget.node.text || widget.node.desc) ?? under.at(-1);
}

/** @param {Widget} widget Gives the field that it is, or that it is the label in. */
function fieldOf({ exposed: inner }) {
  const holds = (/** @type {Area} */ outer) =>
    inner && outer.left <= inner.left && outer.top <= inner.top && inner.right <= outer.right && inner.bottom <= outer.bottom;
  return shown.widgets.findLast(({ node, exposed }) => node.editable && exposed && holds(exposed));
}

/** @param {Widget} widget Gives the command that expects it as it is now. */
function expectation({ node: { selector, text, editable, checkable, checked } }) {
  const quoted = JSON.stringify(text);
  if (checkable) return `expect ${selector}.checked(${checked})`;
  return (text || editable) && !selector.includes(quoted) ? `expect ${selector} ${quoted}` : `expect ${selector}`;
}

/** @param {Widget} widget */
function click(widget) {
  const meaning = /** @type {HTMLInputElement} */ (document.querySelector('[name="click"]:checked')).value;
  const field = fieldOf(widget);
  if (meaning === "copy") copy(widget.node.selector);
  else if (meaning === "expect") send(expectation(widget));
  else if (!field) send(`tap ${widget.node.selector}`);
  else {
    input.value = `type ${field.node.selector} `;
    input.focus();
  }
}

phone.addEventListener("pointermove", (event) => {
  const widget = widgetAt(event);
  pointed.hidden = !widget?.exposed;
  if (!widget?.exposed) return;
  const [{ left, top, right, bottom }, { right: width, bottom: height }] = [widget.exposed, shown.display];
  const edges = [top / height, 1 - right / width, 1 - bottom / height, left / width];
  pointed.style.inset = edges.map((share) => `${share * 100}%`).join(" ");
  update("selector", widget.line.trim());
});
phone.addEventListener("pointerleave", () => (pointed.hidden = true));

let start = [0, 0];
phone.addEventListener("pointerdown", (event) => (start = sharesOf(event)));
phone.addEventListener("click", (event) => {
  const [end, widget] = [sharesOf(event), widgetAt(event)];
  if (Math.hypot(end[0] - start[0], end[1] - start[1]) > LEAST_SWIPE) {
    const [from, to] = [start, end].map((point) => point.map((share) => Math.round(share * 1000)));
    send(JSON.stringify({ do: "swipe_between", from, to, ms: 400 }));
  } else if (widget) {
    click(widget);
  }
});
phone.addEventListener("contextmenu", (event) => {
  event.preventDefault();
  const widget = widgetAt(event);
  if (widget) send(`long-press ${widget.node.selector}`);
});
phone.addEventListener("wheel", (event) => {
  event.preventDefault();
  // One turn of a wheel is many events.
  if (document.body.ariaBusy !== "true" && event.deltaY !== 0) send(`swipe ${event.deltaY > 0 ? "up" : "down"}`);
});
element("copy").addEventListener("click", () => copy(element("code").textContent ?? ""));
for (const button of document.querySelectorAll("button[data-line]")) {
  button.addEventListener("click", () => send(button.getAttribute("data-line") ?? ""));
}
element("form").addEventListener("submit", (event) => {
  event.preventDefault();
  if (input.value.trim() !== "") send(input.value);
  input.value = "";
});

async function keepFresh() {
  if (!document.hidden) await (queue = queue.then(refresh));
  setTimeout(keepFresh, REFRESH_MS);
}
keepFresh();

export {};
