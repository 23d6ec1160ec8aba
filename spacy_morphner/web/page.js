import { element, row } from "./dom.js";

const COLOURS = 8;
const REASONS = 5;
const EXAMPLES = {
  tr: "Yazar Selin Aydın, 12 Mart 2024'te Trabzon'dan Kayseri’ye gitti. Erciyes Üniversitesi'ndeki söyleşide Yaşar Kemal'in romanlarını anlattı.",
};
const $ = (id) => document.getElementById(id);
const percent = (share) => `${Math.round(100 * share)}%`;
const model = await (await fetch("api/model")).json();
// Labels take colours as they first appear, so that the few in one text differ.
const colours = new Map();
let shown = { text: "", ents: [] };
let latest = 0;
let timer;

async function post(route, body) {
  const response = await fetch(`api/${route}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error((await response.json()).detail);
  return response;
}

function reporting(action) {
  return (...args) => action(...args).catch((error) => ($("status").textContent = `Failed. ${error.message}`));
}

function colour(label) {
  if (!colours.has(label)) colours.set(label, colours.size % COLOURS);
  return `colour${colours.get(label)}`;
}

const update = reporting(async () => {
  const request = ++latest;
  let tagged = { text: "", ents: [] };
  try {
    tagged = await (await post("tag", { text: $("text").value.toWellFormed() })).json();
  } finally {
    if (request === latest) show(tagged);
  }
});

function show(tagged) {
  shown = tagged;
  // Offsets count code points, and JavaScript's own indices count UTF-16 units.
  const characters = Array.from(tagged.text);
  const result = document.createDocumentFragment();
  let done = 0;
  for (const entity of tagged.ents) {
    const properties = { type: "button", className: `entity ${colour(entity.label)}`, onclick: () => explain(entity) };
    const label = element("small", {}, `${entity.label} ${percent(entity.confidence)}`);
    result.append(characters.slice(done, entity.start).join(""), element("button", properties, entity.text, " ", label));
    done = entity.end;
  }
  result.append(characters.slice(done).join(""));
  $("result").replaceChildren(result);
  $("why").replaceChildren();
  $("status").textContent = `${tagged.ents.length} ${tagged.ents.length === 1 ? "name" : "names"} found.`;

  const labels = Map.groupBy(tagged.ents, (entity) => entity.label);
  $("legend").replaceChildren(
    ...Array.from(labels, ([label, found]) => element("li", { className: colour(label) }, `${label} ${found.length}`)),
  );
  const names = Array.from(Map.groupBy(tagged.ents, (entity) => `${entity.label} ${entity.bare_text}`).values());
  $("names").replaceChildren(
    ...names
      .sort((a, b) => b.length - a.length)
      .map((found) => {
        const mean = found.reduce((sum, entity) => sum + entity.confidence, 0) / found.length;
        return row("td", [found[0].bare_text, found[0].label, `${found.length}`, percent(mean)], 2);
      }),
  );
}

const explain = reporting(async (entity) => {
  const asked = shown;
  const words = await (await post("explain", { text: asked.text, start: entity.start, end: entity.end })).json();
  if (asked !== shown) return;
  const tables = words.map((word) => {
    const lead = (reason) => reason.weight - reason.rival_weight;
    const strongest = word.reasons.toSorted((a, b) => Math.abs(lead(b)) - Math.abs(lead(a))).slice(0, REASONS);
    return element(
      "table",
      {},
      element("caption", {}, `${word.text}: ${word.tag} rather than ${word.rival}`),
      row("th", ["Feature", "Reads", "Weight"], 2),
      ...strongest.map((r) => row("td", [r.feature, r.text, `${lead(r) > 0 ? "+" : ""}${lead(r).toFixed(1)}`], 2)),
    );
  });
  $("why").replaceChildren(element("h2", {}, `Why “${entity.text}” is ${entity.label}`), ...tables);
  $("why").scrollIntoView({ block: "nearest" });
});

function download(name, blob) {
  const link = element("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}

$("json").onclick = () => download("names.json", new Blob([JSON.stringify(shown)], { type: "application/json" }));
$("conll").onclick = reporting(async () => download("names.conll", await (await post("conll", { text: shown.text })).blob()));
$("text").oninput = () => {
  clearTimeout(timer);
  timer = setTimeout(update, 80);
};
$("text").lang = $("result").lang = model.lang;
$("text").value ||= EXAMPLES[model.lang] ?? "";
update();
