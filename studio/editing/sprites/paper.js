// The enlarged frame, and drawing on it with the pointer or the keys.

import { canvasOf } from "../../art.js";
import { pen } from "../../dom.js";
import { refresh } from "../../panels.js";
import { html } from "../../vendor/lit-html.js";
import { action, tickBox } from "../fields.js";
import { inksOf } from "../palette.js";
import { draw, easel, openSprite, sketch, withFrame } from "./easel.js";
import { BLACK, box, CLEAR, DARK, INK, line, mapped, painted, region, SHADE } from "./pixels.js";

/** @import { Inks } from "../../art.js" */
/** @import { Artwork, Drawing } from "../../messages.d.ts" */
/** @import { Point } from "./pixels.js" */

const PENS = [
  [INK, "Ink", "The room's colour on the Spectrum, and the lightest on the NES"],
  [SHADE, "Shade", "Ink on the Spectrum, and the second colour on the NES"],
  [DARK, "Dark", "Ink on the Spectrum, and black or the third colour on the NES"],
  [BLACK, "Black", "Hides what is behind it. This makes the mask your own"],
  [CLEAR, "Clear", "Rubs out. So does the right button"],
];
const TOOLS = ["Pencil", "Line", "Box", "Fill"];
/** @type {Record<string, Point | undefined>} */
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {{ before: Drawing, digit: string, points: Point[] } | null} */
let stroke = null;
/** @type {Point} */
let cursor = [0, 0];

/**
 * @param {Drawing} drawing
 * @returns {Required<Inks>} in which every pen looks different
 */
function distinctInks(drawing) {
  const [ink, shade] = inksOf(drawing);
  return [ink, shade, [0, 0, 0], [70, 70, 95]];
}

/**
 * @param {Artwork} sprite
 * @returns {boolean}
 */
function canDrawOn({ hasRows, drawing }) {
  return hasRows && drawing.frames[easel.frame].mirrors === null;
}

/**
 * @param {NonNullable<typeof stroke>} stroke
 * @returns {Drawing}
 */
function stroked({ before, digit, points }) {
  const { pixels, hasOwnMask } = before.frames[easel.frame];
  const isOwn = hasOwnMask || easel.isMaskByHand || digit === BLACK;
  const [start, end] = [points[0], points[points.length - 1]];
  // The outline that a shape has by default is no edge to a fill.
  const covered =
    easel.tool === "Fill"
      ? region(before, isOwn ? pixels : pixels.replaceAll(BLACK, CLEAR), end)
      : easel.tool === "Line"
        ? line(start, end)
        : easel.tool === "Box"
          ? box(start, end)
          : points.flatMap((point, at) => line(points[at - 1] ?? point, point));
  return withFrame(before, { pixels: painted(before, pixels, covered, digit), hasOwnMask: isOwn });
}

/**
 * @param {"begin" | "extend" | "end"} stage
 * @param {string} [digit]
 * @returns {void}
 */
function strike(stage, digit = easel.pen) {
  const sprite = openSprite();
  if (!sprite || !canDrawOn(sprite)) return refresh();
  if (stage === "begin") stroke ??= { before: sprite.drawing, digit, points: [] };
  if (!stroke) return refresh();
  stroke.points.push(cursor);
  void (stage === "end" ? draw : sketch)(sprite.name, stroked(stroke));
  if (stage === "end") stroke = null;
}

/**
 * @param {Partial<typeof easel>} choice
 * @returns {void}
 */
function choose(choice) {
  Object.assign(easel, choice);
  refresh();
}

/**
 * @param {Artwork} sprite
 * @returns {unknown}
 */
