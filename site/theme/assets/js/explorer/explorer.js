// Connects the explorer's controls, its address and its table.
import { hideTip } from "../tips.js";
import { download } from "./csv.js";
import { defaults, fromAddress, pressed, pressing, toAddress } from "./state.js";
import { tablePainter } from "./table.js";
import { viewOf } from "./view.js";
import { counted, number } from "./wording.js";

export async function start(root) {
  const data = await (await fetch(root.dataset.explorer)).json();
  const form = root.querySelector("form");
  const { elements } = form;
  const all = (selector) => [...root.querySelectorAll(selector)];
  const [boxes, sliders, presets] = ["[name=units]", "[name=weight]", "[data-preset]"].map(all);
  const paintTable = tablePainter(root.querySelector("table"), data);
  const everyUnit = data.presets[0].units;
  let state = fromAddress(data, location.search);
  let view;

  function show(change) {
    state = { ...state, ...change };
    view = viewOf(data, state);
    hideTip();
    paintTable(view, state);
    paintControls();
    paintStatus(root.querySelector(".status"), data, view, state);
    paintHeadline(root.querySelector(".headline"), !view.reweighted && view.preset?.headline);
  }

  function choose(change) {
    show(change);
    const address = new URL(location);
    address.search = toAddress(data, state);
    history.replaceState(null, "", address);
  }

  function paintControls() {
    const { units } = state;
    elements.unit.querySelector("[value=several]").text = `${units.length} of ${counted(everyUnit.length, data.unit)}`;
    elements.unit.value = units.length === everyUnit.length ? "all" : units.length === 1 ? units[0] : "several";
    boxes.forEach((box, unit) => (box.checked = units.includes(unit)));
    for (const button of presets) button.ariaPressed = pressed(data, view.preset).includes(button.dataset.preset);
    sliders.forEach((slider, index) => {
      slider.value = state.weights[index];
      slider.ariaValueText = slider.previousElementSibling.textContent = `${number(view.shares[index] * 100, 1)}%`;
    });
    for (const key of ["find", "type", "layer"]) elements[key].value = state[key];
    elements.download.disabled = !view.lines.length;
  }

  for (const [index, slider] of sliders.entries()) {
    // Only the moved slider is read: a published weight may lie between two of a slider's steps.
    const weights = () => ({ weights: state.weights.with(index, slider.valueAsNumber) });
    // Browsers limit how often the address may change, so it waits for the end of a drag.
    slider.oninput = () => show(weights());
    slider.onchange = () => choose(weights());
  }
  for (const box of boxes) box.onchange = () => choose({ units: everyUnit.filter((unit) => boxes[unit].checked) });
  for (const button of presets) button.onclick = () => choose(pressing(data, state, button.dataset.preset));
  for (const button of all("[data-sort]")) {
    const { sort } = button.dataset;
    button.onclick = () => choose({ sort, reversed: sort === view.sort && !state.reversed });
  }
  for (const input of all("[name=find], [name=type], [name=layer]")) {
    input.oninput = () => choose({ [input.name]: input.value });
  }
  elements.unit.onchange = ({ target }) => choose({ units: target.value === "all" ? everyUnit : [Number(target.value)] });
  elements.every.onclick = () => choose({ units: everyUnit });
  elements.none.onclick = () => choose({ units: [] });
  elements.restore.onclick = () => choose(defaults(data));
  elements.download.onclick = () => download(data, view, state);
  elements.choose.onclick = () => (elements.choose.ariaExpanded = root.querySelector("#units").toggleAttribute("hidden") === false);
  form.onsubmit = (event) => event.preventDefault();

  show();
  form.inert = false;
}

function paintHeadline(element, headline) {
  const [answer, reliability, command] = headline || ["", "", ""];
  element.hidden = !answer;
  element.querySelector("b").textContent = answer;
  element.querySelector("span").textContent = reliability;
  element.querySelector("code").textContent = command;
  element.querySelector(".yours").hidden = !command;
}

function paintStatus(status, data, view, { units }) {
  const everyUnit = data.units.length;
  const published = units.length === everyUnit && !view.reweighted;
  const ours = published || (view.preset?.headline && !view.reweighted);
  const only = units.length === 1 && data.units[units[0]];
  const several = `${units.length < everyUnit ? `${units.length} of ` : ""}${counted(everyUnit, data.unit)}`;
  const idle = units.length - view.counting.length;
  const sentences = [
    `${only ? `${only.name} only` : several}, ${view.reweighted ? "your" : "published"} weights.`,
    only?.warning,
    !units.length && `Choose at least one ${data.unit}.`,
    view.reweighted && "Intervals, tiers and leads are hidden: they hold for the published weights only.",
    !view.reweighted && !view.preset && units.length > 1 &&
      "Intervals, tiers and verdicts are hidden: they are computed for the presets only.",
    idle > 0 && `Nothing with any weight has a value in ${counted(idle, data.unit)}, which the ranking leaves out.`,
    view.lines.length < data.rows.length &&
      `Showing ${view.lines.length} of ${counted(data.rows.length, "method")}; filters never re-rank.`,
  ];
  status.classList.toggle("changed", !ours);
  status.firstElementChild.textContent =
    published ? "The published ranking." : ours ? `${view.preset.name}.` : "Not the published ranking.";
  status.lastElementChild.textContent = sentences.filter(Boolean).join(" ");
}
