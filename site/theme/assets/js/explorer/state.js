// The reader's choices, and how they are kept in the address.
export function defaults(data) {
  return {
    units: data.presets[0].units,
    preset: data.presets[0].id,
    weights: data.groups.map((group) => Number((group.weight * 100).toFixed(6))),
    layer: data.layers[0],
    type: "",
    find: "",
    sort: data.columns.find((column) => column.kind === "headline").id,
    reversed: false,
  };
}

// Two presets may hold the same units. Then it is the one that the reader asked for.
export function presetOf(data, { units, preset }) {
  const matching = data.presets.filter((each) => `${each.units}` === `${units}`);
  return matching.find(({ id }) => id === preset) ?? matching[0];
}

// The ids of the buttons that are down.
export function pressed(data, preset) {
  if (!preset || preset === data.presets[0]) return [];
  return preset.combines.length ? preset.combines : [preset.id];
}

// A button joins as many of the pressed ones as it combines with, or else is released.
export function pressing(data, state, id) {
  const down = pressed(data, presetOf(data, state));
  const wanted = down.includes(id) ? down.filter((other) => other !== id) : [...down, id];
  const fitting = data.presets.filter((preset) => {
    const own = pressed(data, preset);
    return own.every((part) => wanted.includes(part)) && own.includes(id) === wanted.includes(id);
  });
  const [fullest] = fitting.toSorted((a, b) => pressed(data, b).length - pressed(data, a).length);
  return { units: fullest.units, preset: fullest.id };
}

// Whatever the address gets wrong falls back to its default.
export function fromAddress(data, search) {
  const query = new URLSearchParams(search);
  const state = defaults(data);
  const named = state.units.filter((unit) => query.getAll(data.unit).includes(data.units[unit].id));
  const preset = data.presets.find(({ id }) => id === query.get("preset"));
  if (named.length || query.get("preset") === "none") state.units = named;
  else if (preset) Object.assign(state, { units: preset.units, preset: preset.id });

  const weights = query.get("weights")?.split("_").map(parseFloat);
  if (weights?.length === data.groups.length && weights.every((weight) => weight >= 0 && weight <= 100)) {
    state.weights = weights;
  }
  const allowed = {
    layer: data.layers,
    type: data.rows.map((row) => row.type),
    sort: ["position", "name", ...data.columns.map((column) => column.id)],
  };
  for (const [key, options] of Object.entries(allowed)) {
    if (options.includes(query.get(key))) state[key] = query.get(key);
  }
  return { ...state, find: query.get("find") ?? "", reversed: query.get("order") === "reversed" };
}

export function toAddress(data, state) {
  const usual = defaults(data);
  const query = new URLSearchParams();
  const preset = presetOf(data, state);
  if (!state.units.length) query.set("preset", "none");
  else if (!preset) state.units.forEach((unit) => query.append(data.unit, data.units[unit].id));
  else if (preset !== data.presets[0]) query.set("preset", preset.id);
  if (`${state.weights}` !== `${usual.weights}`) query.set("weights", state.weights.join("_"));
  for (const key of ["layer", "type", "find", "sort"]) {
    if (state[key] !== usual[key]) query.set(key, state[key]);
  }
  if (state.reversed) query.set("order", "reversed");
  return query.toString();
}
