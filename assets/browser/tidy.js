// A tidy tree: subtrees stand as close as their outlines allow, below the middle of their parent.

/** `nodes` lists parents before children. Sets each node's `x`, in time linear in their number. */
export function placeTidily(nodes, childrenOf, widthOf) {
  // An outline lists its levels' edges from the deepest up, all to be moved by `shift`.
  const outlines = new Map();
  const offsets = new Map();
  for (const node of nodes.toReversed()) {
    const children = childrenOf(node);
    let [outline, x] = [{ levels: [], shift: 0 }, 0];
    for (const child of children) {
      const next = outlines.get(child);
      x = outline.levels.length ? clearance(outline, next) : 0;
      next.shift += x;
      offsets.set(child, x);
      outline = joined(outline, next);
    }
    for (const child of children) offsets.set(child, offsets.get(child) - x / 2);
    outline.shift -= x / 2;
    outline.levels.push([-widthOf(node) / 2 - outline.shift, widthOf(node) / 2 - outline.shift]);
    outlines.set(node, outline);
  }
  nodes[0].x = 0;
  for (const node of nodes) for (const child of childrenOf(node)) child.x = node.x + offsets.get(child);
}

function clearance(left, right) {
  let most = -Infinity;
  for (let depth = 1; depth <= Math.min(left.levels.length, right.levels.length); depth++) {
    most = Math.max(most, left.levels.at(-depth)[1] + left.shift - right.levels.at(-depth)[0] - right.shift);
  }
  return most;
}

function joined(left, right) {
  const [deep, shallow, side] = left.levels.length > right.levels.length ? [left, right, 1] : [right, left, 0];
  for (let depth = 1; depth <= shallow.levels.length; depth++) {
    deep.levels.at(-depth)[side] = shallow.levels.at(-depth)[side] + shallow.shift - deep.shift;
  }
  return deep;
}
