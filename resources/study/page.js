"use strict";
const byId = (id) => document.getElementById(id);
const { rater, words, scales, items } = JSON.parse(byId("data").textContent);
// Local pages share one store, and a code belongs to one page only.
const storeKey = `ratings-${items[0].code}`;
const SECONDS_EACH = 20;
const WELCOME = -1;
const END = items.length;
let state = { at: WELCOME, answers: {} };

const say = (word, values = {}) => words[word].replace(/{(\w+)}/g, (_, name) => values[name]);
const scalesOf = (item) => scales.filter((scale) => scale.pictures === Boolean(item.image));
const answerTo = (item) => state.answers[item.code] ?? {};
const isAnswered = (item) => scalesOf(item).every((scale) => answerTo(item)[scale.name]);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function withStore(use) {
  try {
    use(localStorage);
  } catch {
    byId("forgetful").hidden = false;
  }
}

function recallAnswers() {
  withStore((store) => {
    state = { ...state, ...JSON.parse(store.getItem(storeKey)) };
  });
}

function remember() {
  withStore((store) => store.setItem(storeKey, JSON.stringify(state)));
  byId("progress").value = items.filter(isAnswered).length;
}

function record(name, value) {
  const item = items[state.at];
  const now = new Date().toISOString().replace(/\.\d+/, "");
  state.answers[item.code] = { ...answerTo(item), [name]: value, answered_at: now };
  remember();
}

function scaleField(scale, chosen) {
  const steps = scale.steps.map((word, index) => {
    const value = index + 1;
    const onchange = () => record(scale.name, value);
    const input = element("input", { type: "radio", name: scale.name, value, checked: chosen === value, onchange });
    return element("label", { className: "step" }, input, element("b", {}, value), element("small", {}, word));
  });
  return element(
    "fieldset",
    { tabIndex: -1 },
    element("legend", {}, scale.title),
    element("p", { className: "muted" }, scale.hint),
    element("div", { className: scale.pictures ? "steps" : "steps ten" }, ...steps),
  );
}

function showQuestion(item) {
  byId("sentence").textContent = item.sentence;
  Object.assign(byId("picture"), { hidden: !item.image, src: item.image ?? "data:,", alt: words.picture });
  byId("properties").hidden = Boolean(item.image);
  byId("properties").tBodies[0].replaceChildren(
    ...item.properties.map(([name, probability]) =>
      element("tr", {}, element("td", {}, name), element("td", {}, probability.toFixed(2))),
    ),
  );
  byId("scales").replaceChildren(...scalesOf(item).map((scale) => scaleField(scale, answerTo(item)[scale.name])));
  byId("comment").value = answerTo(item).comment ?? "";
  byId("keys").textContent = item.image ? words.keys : words.keysTen;
}

function showEnd() {
  const number = items.filter(isAnswered).length;
  byId("verdict").textContent = number === END ? words.done : words.unfinished;
  byId("tally").textContent = say("tally", { number, count: END });
  byId("resume").textContent = number === END ? words.review : words.resume;
  byId("saved").textContent = "";
  byId("text").value = csv();
}

function go(at) {
  state.at = Math.max(WELCOME, Math.min(END, at));
  const item = items[state.at];
  const shown = item ? "question" : state.at === END ? "end" : "welcome";
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== shown;
  byId("finish").hidden = !item;
  byId("place").textContent = item ? say("place", { number: state.at + 1, count: END }) : "";
  if (item) showQuestion(item);
  if (state.at === END) showEnd();
  remember();
  byId(shown).querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
}

// An apostrophe leads any text that a spreadsheet would run.
function cell(value = "") {
  const text = String(value).replace(/^(?=\s*[=+\-@＝＋－＠]|')/, "'");
  return /[",;\t|\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function csv() {
  const answered = [...scales.map((scale) => scale.name), "comment", "answered_at"];
  const rows = items.map((item) => [rater, item.code, item.sentence, ...answered.map((name) => answerTo(item)[name])]);
  // A spreadsheet that misreads the encoding garbles the first heading, so that one is not needed on import.
  const head = ["rater", "item", "metaphor", ...answered];
  return [head, ...rows].map((row) => `${row.map((each) => cell(each))}\r\n`).join("");
}

function save() {
  const name = `answers-rater-${rater}.csv`;
  const href = URL.createObjectURL(new Blob(["\ufeff", csv()], { type: "text/csv" }));
  element("a", { href, download: name }).click();
  byId("saved").textContent = say("saved", { name });
}

// A number answers the scale that has the focus, else the first that is open, and moves on.
function answerByKey(number) {
  const fields = [...byId("scales").children];
  const field = document.activeElement.closest("fieldset") ?? fields.find((each) => !each.querySelector(":checked"));
  const input = (field ?? fields[0]).querySelector(`[value="${number}"]`);
  if (!input) return;
  input.click();
  // The whole scale takes the focus: a ring on one of its steps would suggest that answer.
  (input.closest("fieldset").nextElementSibling ?? byId("next")).focus();
}

function pressed(event) {
  if (event.target.matches("textarea") || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.key === "Enter" && (event.shiftKey || !event.target.matches("button, summary"))) {
    event.preventDefault();
    if (state.at === END && !event.shiftKey) save();
    else go(state.at + (event.shiftKey ? -1 : 1));
  } else if (/^\d$/.test(event.key) && items[state.at]) {
    answerByKey(Number(event.key) || 10);
  }
}

for (const each of document.querySelectorAll("[data-word]")) each.textContent = words[each.dataset.word];
document.title = `${words.title} · ${words.rater}`;
byId("about").textContent = say("about", { count: END, minutes: Math.ceil((END * SECONDS_EACH) / 60) });
byId("progress").max = END;
byId("start").onclick = () => go(0);
byId("back").onclick = () => go(state.at - 1);
byId("finish").onclick = () => go(END);
byId("resume").onclick = () => go(Math.max(0, items.findIndex((item) => !isAnswered(item))));
byId("save").onclick = save;
byId("comment").oninput = (event) => record("comment", event.target.value);
byId("form").onsubmit = (event) => {
  event.preventDefault();
  go(state.at + 1);
};
addEventListener("keydown", pressed);
// The same page in a second tab must not write older answers over these.
addEventListener("storage", (event) => {
  if (event.key === storeKey && event.newValue) state.answers = JSON.parse(event.newValue).answers;
});
recallAnswers();
go(state.at);
