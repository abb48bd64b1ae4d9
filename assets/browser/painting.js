// One moment of a tableau, as SVG. Only what is in sight is drawn, so a step costs the same in any proof.
import { svg } from "./dom.js";
import { boxAround, overlap } from "./stage.js";
import { LINE_HEIGHT, versionAt } from "./tableau.js";

const SMALLEST_LEGIBLE = 0.36;

/** `moment` has the nodes shown, the time, the current move, its path, and what a click does. */
export function paintTableau(moment, visible, scale) {
  const { tableau, nodes, time, move, path, isMatrix } = moment;
  const shown = new Set(nodes);
  const strokes = new Map();
  const stroke = (kind, d) => strokes.set(kind, (strokes.get(kind) ?? "") + d);
  const inSight = (...ends) => overlap(boxAround(ends), visible);
  const literals = [];
  for (const node of nodes) {
    if (!node.parent) continue;
    if (!isMatrix && inSight(node, node.parent)) {
      const onPath = path.has(node) || node === moment.goal;
      if (node.closedBy !== "extension") stroke(`edge ${onPath ? "path" : ""}`, branch(node.parent, node));
    }
    if (!inSight(node)) continue;
    if (scale >= SMALLEST_LEGIBLE) literals.push(paintLiteral(node, moment));
    else stroke(`block ${standing(node, moment)}`, `M${node.left} ${node.top}H${node.right}V${node.bottom}H${node.left}Z`);
  }
  for (const one of tableau.moves.slice(1, time + 1)) {
    if (!shown.has(one.goal) || !shown.has(one.partner) || !inSight(one.goal, one.partner)) continue;
    const shape = isMatrix ? arcOver : one.rule === "extension" ? branch : arcBeside;
    stroke(`link ${one.rule} ${one === move ? "now" : ""}`, shape(one.goal, one.partner));
  }
  return [
    isMatrix ? paintColumns(moment, inSight) : svg("circle", { class: "root", cy: 6, r: 5 }),
    [...strokes].map(([kind, d]) => svg("path", { class: kind, d })),
    literals,
  ];
}

function standing(node, { time, goal, move, path, next }) {
  if (node === goal) return "goal";
  if (node === move?.partner) return "partner";
  if (path.has(node)) return "on-path";
  return node.closed <= time ? "closed" : node === next ? "open next" : "open";
}

function paintLiteral(node, moment) {
  const { text, lines } = versionAt(node, moment.time);
  const top = node.top + (node.height - lines.length * LINE_HEIGHT) / 2 + 13.5;
  const literal = svg("g", { class: `literal ${standing(node, moment)}` },
    svg("title", {}, text),
    svg("rect", { x: node.left, y: node.top, width: node.width, height: node.height, rx: 7 }),
    lines.map((line, row) => svg("text", { x: node.x, y: top + row * LINE_HEIGHT }, line)));
  literal.act = () => moment.visit(node);
  if (moment.isMatrix || node.closed > moment.time) return literal;
  if (!node.children.length) return [literal, svg("text", { class: `mark ${node.closedBy}`, x: node.x, y: node.bottom + 14 }, "✕")];
  const isFolded = moment.folded.has(node);
  const face = isFolded ? `+${node.size - 1}` : "−";
  const handle = svg("g", { class: `handle ${isFolded ? "folded" : ""}` },
    svg("title", {}, isFolded ? "Open this closed subtree" : "Collapse this closed subtree"),
    svg("rect", { x: node.x - 4 - 3.5 * face.length, y: node.bottom - 2, width: 8 + 7 * face.length, height: 14, rx: 7 }),
    svg("text", { x: node.x, y: node.bottom + 9 }, face));
  handle.act = () => moment.toggle(node);
  return [literal, handle];
}

function paintColumns({ tableau, time, sourceOf }, inSight) {
  const columns = tableau.moves.slice(0, time + 1).filter(({ goal, time: at }) => goal.children[0]?.born === at);
  return columns.filter(({ goal }) => inSight(...goal.children)).map(({ goal, time: at }) => {
    const { left, top, right, bottom } = boxAround(goal.children);
    const [name, room] = [sourceOf(at), Math.floor((right - left + 48) / 5.5)];
    const bracket = (x, inward) => `M${x + inward} ${top - 6}H${x}V${bottom + 6}h${inward}`;
    return svg("g", { class: "column" }, svg("title", {}, name),
      svg("path", { d: bracket(left - 7, 6) + bracket(right + 7, -6) }),
      svg("text", { x: (left + right) / 2, y: bottom + 22 }, name.length > room ? `${name.slice(0, room - 1)}…` : name));
  });
}

const middleOf = (node) => (node.top + node.bottom) / 2;

function branch(above, below) {
  const middle = (above.bottom + below.top) / 2;
  return `M${above.x} ${above.bottom}C${above.x} ${middle} ${below.x} ${middle} ${below.x} ${below.top}`;
}

function arcBeside(from, to) {
  const [side, outward] = from.x <= to.x ? ["left", -1] : ["right", 1];
  const x = (outward < 0 ? Math.min : Math.max)(from[side], to[side]) + outward * 26;
  return `M${from[side]} ${middleOf(from)}C${x} ${middleOf(from)} ${x} ${middleOf(to)} ${to[side]} ${middleOf(to)}`;
}

/** Between columns: from side to side, bowed over the columns in between. */
function arcOver(from, to) {
  const [first, second] = from.x <= to.x ? [from, to] : [to, from];
  const gap = second.left - first.right;
  if (gap < 0) return arcBeside(from, to);
  const [y0, y1] = [middleOf(first), middleOf(second)];
  const bow = gap > 120 && Math.abs(y1 - y0) < 90 ? Math.min(y0, y1) - 75 : null;
  return `M${first.right} ${y0}C${first.right + 32} ${bow ?? y0} ${second.left - 32} ${bow ?? y1} ${second.left} ${y1}`;
}
