// The graph: one arrow for each subject, predicate and object that is believed.

const nodes = layOut();
const canvas = document.getElementById("graph");
const KINDS = ["person", "organization", "place"];
const bends = spreadParallelEdges();

function spreadParallelEdges() {
  const spread = new Map();
  for (const pair of groupBy(data.facts, (fact) => [fact.subject, farNode(fact)].sort().join())) {
    const edges = groupBy(pair, tripleOf);
    edges.forEach(([fact], index) => {
      const side = fact.subject < farNode(fact) ? 1 : -1;
      spread.set(tripleOf(fact), side * 56 * (index - (edges.length - 1) / 2));
    });
  }
  return spread;
}

// Where a line from the middle of a node towards a point leaves the node.
function rim(node, towards) {
  const [dx, dy] = [towards.x - node.x, towards.y - node.y];
  const part = Math.min((node.width / 2 + 2) / Math.abs(dx), (NODE_HEIGHT / 2 + 3) / Math.abs(dy), 1);
  return { x: node.x + dx * part, y: node.y + dy * part };
}

function curveOf(fact) {
  const [from, to] = [nodes.get(fact.subject), nodes.get(farNode(fact))];
  const bend = bends.get(tripleOf(fact));
  if (from === to) {
    const [x, y] = [from.x, from.y - NODE_HEIGHT / 2];
    return [{ x: x - 16, y }, { x, y: y - 70 - Math.abs(bend) }, { x: x + 16, y }];
  }
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const lean = bend / (Math.hypot(dx, dy) || 1);
  const pull = { x: from.x + dx / 2 - dy * lean, y: from.y + dy / 2 + dx * lean };
  return [rim(from, pull), pull, rim(to, pull)];
}

function drawEdge(versions) {
  const holding = versions.find((fact) => standing(fact) === "holds");
  const fact = holding ?? versions.find((each) => each === state.chosen) ?? versions.at(-1);
  const [a, pull, b] = curveOf(fact);
  const d = `M${a.x},${a.y} Q${pull.x},${pull.y} ${b.x},${b.y}`;
  const turn = (Math.atan2(b.y - pull.y, b.x - pull.x) * 180) / Math.PI;
  // The label keeps away from the busier end.
  const busier = nodes.get(fact.subject).near.size - nodes.get(farNode(fact)).near.size;
  const t = 0.5 + Math.max(-0.16, Math.min(0.16, busier * 0.012));
  const along = (axis) => (1 - t) ** 2 * a[axis] + 2 * t * (1 - t) * pull[axis] + t ** 2 * b[axis];
  const edge = svg(
    "g",
    { class: `edge ${standing(fact)}` },
    svg("title", {}, `${fact.text} (${validity(fact)})`),
    svg("path", { class: "reach", d }),
    svg("path", { class: "line", d }),
    svg("path", {
      class: "head",
      d: "M1,0 L-9,-4.5 L-9,4.5 Z",
      transform: `translate(${b.x},${b.y}) rotate(${turn})`,
    }),
    svg("text", { x: along("x"), y: along("y") }, shorten(spaced(fact.predicate))),
  );
  return standFor(edge, fact);
}

function drawNode(node, active) {
  const entity = data.entities[node.id];
  const kind = entity.literal ? "literal" : KINDS.find((known) => known === entity.kind);
  const classes = ["node", kind, data.centre.includes(node.id) && "centre", !active && "idle"];
  const box = { x: -node.width / 2, y: -NODE_HEIGHT / 2, width: node.width, height: NODE_HEIGHT };
  return svg(
    "g",
    { class: classes.filter(Boolean).join(" "), transform: `translate(${node.x},${node.y})` },
    svg("title", {}, entity.name),
    svg("rect", { ...box, rx: entity.literal ? 5 : NODE_HEIGHT / 2 }),
    svg("text", {}, node.label),
  );
}

function drawGraph(facts) {
  const endsOf = (some) => new Set(some.flatMap((fact) => [fact.subject, farNode(fact)]));
  const known = endsOf(facts);
  const active = endsOf(facts.filter((fact) => standing(fact) === "holds"));
  const shown = [...nodes].filter(([key]) => known.has(key) || data.centre.includes(key));
  const edges = groupBy(facts, tripleOf).map(drawEdge);
  edges.sort((a, b) => a.classList.contains("holds") - b.classList.contains("holds"));
  canvas.replaceChildren(...edges, ...shown.map(([key, node]) => drawNode(node, active.has(key))));
}

function fitGraph() {
  const all = nodes.size ? [...nodes.values()] : [{ x: 0, y: 0, width: 0 }];
  const left = Math.min(...all.map((node) => node.x - node.width / 2));
  const right = Math.max(...all.map((node) => node.x + node.width / 2));
  const [top, bottom] = [Math.min, Math.max].map((pick) => pick(...all.map((node) => node.y)));
  // A small graph is not blown up to fill the panel.
  const width = Math.max(right - left + 50, canvas.clientWidth / 1.15);
  const height = Math.max(bottom - top + 110, canvas.clientHeight / 1.15);
  const corner = [(left + right - width) / 2, (top + bottom - height) / 2];
  canvas.setAttribute("viewBox", [...corner, width, height].join(" "));
}

function allowPanAndZoom() {
  const box = () => canvas.viewBox.baseVal;
  canvas.addEventListener("dblclick", fitGraph);
  canvas.addEventListener("pointermove", (event) => {
    if (event.buttons !== 1) return;
    const scale = canvas.getScreenCTM().a;
    box().x -= event.movementX / scale;
    box().y -= event.movementY / scale;
  });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const screen = new DOMPoint(event.clientX, event.clientY);
    const at = screen.matrixTransform(canvas.getScreenCTM().inverse());
    const factor = event.deltaY > 0 ? 1.12 : 1 / 1.12;
    const { x, y, width, height } = box();
    const corner = [at.x + (x - at.x) * factor, at.y + (y - at.y) * factor];
    canvas.setAttribute("viewBox", [...corner, width * factor, height * factor].join(" "));
  });
}
