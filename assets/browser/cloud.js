// Points in two or three dimensions, to turn, zoom, click and lasso. It is a plain canvas, so it needs no WebGL.
import { button, choice, clamp, html } from "./dom.js";
import { colourBar, viridis } from "./scale.js";

// Okabe and Ito's colours. Categories past the seventh take them again, in another shape.
const CATEGORY_COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8ac1e"];
const SHAPES = ["●", "■"];
const NAMED_CATEGORIES = CATEGORY_COLOURS.length * SHAPES.length;
const OTHER_COLOUR = "#8a8fa3";
const REACH = 18;
const HOME = { zoom: 1, panX: 0, panY: 0, yaw: 0.6, pitch: 0.35 };

export class Cloud {
  constructor(host) {
    Object.assign(this, { host, lassos: false, ...HOME });
    this.canvas = html("canvas", { role: "img", "aria-label": "The latent space" });
    this.tip = html("div", { class: "tip", hidden: true });
    this.legend = html("div", { class: "legend" });
    host.className = "cloud";
    host.append(html("div", { class: "stage" }, html("div", { class: "canvas" }, this.canvas, this.tip),
      html("footer", {}, this.legend, html("div", { class: "tools" },
        choice(["Move", "Lasso"], (name) => (this.lassos = name === "Lasso")),
        button("Fit", "Fit", () => (Object.assign(this, HOME), this.draw()))))));
    this.canvas.onpointerdown = (event) => this.press(event);
    this.canvas.onpointermove = (event) => (this.dragging ? this.drag(event) : this.hover(event));
    this.canvas.onpointerup = (event) => this.release(event);
    this.canvas.onpointerleave = () => (this.tip.hidden = true);
    this.canvas.addEventListener("wheel", (event) => this.magnify(event), { passive: false });
    this.observer = new ResizeObserver(() => this.draw());
    this.observer.observe(this.canvas.parentNode);
  }

