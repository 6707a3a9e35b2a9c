// The town picker works without this: it adds suggestions while typing, and the browser's location.
const PAUSE_MS = 150;
const town = document.querySelector("#town");
const suggestions = document.querySelector("#suggestions");
const status = suggestions.querySelector("[role=status]");
const choices = suggestions.querySelector(".pills");

async function suggest(typed) {
  const response = await fetch(`${suggestions.dataset.source}?${new URLSearchParams({ q: typed })}`);
  const areas = (await response.json()).choices;
  if (typed !== town.value) return; // a later answer is on its way
  const button = ({ id, label }) =>
    Object.assign(document.createElement("button"), { className: "quiet", name: "place", value: id, textContent: label });
  choices.replaceChildren(...areas.map(button));
  status.className = "";
  if (areas.length) status.textContent = areas.length > 1 ? `One of these ${areas.length}?` : "This one?";
  else status.textContent = typed.trim().length > 1 ? "No town is known by that name." : "";
}

let timer;
function suggestAtPause() {
  clearTimeout(timer);
  // If this fails, Go still works.
  timer = setTimeout(() => suggest(town.value).catch(() => {}), PAUSE_MS);
}
town.addEventListener("input", suggestAtPause);
if (town.value !== town.defaultValue) suggestAtPause(); // typed before this script came

document.addEventListener("keydown", (event) => {
  const stops = [town, ...choices.children];
  const at = stops.indexOf(event.target);
  const next = at >= 0 && stops[at + { ArrowDown: 1, ArrowUp: -1 }[event.key]];
  if (!next) return;
  event.preventDefault();
  next.focus();
});

const locate = document.querySelector("#locate");
if (navigator.geolocation) {
  locate.hidden = false;
  locate.addEventListener("submit", (event) => {
    event.preventDefault();
    navigator.geolocation.getCurrentPosition(
      ({ coords }) => {
        // Two decimals are about a kilometre, and the portal needs no more.
        locate.latitude.value = coords.latitude.toFixed(2);
        locate.longitude.value = coords.longitude.toFixed(2);
        locate.submit();
      },
      () => (locate.querySelector("span").textContent = "Your browser gave no location. Type a town instead."),
    );
  });
}
