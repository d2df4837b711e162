// The sliders, and drawing everything again when one moves.

const byId = (id) => document.getElementById(id);
const [trueAt, believedAt] = [byId("true-at"), byId("believed-at")];

function setSlider(slider, value, label) {
  slider.value = value;
  slider.setAttribute("aria-valuetext", label);
  byId(`${slider.id}-label`).textContent = label;
}

function draw() {
  const facts = believed();
  const holding = facts.filter((fact) => standing(fact) === "holds");
  const [time, commit] = [data.times[state.time], commitOf(state.commit)];
  const when = commit.number ? `commit ${commit.number} · ${stamp(commit)}` : "before any commit";
  setSlider(trueAt, state.time, (state.time === data.now ? "now · " : "") + stamp(time));
  setSlider(believedAt, data.commits.indexOf(commit), when);
  const which = data.partial ? "facts shown" : "believed facts";
  byId("summary").textContent = `${holding.length} of ${facts.length} ${which} hold`;
  drawGraph(facts);
  drawTimelines(facts);
  drawDetails(holding);
}

function choose(fact) {
  const fromBar = document.activeElement?.classList.contains("bar");
  state.chosen = fact;
  draw();
  details.scrollTop = 0;
  // Drawing replaced the focused element, and a keyboard would lose its place.
  if (fromBar) timelines.querySelector(".chosen")?.focus({ preventScroll: true });
}

trueAt.max = data.times.length - 1;
trueAt.addEventListener("input", () => {
  state.time = trueAt.valueAsNumber;
  draw();
});
believedAt.max = data.commits.length - 1;
believedAt.addEventListener("input", () => {
  state.commit = data.commits[believedAt.valueAsNumber].number;
  // The choice follows a fact from one version to the next.
  if (state.chosen && !lasts(state.chosen)) {
    state.chosen = versionsOf(state.chosen).find((version) => lasts(version)) ?? state.chosen;
  }
  draw();
});
addEventListener("keydown", (event) => event.key === "Escape" && choose(null));
addEventListener("resize", draw);

document.title = `${data.title} · graphmem`;
byId("title").textContent = data.title;
if (data.partial) {
  byId("note").textContent = data.centre.length
    ? "Only part of this neighbourhood fits. Raise --limit, or view another entity."
    : "Only the newest facts fit. Name an entity, or raise --limit.";
}
draw();
fitGraph();
allowPanAndZoom();
