// After a form that returns to its page, puts the scroll positions and the focus back.
// Without this, the fragment in the form's action brings the user near the place.
const PLACE = "place";
const address = () => location.pathname + location.search;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const hiddenFields = (form) => all("[type=hidden]:not([name=csrfmiddlewaretoken])", form).map((f) => f.value).join();
// A form's own properties give way to its fields' names, such as "action".
const kindOf = (form) => `${form.getAttribute("action")?.split("#")[0]} ${form.parentElement.closest("[id]")?.id}`;
const formsLike = (kind) => all("form[method=post]").filter((form) => kindOf(form) === kind);
const nameOf = (control) => `${control.tagName} ${control.name} ${control.matches("button") ? control.value : ""}`;
const nameOfFold = (details) => `${details.closest("[id]")?.id} ${details.querySelector("summary")?.textContent}`;
// The question before an action is a stop on the way back.
const isQuestion = Boolean(document.querySelector("form[data-question]"));

function notePlace({ target: form, submitter, defaultPrevented }) {
  if (defaultPrevented || isQuestion || !form.matches("[method=post]") || form.closest("[data-moves-on]")) return;
  const parts = all("main [id]").filter((part) => part.contains(form)).reverse();
  const control = form.contains(document.activeElement) ? document.activeElement : submitter;
  const place = {
    address: address(),
    x: scrollX,
    y: scrollY - document.querySelector("main").offsetTop,
    sideways: all(".scroll").map((box) => box.scrollLeft),
    open: all("details[open]").map(nameOfFold),
    kind: kindOf(form),
    wasAlone: formsLike(kindOf(form)).length === 1,
    fields: hiddenFields(form),
    control: control && nameOf(control),
    parts: parts.map((part) => part.getAttribute("id")),
  };
  sessionStorage.setItem(PLACE, JSON.stringify(place));
}

function returnTo(place) {
  history.replaceState(null, "", address());
  // At the foot of the window, the messages push nothing down.
  const messages = document.querySelector(".messages");
  messages?.classList.add("below");
  all("details").forEach((details) => (details.open ||= place.open.includes(nameOfFold(details))));
  const mistake = document.querySelector("main [aria-invalid=true]");
  const target = mistake ?? controlAt(place) ?? place.parts.map((id) => document.getElementById(id)).find(Boolean) ?? messages;
  if (target && target.tabIndex < 0) target.tabIndex = -1;
  if (messages && target !== messages && !mistake) target.setAttribute("aria-describedby", (messages.id ||= "messages"));
  const settle = () => {
    all(".scroll").forEach((box, at) => (box.scrollLeft = place.sideways[at] ?? 0));
    scrollTo(place.x, place.y + document.querySelector("main").offsetTop);
    target?.focus({ preventScroll: !mistake });
  };
  settle();
  requestAnimationFrame(settle); // the browser may still go to the fragment
}

/** The same control, or what took its place. Never that of the next record. */
function controlAt(place) {
  const forms = formsLike(place.kind);
  const form = forms.find((each) => hiddenFields(each) === place.fields) ?? (place.wasAlone && forms[0]);
  const controls = form ? all("button, select, textarea, input:not([type=hidden])", form).filter((c) => c.offsetParent) : [];
  return controls.find((control) => nameOf(control) === place.control) ?? controls.find((control) => control.matches("button"));
}

const dismiss = document.querySelector(".dismiss");
dismiss?.removeAttribute("hidden");
dismiss?.addEventListener("click", () => dismiss.parentElement.remove());

document.addEventListener("submit", notePlace);
if (!isQuestion) {
  const place = JSON.parse(sessionStorage.getItem(PLACE));
  sessionStorage.removeItem(PLACE);
  if (place?.address === address()) returnTo(place);
}
