"use strict";
// The model's names reach the page only through `textContent` and attributes, never as markup.

const ROW_HEIGHT = 18;
const CONTEXT = 3;
const MARKS = { added: "+", removed: "-", same: " " };

const byId = (id) => document.getElementById(id);
const trace = JSON.parse(byId("trace").textContent);
const stages = trace.stages;
const state = { stage: 0, view: "diff", source: null, onlyLit: false };
let rows = [];

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

// The pairs of places at which two lists agree, in order: a patience diff. Lines that occur once
// on each side are matched first, and the gaps between them in the same way.
function agreements(a, b) {
  const pairs = [];
  function match(i, iEnd, j, jEnd) {
    while (i < iEnd && j < jEnd && a[i] === b[j]) pairs.push([i++, j++]);
    let tail = 0;
    while (i < iEnd && j < jEnd && a[iEnd - 1] === b[jEnd - 1]) iEnd--, jEnd--, tail++;
    const inB = singles(b, j, jEnd);
    const shared = [...singles(a, i, iEnd)].filter(([line]) => inB.has(line));
    const anchors = longestRising(shared.map(([line, place]) => [place, inB.get(line)]));
    for (const [x, y] of anchors) {
      match(i, x, j, y);
      pairs.push([x, y]);
      [i, j] = [x + 1, y + 1];
    }
    if (anchors.length) match(i, iEnd, j, jEnd);
    for (let k = 0; k < tail; k++) pairs.push([iEnd + k, jEnd + k]);
  }
  match(0, a.length, 0, b.length);
  return pairs;
}

function singles(list, start, end) {
  const places = new Map();
  for (let i = start; i < end; i++) places.set(list[i], places.has(list[i]) ? -1 : i);
  return new Map([...places].filter(([, place]) => place >= 0));
}

function longestRising(pairs) {
  const ends = [];
  for (const pair of pairs) {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ends[middle].pair[1] < pair[1]) low = middle + 1;
      else high = middle;
    }
    ends[low] = { pair, previous: ends[low - 1] };
  }
  const rising = [];
  for (let link = ends.at(-1); link; link = link.previous) rising.push(link.pair);
  return rising.reverse();
}

const row = (kind, stage, at) => ({ kind, stage, at });
const listing = (stage) => stage.lines.map((_, at) => row("same", stage, at));
const sourcesOf = ({ stage, at }) => (stage ? trace.origins[stage.origins[at]] : []);
const isChange = ({ kind }) => kind === "added" || kind === "removed";
let litOrigins = [];
const isLit = ({ stage, at }) => Boolean(stage && litOrigins[stage.origins[at]]);

function diff(before, after) {
  const result = [];
  let [i, j] = [0, 0];
  const end = [before.lines.length, after.lines.length];
  for (const [x, y] of [...agreements(before.lines, after.lines), end]) {
    while (i < x) result.push(row("removed", before, i++));
    while (j < y) result.push(row("added", after, j++));
    if (y < after.lines.length) result.push(row("same", after, y));
    [i, j] = [x + 1, y + 1];
  }
  return result;
}

// Each run of rows that are not near a wanted one becomes one row, which opens on a click.
function folded(all, isWanted, context) {
  const near = new Uint8Array(all.length);
  all.forEach((r, i) => isWanted(r) && near.fill(1, Math.max(i - context, 0), i + context + 1));
  const result = [];
  all.forEach((r, i) => {
    if (near[i]) result.push(r);
    else if (i && !near[i - 1]) result.at(-1).hidden.push(r);
    else result.push({ kind: "gap", hidden: [r] });
  });
  return result;
}

