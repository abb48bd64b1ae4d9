// A drawing that can be dragged and zoomed. Boxes are {left, top, right, bottom}, in the drawing's units.
import { button, clamp, html, svg } from "./dom.js";

const MARGIN = 24;
const GLIDE_MS = 180;

export const boxAround = (boxes) => boxes.reduce((a, b) => ({
  left: Math.min(a.left, b.left), top: Math.min(a.top, b.top),
  right: Math.max(a.right, b.right), bottom: Math.max(a.bottom, b.bottom),
}));

export const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

export class Stage {
  /** `paint(visible box, scale)` returns the elements in sight. A click on one with an `act` calls that. */
  constructor(label, paint, resized) {
    Object.assign(this, { paint, x: 0, y: 0, scale: 1, width: 0, height: 0 });
    this.layer = svg("g");
    this.picture = svg("svg", { role: "img", "aria-label": label }, this.layer);
    this.tools = html("div", { class: "tools" },
      button("Zoom out", "−", () => this.zoom(1 / 1.4)),
      button("Zoom in", "+", () => this.zoom(1.4)),
      button("Fit", "Fit", () => this.fit()));
    this.legend = html("div", { class: "legend" });
    this.element = html("div", { class: "stage" }, html("div", { class: "canvas" }, this.picture),
      html("footer", {}, this.legend, this.tools));
    this.picture.onpointerdown = (event) => this.drag(event);
    this.picture.addEventListener("wheel", (event) => {
      event.preventDefault();
      const { left, top } = this.picture.getBoundingClientRect();
      this.zoom(Math.exp(-event.deltaY / 400), event.clientX - left, event.clientY - top);
    }, { passive: false });
    this.observer = new ResizeObserver(([{ contentRect }]) => {
      [this.width, this.height] = [contentRect.width, contentRect.height];
      if (this.width) resized();
    });
    this.observer.observe(this.picture.parentNode);
  }

  get visible() {
    const { x, y, scale, width, height } = this;
    return { left: -x / scale, top: -y / scale, right: (width - x) / scale, bottom: (height - y) / scale };
  }

  get fittingScale() {
    const { left, top, right, bottom } = this.bounds;
    return Math.min((this.width - 2 * MARGIN) / (right - left), (this.height - MARGIN) / (bottom - top), 1.25);
  }

  draw() {
    if (!this.width || !this.bounds) return;
    this.layer.setAttribute("transform", `translate(${this.x} ${this.y}) scale(${this.scale})`);
    this.layer.replaceChildren(svg("g", {}, this.paint(this.visible, this.scale)));
  }

  /** The offsets that show `box`, a little below the middle, with no room wasted past the drawing's edges. */
  offsetsFor({ left, top, right, bottom }) {
    const { bounds, scale, width, height } = this;
    const [leftmost, rightmost] = [width - bounds.right * scale, -bounds.left * scale];
    const x = leftmost > rightmost ? (leftmost + rightmost) / 2 : clamp((width - (left + right) * scale) / 2, leftmost, rightmost);
    const y = Math.min(0.62 * height - (top + bottom) * scale / 2, height - 8 - bottom * scale);
    return [x, Math.min(Math.max(y, height - bounds.bottom * scale), MARGIN - bounds.top * scale)];
  }

  centre(box, scale) {
    cancelAnimationFrame(this.gliding);
    this.scale = scale;
    [this.x, this.y] = this.offsetsFor(box);
    this.draw();
  }

  fit() {
    this.centre(this.bounds, this.fittingScale);
  }

  /** Moves only if `box` is not in full view. A short way is glided, so that the eye can follow. */
  reveal(box) {
    cancelAnimationFrame(this.gliding);
    const seen = this.visible;
    const isOut = (low, high) => box[low] < seen[low] || box[high] > seen[high];
    const [[toX, toY], x, y] = [this.offsetsFor(box), this.x, this.y];
    const [dx, dy] = [isOut("left", "right") ? toX - x : 0, isOut("top", "bottom") ? toY - y : 0];
    const jumps = !(dx || dy) || Math.hypot(dx, dy) > this.width || matchMedia("(prefers-reduced-motion)").matches;
    const began = performance.now();
    const glide = () => {
      const share = jumps ? 1 : Math.min(1, 0.3 + (performance.now() - began) / GLIDE_MS);
      [this.x, this.y] = [x + dx * share, y + dy * share];
      this.draw();
      if (share < 1) this.gliding = requestAnimationFrame(glide);
    };
    glide();
  }

  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const scale = clamp(this.scale * factor, Math.min(this.fittingScale, 0.3), 3);
    this.x = x - (x - this.x) * scale / this.scale;
    this.y = y - (y - this.y) * scale / this.scale;
    this.scale = scale;
    this.draw();
  }

  drag(down) {
    const { x, y, picture } = this;
    let act = down.composedPath().find((element) => element.act)?.act;
    picture.setPointerCapture(down.pointerId);
    picture.onpointermove = ({ clientX, clientY }) => {
      const [dx, dy] = [clientX - down.clientX, clientY - down.clientY];
      if (act && Math.hypot(dx, dy) < 5) return;
      [act, this.x, this.y] = [null, x + dx, y + dy];
      this.draw();
    };
    picture.onpointerup = picture.onpointercancel = ({ type }) => {
      picture.onpointermove = picture.onpointerup = null;
      if (type === "pointerup") act?.();
    };
  }

  dispose() {
    this.observer.disconnect();
    cancelAnimationFrame(this.gliding);
  }
}
