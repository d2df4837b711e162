"use strict";
// The page's data, where the sliders stand, and small helpers. Text is only ever set as text.

const data = JSON.parse(document.getElementById("data").textContent);
const state = { time: data.start.time, commit: data.start.commit, chosen: null };

const lasts = (row, commit = state.commit) =>
  row.created <= commit && (row.expired === null || row.expired > commit);
const believed = () => data.facts.filter((fact) => lasts(fact));
const nameOf = (id) => data.entities[id].name;
const spaced = (predicate) => predicate.replaceAll("_", " ");
const tripleOf = (fact) => JSON.stringify([fact.subject, fact.predicate, fact.object]);
const commitOf = (number) => data.commits.find((commit) => commit.number === number);
const stamp = (time) => (time.clock ? `${time.date}, ${time.clock}` : time.date);

function standing(fact) {
  if (fact.from > state.time) return "later";
  return fact.until !== null && fact.until <= state.time ? "ended" : "holds";
}

function validity(fact) {
  const from = stamp(data.times[fact.from]);
  return fact.until === null ? `since ${from}` : `${from} to ${stamp(data.times[fact.until])}`;
}

// The versions of one value that overlap a fact, itself among them, oldest first.
function versionsOf(fact) {
  const end = (each) => each.until ?? Infinity;
  const triple = tripleOf(fact);
  return data.facts.filter(
    (other) => tripleOf(other) === triple && other.from < end(fact) && fact.from < end(other),
  );
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups.values()];
}

function html(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS(document.getElementById("graph").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// Makes an element stand for a fact: a click chooses it.
function standFor(element, fact) {
  element.dataset.fact = fact.id;
  element.classList.toggle("chosen", fact === state.chosen);
  element.addEventListener("click", () => choose(fact));
  return element;
}
