// The tableau that a line of steps builds, and where its literals stand: as a tree, or as a matrix.
import { boxAround } from "./stage.js";
import { placeTidily } from "./tidy.js";

export const LINE_HEIGHT = 18;
const COLUMNS = 34;
const MOST_LINES = 3;
const PADDING = 9;
const ruler = document.createElement("canvas").getContext("2d");

/** Breaks after commas and brackets. What does not fit ends in an ellipsis. */
function wrapped(text) {
  const lines = [""];
  for (const piece of text.match(new RegExp(`[^(, ]{1,${COLUMNS}}[(, ]?|.`, "gsu")) ?? []) {
    if (lines.at(-1) && lines.at(-1).length + piece.length > COLUMNS) lines.push("");
    if (lines.length > MOST_LINES) return [...lines.slice(0, -2), `${lines.at(-2)}…`];
    lines[lines.length - 1] += piece;
  }
  return lines;
}

/** Times count the steps of the line from 0. A literal has room for its largest version from the start. */
export class Tableau {
  constructor(steps, font) {
    this.root = { born: -1, depth: 0, children: [], versions: [], width: 12, height: 12 };
    this.nodes = [this.root];
    this.clauses = new Map();
    this.moves = steps.map((step, time) => this.add(step, time));
    ruler.font = font;
    for (const node of this.nodes.toReversed()) {
      if (node.children.length) node.closed = node.children.reduce((last, { closed }) => Math.max(last, closed), 0);
      node.size = node.children.reduce((sum, { size }) => sum + size, 1);
      for (const { lines } of node.versions) {
        node.width = Math.max(node.width, ...lines.map((line) => ruler.measureText(line).width + 2 * PADDING));
        node.height = Math.max(node.height, lines.length * LINE_HEIGHT + PADDING);
      }
    }
  }

  add(step, time) {
    const at = (position) => position && this.clauses.get(position[0])[position[1]];
    const version = (text) => ({ time, text, lines: wrapped(text) });
    const goal = at(step.goal) ?? this.root;
    goal.worked = time;
    goal.children = step.literals.map((text) => (
      { parent: goal, born: time, depth: goal.depth + 1, children: [], versions: [version(text)], closed: Infinity, width: 0, height: 0 }
    ));
    this.clauses.set(time, goal.children);
    for (const child of goal.children) this.nodes.push(child);
    for (const [position, text] of step.changes) at(position).versions.push(version(text));
    const partner = at(step.partner);
    if (partner) Object.assign(step.rule === "extension" ? partner : goal, { closed: time, closedBy: step.rule });
    return { rule: step.rule, goal, partner, time };
  }

  /** Lays out `nodes`, which form a tree below the root, and returns the box around them. */
  asTree(nodes) {
    const shown = new Set(nodes);
    placeTidily(nodes, (node) => node.children.filter((child) => shown.has(child)), (node) => node.width + 16);
    const tops = [0];
    for (const { depth, height } of nodes) tops[depth + 1] = Math.max(tops[depth + 1] ?? 0, height + 30);
    tops.forEach((_, depth) => (tops[depth] += tops[depth - 1] ?? 0));
    return placed(nodes, (node) => tops[node.depth]);
  }

  /** The columns run on in rows, like words, so that a long proof stays as wide as `room`. */
  asMatrix(room) {
    const tops = new Map();
    let [x, rowTop, rowBottom] = [0, 0, 0];
    for (const column of [...this.clauses.values()].filter((literals) => literals.length)) {
      const width = column.reduce((most, node) => Math.max(most, node.width), 0);
      if (x && x + width > room) [x, rowTop] = [0, rowBottom + 62];
      let y = rowTop;
      for (const node of column) {
        node.x = x + width / 2;
        tops.set(node, y);
        y += node.height + 10;
      }
      [x, rowBottom] = [x + width + 52, Math.max(rowBottom, y)];
    }
    const box = placed(this.nodes, (node) => tops.get(node) ?? 0);
    return { ...box, top: box.top - 40, bottom: box.bottom + 20 };
  }
}

function placed(nodes, topOf) {
  for (const node of nodes) {
    const top = topOf(node);
    Object.assign(node, { top, bottom: top + node.height, left: node.x - node.width / 2, right: node.x + node.width / 2 });
  }
  const box = boxAround(nodes);
  return { left: box.left - 20, top: box.top, right: box.right + 20, bottom: box.bottom + 20 };
}

export const versionAt = (node, time) => node.versions.findLast((version) => version.time <= time) ?? node.versions[0];

/** From the root down, without the root and without the node itself. */
export function pathTo(node) {
  const path = [];
  for (let above = node.parent; above?.parent; above = above.parent) path.push(above);
  return path.reverse();
}