function show() {
  const after = stages[state.stage];
  const before = stages[state.stage - 1];
  const isPass = after.seconds !== undefined;
  const view = isPass ? state.view : "after";
  const changes = isPass ? (after.diff ??= diff(before, after)) : [];
  const count = (kind) => changes.filter((r) => r.kind === kind).length;
  const changed = changes.some(isChange);
  rows = view === "diff" ? changes : listing(view === "before" ? before : after);
  if (state.onlyLit && state.source !== null) rows = folded(rows, isLit, 0);
  else if (view === "diff" && changed) rows = folded(rows, (r) => isChange(r) || isLit(r), CONTEXT);

  byId("stage-name").textContent = after.name;
  const summary = changed ? `+${count("added")} −${count("removed")} lines` : "no change";
  byId("changes").textContent = isPass ? summary : `${after.lines.length} lines`;
  const fired = (after.patterns ?? []).map(([name, n]) => element("span", "", `${name} × ${n}`));
  byId("patterns").replaceChildren(...fired);
  byId("patterns").hidden = !fired.length;
  byId("views").hidden = !isPass;
  press("views", (button) => button.dataset.view === view);
  press("stages", (_, index) => index === state.stage);
  draw();
}

function press(group, isPressed) {
  [...byId(group).children].forEach((button, index) => (button.ariaPressed = isPressed(button, index)));
}

// Only the rows in sight are in the document.
function draw() {
  byId("canvas").style.height = `${rows.length * ROW_HEIGHT}px`;
  const first = Math.max(Math.floor(byId("code").scrollTop / ROW_HEIGHT) - 10, 0);
  const visible = rows.slice(first, first + Math.ceil(innerHeight / ROW_HEIGHT) + 20);
  byId("rows").style.top = `${first * ROW_HEIGHT}px`;
  byId("rows").replaceChildren(...visible.map((r, i) => drawRow(r, first + i)));
}

// Both MLIR and LLVM IR. The name of each group is a class of the style sheet.
const SYNTAX = new RegExp(
  [
    /(?<value>%(?:"[^"]*"|[\w.$#-]+))/,
    /(?<symbol>[@^](?:"[^"]*"|[\w.$-]+))/,
    /(?<string>"(?:[^"\\]|\\.)*")/,
    /(?<type>[!#][\w.]+|\b(?:tensor|memref|vector)<[^<>]*>|\b(?:(?:b?f|u?i)\d+|index|ptr|float|double)\b(?!\.))/,
    /(?<op>\b[a-z_]+\.[a-z][\w.]*|(?<=^\s*(?:%\S+ = )?(?:tail )?)[a-z]+\b(?!:))/,
    /(?<number>(?<![\w.])-?\d[\w.+-]*)/,
  ].map((part) => part.source).join("|"),
  "g",
);

function coloured(text) {
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(SYNTAX)) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name] !== undefined);
    parts.push(text.slice(end, match.index), element("span", kind, match[0]));
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}

function drawRow(r, index) {
  const isGap = r.kind === "gap";
  const parts = isGap ? [`⋯ ${r.hidden.length} more`] : coloured(trace.lines[r.stage.lines[r.at]]);
  const node = element("div", `row ${r.kind}${isLit(r) ? " lit" : ""}`, ...parts);
  const sources = sourcesOf(r);
  node.dataset.margin = isGap ? "" : `${r.at + 1} ${MARKS[r.kind]}`;
  node.title = sources.slice(0, 8).map((source) => trace.sources[source][0]).join("\n");
  node.onclick = () => {
    if (isGap) {
      rows = rows.slice(0, index).concat(r.hidden, rows.slice(index + 1));
    } else if (sources.length && getSelection().isCollapsed) {
      // Shared code has several sources, which further clicks go through.
      light(sources[sources.indexOf(state.source) + 1] ?? null);
      byId("sources").children[state.source]?.scrollIntoView({ block: "nearest" });
    }
    draw();
  };
  return node;
}

function light(source) {
  state.source = source;
  litOrigins = trace.origins.map((sources) => sources.includes(source));
  press("sources", (_, index) => index === source);
  byId("lit-heading").textContent = source === null ? "" : "lit";
  stages.forEach((stage, index) => {
    const count = stage.origins.filter((origin) => litOrigins[origin]).length;
    byId("stages").children[index].lastChild.textContent = count || "";
  });
}

