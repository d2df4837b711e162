// The timelines: a row for each subject and predicate, and a bar for each believed fact.

const timelines = document.getElementById("timelines");
const BAR_PITCH = 24;
const TICK_WIDTH = 92;
const OPEN_END = 12;
const places = placeStops();

// Percentages across the track. A gap grows with the root of its length, and has a least width,
// so that changes a second apart and changes a decade apart can be read on one axis.
function placeStops() {
  const gaps = data.times.slice(1).map((time, at) => Math.sqrt(time.days - data.times[at].days));
  const typical = [...gaps].sort((a, b) => a - b)[gaps.length >> 1] || 1;
  const sums = [0];
  gaps.forEach((gap, at) => {
    const width = at ? Math.min(Math.max(gap / typical, 0.6), 2) : 0.2;
    sums.push(sums[at] + width);
  });
  return sums.map((sum) => (sum / (sums.at(-1) || 1)) * (100 - OPEN_END));
}

function drawAxis(width) {
  const track = html("div", "track");
  const room = (100 * TICK_WIDTH) / width;
  let free = 0;
  data.times.forEach((time, at) => {
    const hidesNow = at < data.now && places[at] + room > places[data.now];
    if (at !== data.now && (!at || places[at] < free || hidesNow)) return;
    const sameDay = at > 1 && data.times[at - 1].date === time.date && time.clock;
    const tick = html("span", "tick", at === data.now ? "now" : sameDay || time.date);
    tick.style.left = `${places[at]}%`;
    track.append(tick);
    free = places[at] + room;
  });
  return html("div", "row axis", html("div", "label", `Time (${data.zone}), not to scale`), track);
}

// Facts that point at the centre share its row: everyone who works at a company.
function rowOf(fact) {
  const inward = data.centre.includes(fact.object) && !data.centre.includes(fact.subject);
  return { inward, owner: inward ? fact.object : fact.subject, predicate: fact.predicate };
}

function drawBar(fact, level) {
  const other = nameOf(rowOf(fact).inward ? fact.subject : fact.object);
  const classes = `bar ${standing(fact)}${fact.until === null ? " open" : ""}`;
  const bar = html("button", classes, html("span", "", other));
  bar.title = `${fact.text} (${validity(fact)})`;
  bar.style.left = `${places[fact.from]}%`;
  bar.style.width = `${(fact.until === null ? 100 : places[fact.until]) - places[fact.from]}%`;
  bar.style.top = `${5 + level * BAR_PITCH}px`;
  return standFor(bar, fact);
}

function drawRow(facts) {
  const { inward, owner, predicate } = rowOf(facts[0]);
  const track = html("div", "track");
  const ends = [];
  for (const fact of facts.sort((a, b) => a.from - b.from)) {
    const free = ends.findIndex((end) => end <= fact.from);
    const level = free < 0 ? ends.length : free;
    ends[level] = fact.until ?? Infinity;
    track.append(drawBar(fact, level));
  }
  track.style.height = `${8 + ends.length * BAR_PITCH}px`;
  const parts = [
    html("span", "name", nameOf(owner)),
    html("span", "predicate", (inward ? "… " : "") + spaced(predicate)),
  ];
  const label = html("div", "label", ...(inward ? parts.reverse() : parts));
  label.title = parts.map((part) => part.textContent).join(" ");
  return html("div", "row", label, track);
}

// The centre's rows first. The order is the same at every commit.
function rowOrder([a], [b]) {
  const [one, other] = [rowOf(a), rowOf(b)];
  return (
    data.centre.includes(other.owner) - data.centre.includes(one.owner) ||
    nameOf(one.owner).localeCompare(nameOf(other.owner)) ||
    one.inward - other.inward ||
    one.predicate.localeCompare(other.predicate)
  );
}

function drawTimelines(facts) {
  const rows = groupBy(facts, (fact) => JSON.stringify(rowOf(fact))).sort(rowOrder);
  const names = parseFloat(getComputedStyle(timelines).getPropertyValue("--labels"));
  const scrolled = timelines.scrollTop;
  timelines.style.setProperty("--cursor", `${places[state.time]}%`);
  timelines.replaceChildren(
    drawAxis(timelines.clientWidth - names - 32),
    ...(rows.length ? rows.map(drawRow) : [html("p", "hint", "No facts.")]),
  );
  timelines.scrollTop = scrolled;
}