  update(data) {
    if (data.identity !== this.data?.identity) Object.assign(this, HOME);
    this.data = data;
    const { values } = data;
    if (typeof values[0] === "number") {
      const [low, high] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
      this.looks = values.map((value) => ({ colour: viridis((value - low) / (high - low || 1)), shape: 0 }));
      this.legend.replaceChildren(colourBar(`${data.property} ${+low.toFixed(2)}`, `${+high.toFixed(2)}`));
    } else {
      const counts = new Map();
      for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
      const names = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a)).slice(0, NAMED_CATEGORIES);
      const looks = new Map(names.map((name, rank) =>
        [name, { colour: CATEGORY_COLOURS[rank % CATEGORY_COLOURS.length], shape: Math.floor(rank / CATEGORY_COLOURS.length) }]));
      const other = { colour: OTHER_COLOUR, shape: 0 };
      this.looks = values.map((value) => looks.get(value) ?? other);
      const keys = [...looks, ...(counts.size > names.length ? [[`${counts.size - names.length} others`, other]] : [])];
      this.legend.replaceChildren(...keys.map(([name, { colour, shape }]) =>
        html("span", { class: "category", title: name }, html("b", { style: `color: ${colour}` }, SHAPES[shape]), name)));
    }
    this.draw();
  }

  /** From a point to the canvas. The frame is given with the data, so it can hold still while they move. */
  projector(width, height) {
    const { low, high } = this.data.frame;
    const [cosYaw, sinYaw, cosPitch, sinPitch] = [this.yaw, this.pitch].flatMap((a) => [Math.cos(a), Math.sin(a)]);
    return (point) => {
      let [x, y, z] = point.map((value, axis) => (value - (low[axis] + high[axis]) / 2) / (high[axis] - low[axis] || 1));
      let [across, up] = [width - 70, height - 50];
      if (z !== undefined) {
        [x, z] = [x * cosYaw + z * sinYaw, z * cosYaw - x * sinYaw];
        [y, z] = [y * cosPitch - z * sinPitch, z * cosPitch + y * sinPitch];
        across = up = Math.min(width, height) * 0.66 * (1 + z / 5);
      }
      return [width / 2 + this.panX + x * across * this.zoom, height / 2 + this.panY - y * up * this.zoom, 1 + (z ?? 0) / 2];
    };
  }

  draw() {
    const { canvas, data } = this;
    const { clientWidth: width, clientHeight: height } = canvas.parentNode;
    if (!data || !width) return;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pen = canvas.getContext("2d");
    const { color: ink, fontFamily, backgroundColor: paper } = getComputedStyle(canvas);
    const project = this.projector(width, height);
    const trace = (points, colour, lineWidth, dash = []) => {
      Object.assign(pen, { strokeStyle: colour, lineWidth, lineJoin: "round" });
      pen.setLineDash(dash);
      pen.beginPath();
      for (const [x, y] of points) pen.lineTo(x, y);
      pen.stroke();
      pen.setLineDash([]);
    };
    const ring = ([x, y], radius, lineWidth) => {
      Object.assign(pen, { strokeStyle: ink, lineWidth });
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.stroke();
    };
    const written = [];
    /** Beside its point, at the first place where it is whole and covers no other. */
    const caption = ([x, y], text) => {
      if (x < 0 || x > width || y < 0 || y > height) return;
      Object.assign(pen, { font: `600 13px ${fontFamily}`, fillStyle: ink, strokeStyle: paper, lineWidth: 4 });
      const length = pen.measureText(text).width;
      const left = clamp(x + 14 + length > width ? x - 10 - length : x + 10, 4, width - length - 4);
      const places = [-7, 17, -23, 33, -39, 49].map((down) => ({ left, right: left + length, y: clamp(y + down, 14, height - 6) }));
      const isFree = (one) => written.every((other) => Math.abs(one.y - other.y) >= 15 || one.right + 6 < other.left || other.right + 6 < one.left);
      written.push(places.find(isFree) ?? places[0]);
      for (const write of [pen.strokeText, pen.fillText]) write.call(pen, text, left, written.at(-1).y);
    };
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.places = data.points.map(project);
    if (data.frame.low.length === 3) for (const side of cubeSides(data.frame)) trace(side.map(project), `${OTHER_COLOUR}66`, 1);
    const lit = data.lit && new Set(data.lit);
    const size = clamp(110 / Math.sqrt(data.points.length), 1.6, 5.5);
    this.places.forEach(([x, y, nearness], index) => {
      const [{ colour, shape }, radius] = [this.looks[index], size * nearness];
      Object.assign(pen, { fillStyle: colour, strokeStyle: OTHER_COLOUR, lineWidth: 0.6, globalAlpha: lit && !lit.has(index) ? 0.1 : 0.88 });
      pen.beginPath();
      if (shape) pen.rect(x - radius, y - radius, 2 * radius, 2 * radius);
      else pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fill();
      if (size > 2.5) pen.stroke();
    });
    pen.globalAlpha = 1;
    for (const index of data.near) ring(this.places[index], size + 3, 1);
    if (data.selected != null) ring(this.places[data.selected], size + 5, 2.5);
    for (const { points, captions, dashed } of data.trails) {
      const places = points.map(project);
      pen.globalAlpha = 0.7;
      trace(places, ink, 1.5, dashed ? [6, 4] : []);
      pen.globalAlpha = 1;
      for (const place of places) ring(place, places.length > 1 ? 2 : 9, 2.5);
      for (const [stop, text] of captions) caption(places[stop], text);
    }
    if (this.dragging?.loop) trace([...this.dragging.loop, this.dragging.loop[0]], ink, 1.5, [4, 3]);
  }

  pointAt({ offsetX, offsetY }) {
    let [found, least] = [null, REACH];
    this.places.forEach(([x, y], index) => {
      const distance = Math.hypot(x - offsetX, y - offsetY);
      if (distance < least) [found, least] = [index, distance];
    });
    return found;
  }

  hover(event) {
    const index = this.pointAt(event);
    this.canvas.style.cursor = this.lassos ? "crosshair" : index == null ? "grab" : "pointer";
    if ((this.tip.hidden = index == null)) return;
    const value = this.data.values[index];
    this.tip.replaceChildren(this.data.labels[index], html("small", {}, `${this.data.property}: ${value.toFixed ? +value.toFixed(2) : value}`));
    this.tip.style.left = `${clamp(event.offsetX + 12, 0, this.canvas.clientWidth - this.tip.offsetWidth)}px`;
    this.tip.style.top = `${Math.max(0, event.offsetY - this.tip.offsetHeight - 8)}px`;
  }

  press(event) {
    this.canvas.setPointerCapture(event.pointerId);
    const at = [event.offsetX, event.offsetY];
    this.dragging = { at, travelled: 0, loop: (this.lassos || event.shiftKey) && [at] };
  }

  drag({ offsetX, offsetY }) {
    const { dragging } = this;
    const [dx, dy] = [offsetX - dragging.at[0], offsetY - dragging.at[1]];
    Object.assign(dragging, { at: [offsetX, offsetY], travelled: dragging.travelled + Math.hypot(dx, dy) });
    if (dragging.loop) dragging.loop.push(dragging.at);
    else if (this.data.frame.low.length === 3) [this.yaw, this.pitch] = [this.yaw + dx / 150, this.pitch + dy / 150];
    else [this.panX, this.panY] = [this.panX + dx, this.panY + dy];
    this.tip.hidden = true;
    this.draw();
  }

  release(event) {
    const { travelled, loop } = this.dragging ?? {};
    this.dragging = null;
    if (travelled < 5 && this.pointAt(event) != null) this.send({ point: this.pointAt(event) });
    else if (loop) this.send({ lasso: this.places.flatMap((place, index) => (encloses(loop, place) ? [index] : [])) });
    this.draw();
  }

  magnify(event) {
    event.preventDefault();
    const factor = clamp(this.zoom * Math.exp(-event.deltaY / 400), 0.3, 200) / this.zoom;
    const [x, y] = [event.offsetX - this.canvas.clientWidth / 2, event.offsetY - this.canvas.clientHeight / 2];
    [this.zoom, this.panX, this.panY] = [this.zoom * factor, x + (this.panX - x) * factor, y + (this.panY - y) * factor];
    this.draw();
  }

  dispose() {
    this.observer.disconnect();
  }
}

function cubeSides({ low, high }) {
  const corner = (bits) => low.map((value, axis) => (bits >> axis & 1 ? high[axis] : value));
  return [0, 1, 2, 3, 4, 5, 6].flatMap((bits) => [1, 2, 4].filter((bit) => !(bits & bit)).map((bit) => [corner(bits), corner(bits | bit)]));
}

/** A ray from a point inside crosses the loop an odd number of times. */
function encloses(loop, [x, y]) {
  return loop.filter(([x0, y0], index) => {
    const [x1, y1] = loop.at(index - 1);
    return y0 > y !== y1 > y && x < x0 + (x1 - x0) * (y - y0) / (y1 - y0);
  }).length % 2 === 1;
}