// Scrolls to the next run of lit rows, or with none chosen of changed ones.
function advance(from) {
  const isWanted = state.source === null ? isChange : isLit;
  const starts = (r, i) => isWanted(r) && !(i && isWanted(rows[i - 1]));
  const next = rows.findIndex((r, i) => i > from && starts(r, i));
  const code = byId("code");
  const previous = code.scrollTop;
  code.scrollTop = (next - CONTEXT) * ROW_HEIGHT;
  if (from >= 0 && (next < 0 || code.scrollTop === previous)) advance(-1);
  draw();
}

function update(changes) {
  Object.assign(state, changes);
  show();
  advance(-1);
}

function stageButton(stage, index, slowest) {
  const time = stage.seconds === undefined ? "" : (stage.seconds * 1000).toFixed(0);
  const cells = [stage.name, time, String(stage.ops ?? ""), ""].map((text) => element("span", "", text));
  const button = element("button", stage.lines ? "stage" : "stage quiet", ...cells);
  button.title = stage.name;
  button.style.setProperty("--share", `${(100 * (stage.seconds ?? 0)) / slowest}%`);
  button.onclick = () => update({ stage: index });
  return button;
}

function sourceButton([name, ops], index) {
  const button = element("button", "source", element("span", "", name), element("span", "quiet", ops));
  button.title = `${name}\n${ops}`;
  button.onclick = () => {
    light(index === state.source ? null : index);
    update({});
  };
  return button;
}

function kernelEntry({ name, source, computes, schedule, seconds }, slowest) {
  const time = seconds === null ? "" : `${(seconds * 1e6).toFixed(seconds < 1e-5 ? 2 : 0)} µs`;
  const heading = element("summary", "", element("span", "", name), element("span", "quiet", time));
  heading.title = name;
  heading.style.setProperty("--share", `${(100 * seconds) / slowest}%`);
  const fields = schedule.slice(1, -1).replace(/, (?=\w+ =)/g, "\n");
  const entry = element("details", "kernel", heading, element("p", "quiet", computes), element("pre", "", fields));
  heading.onclick = () => {
    if (entry.open || source === null) return;
    light(source);
    update({});
  };
  return entry;
}

function start() {
  const times = stages.map((stage) => stage.seconds).filter((time) => time !== undefined);
  document.title = byId("title").textContent = trace.title;
  const total = times.reduce((sum, time) => sum + time, 0);
  byId("summary").textContent = `${times.length} passes in ${total.toFixed(2)} s. Step with j and k.`;
  byId("error").textContent = trace.error;
  byId("error").hidden = trace.error === null;
  stages.forEach((stage, i) => byId("stages").append(stageButton(stage, i, Math.max(...times, 1e-9))));
  trace.sources.forEach((source, i) => byId("sources").append(sourceButton(source, i)));
  const slowest = trace.kernels[0]?.seconds || 1;
  trace.kernels.forEach((kernel) => byId("kernels").append(kernelEntry(kernel, slowest)));
  byId("kernels").hidden = byId("kernels-heading").hidden = !trace.kernels.length;
  if (trace.kernels.length) byId("kernels").firstChild.open = true;
  // A pass that changed nothing has no listing of its own.
  stages.forEach((stage, i) => {
    stage.lines ??= stages[i - 1].lines;
    stage.origins ??= stages[i - 1].origins;
  });

  const next = () => advance(Math.round(byId("code").scrollTop / ROW_HEIGHT) + CONTEXT);
  byId("code").onscroll = window.onresize = draw;
  byId("next").onclick = next;
  byId("only-lit").onchange = (event) => update({ onlyLit: event.target.checked });
  for (const button of byId("views").children) button.onclick = () => update({ view: button.dataset.view });
  byId("filter").oninput = (event) => {
    const wanted = event.target.value.toLowerCase();
    for (const button of byId("sources").children) button.hidden = !button.title.toLowerCase().includes(wanted);
  };
  document.onkeydown = (event) => {
    if (event.target === byId("filter") || event.ctrlKey || event.metaKey) return;
    const stage = state.stage + ({ j: 1, k: -1 }[event.key] ?? 0);
    if (stage !== state.stage && stage in stages) update({ stage });
    if (event.key === "n") next();
  };
  update({ stage: trace.error === null ? 0 : stages.length - 1 });
}

start();
