// Shows the panel whose radio button is chosen.
export function start(root) {
  root.addEventListener("change", ({ target }) => {
    root.querySelectorAll(".panel").forEach((panel, index) => (panel.hidden = index !== Number(target.value)));
  });
}
