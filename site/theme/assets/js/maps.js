// Small maps of one sample of cells, one per method. Plain canvases: a page can hold dozens.

// The first six are Okabe and Ito's colour-blind-safe hues. No palette tells thirty cell
// types apart, which is why a name can be picked out.
const PALETTE = [
  "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8a6fd1",
  "#999933", "#aa4499", "#44aa99", "#ee6677", "#8c6d4f", "#d4c531", "#7f8c9d",
];
const colour = (code) => PALETTE[code] ?? `hsl(${code * 137.5} 55% ${42 + (code % 3) * 11}%)`;
const FADED = "#8893a52b";
const MARGIN = 16;

export async function start(root) {
  const { size, places, colourings } = await (await fetch(root.dataset.maps)).json();
  const keys = root.querySelector(".keys");
  let colouring;
  let picked;

  function draw() {
    [...keys.children].forEach((key, code) => (key.ariaPressed = code === picked));
    const cells = [...colouring.codes.keys()];
    const layers =
      picked === null
        ? [[mixed(cells), (cell) => colour(colouring.codes[cell])]]
        : [
            [cells, () => FADED],
            [cells.filter((cell) => colouring.codes[cell] === picked), () => colour(picked)],
          ];
    root.querySelectorAll("canvas").forEach((canvas, method) => paint(canvas, places[method], size, layers));
  }

  function colourBy() {
    colouring = colourings[root.querySelector("[name=colouring]:checked").value];
    picked = null;
    keys.replaceChildren(
      ...colouring.names.map((name, code) => {
        const key = Object.assign(document.createElement("button"), { type: "button", textContent: name });
        key.style.setProperty("--hue", colour(code));
        key.onclick = () => {
          picked = picked === code ? null : code;
          draw();
        };
        return key;
      }),
    );
    draw();
  }

  root.addEventListener("change", colourBy);
  colourBy();
}

// Cells are often stored batch by batch. Drawn in that order, the last batch would hide the rest.
const mixed = (cells) => cells.toSorted((a, b) => ((a * 0.618034) % 1) - ((b * 0.618034) % 1));

function paint(canvas, [xs, ys], size, layers) {
  const context = canvas.getContext("2d");
  const scale = (canvas.width - 2 * MARGIN) / size;
  const radius = xs.length > 500 ? 3 : 4.5;
  context.clearRect(0, 0, canvas.width, canvas.height);
  for (const [cells, colourOf] of layers) {
    for (const cell of cells) {
      context.fillStyle = colourOf(cell);
      context.beginPath();
      context.arc(MARGIN + xs[cell] * scale, canvas.height - MARGIN - ys[cell] * scale, radius, 0, 2 * Math.PI);
      context.fill();
    }
  }
}