export function paperTools(sprite) {
  const {
    name,
    drawing,
    drawing: { width, height, frames },
  } = sprite;
  const [{ pixels, hasOwnMask }, [ink, shade, black, dark], isOff] = [
    frames[easel.frame],
    distinctInks(drawing),
    !canDrawOn(sprite),
  ];
  const pens = PENS.map(
    ([digit, label, help], at) =>
      html`<button
        type="button"
        aria-pressed=${easel.pen === digit}
        title="${help} (${at + 1})"
        @click=${() => choose({ pen: digit })}
      >
        <i class="chip" style=${digit === CLEAR ? "" : `background:rgb(${[ink, shade, dark, black][at]})`}></i>${label}
      </button>`,
  );
  /** @type {(sign: string, label: string, source: (x: number, y: number) => Point) => unknown} */
  const shift = (sign, label, source) =>
    action(sign, () => draw(name, withFrame(drawing, { pixels: mapped(drawing, pixels, source) })), { name: label, isOff });
  const automate = (/** @type {boolean} */ isOn) => {
    easel.isMaskByHand = !isOn;
    return isOn && !isOff ? draw(name, withFrame(drawing, { hasOwnMask: false })) : refresh();
  };
  return html`<div class="bar tight">
      ${pens} ${tickBox("Automatic mask", !hasOwnMask && !easel.isMaskByHand, automate, "The filled shape, grown by a pixel")}
    </div>
    <div class="bar tight">
      ${TOOLS.map(
        (tool) =>
          html`<button type="button" aria-pressed=${easel.tool === tool} @click=${() => choose({ tool })}>${tool}</button>`,
      )}
      ${shift("⇋", "Flip across", (x, y) => [width - 1 - x, y])}
      ${shift("⇅", "Flip upside down", (x, y) => [x, height - 1 - y])}
      ${shift("←", "Shift left", (x, y) => [x + 1, y])}${shift("→", "Shift right", (x, y) => [x - 1, y])}
      ${shift("↑", "Shift up", (x, y) => [x, y + 1])}${shift("↓", "Shift down", (x, y) => [x, y - 1])}
    </div>`;
}

/**
 * @param {Artwork} sprite
 * @returns {unknown}
 */
export function paperView({ drawing: { width, height } }) {
  const aim = (/** @type {PointerEvent} */ { clientX, clientY, currentTarget }) => {
    const edge = /** @type {Element} */ (currentTarget).getBoundingClientRect();
    cursor = [Math.floor(((clientX - edge.x) * width) / edge.width), Math.floor(((clientY - edge.y) * height) / edge.height)];
  };
  const begin = (/** @type {PointerEvent} */ event) => {
    aim(event);
    /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
    strike("begin", event.button === 2 ? CLEAR : easel.pen);
  };
  const follow = (/** @type {PointerEvent} */ event) => {
    const before = String(cursor);
    aim(event);
    if (stroke && String(cursor) !== before) strike("extend");
  };
  const press = (/** @type {KeyboardEvent} */ event) => {
    const [move, chosen] = [MOVES[event.key], PENS[Number(event.key) - 1]];
    if (move)
      cursor = [Math.max(0, Math.min(width - 1, cursor[0] + move[0])), Math.max(0, Math.min(height - 1, cursor[1] + move[1]))];
    if (chosen) choose({ pen: chosen[0] });
    if (!move && event.key !== " ") return;
    event.preventDefault();
    strike(move ? "extend" : "begin");
  };
  const end = () => stroke && strike("end");
  return html`<div id="paper-frame">
    <canvas
      id="paper"
      tabindex="0"
      role="application"
      aria-label="The frame. The arrows move the pen, Space draws while it is held, and 1 to 5 choose the pen."
      @pointerdown=${begin}
      @pointermove=${follow}
      @lostpointercapture=${end}
      @keydown=${press}
      @focus=${() => refresh()}
      @keyup=${(/** @type {KeyboardEvent} */ { key }) => key === " " && end()}
      @blur=${end}
      @contextmenu=${(/** @type {Event} */ event) => event.preventDefault()}
    ></canvas>
  </div>`;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Drawing} drawing
 * @returns {void}
 */
export function paintPaper(canvas, drawing) {
  const [{ width, height, frames }, { clientWidth = 0, clientHeight = 0 }] = [drawing, canvas.parentElement ?? {}];
  const zoom = Math.max(3, Math.min(32, Math.floor(Math.min(clientWidth / width, clientHeight / height))));
  [canvas.width, canvas.height] = [width * zoom, height * zoom];
  const context = Object.assign(pen(canvas), { imageSmoothingEnabled: false });
  context.drawImage(canvasOf(frames[easel.frame].pixels, width, distinctInks(drawing)), 0, 0, canvas.width, canvas.height);
  for (let at = 1; at < Math.max(width, height); at++) {
    context.fillStyle = at % 8 === 0 ? "#a6b4ff70" : "#80809038";
    context.fillRect(at * zoom, 0, 1, canvas.height);
    context.fillRect(0, at * zoom, canvas.width, 1);
  }
  Object.assign(context, { strokeStyle: "#ffb020", lineWidth: 2 });
  if (canvas.matches(":focus-visible")) context.strokeRect(cursor[0] * zoom + 1, cursor[1] * zoom + 1, zoom - 1, zoom - 1);
}
