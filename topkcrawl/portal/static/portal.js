// Every page works without this: it adds live updates and confirmations.
const main = document.querySelector("main");

async function refresh() {
  const response = await fetch(location.href);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
  if (!response.ok || !fresh?.dataset.live) return;
  const before = new Map([...main.querySelectorAll(".entry")].map((e) => [e.id, e.querySelector("h3").textContent]));
  const focusable = () => [...main.querySelectorAll("a, button")];
  const focused = main.contains(document.activeElement) && document.activeElement.outerHTML;
  main.replaceChildren(...fresh.childNodes);
  main.dataset.live = fresh.dataset.live;
  focusable().find((element) => element.outerHTML === focused)?.focus({ preventScroll: true });
  const added = [...main.querySelectorAll(".entry")].filter((e) => before.get(e.id) !== e.querySelector("h3").textContent);
  added.forEach((entry) => entry.classList.add("fresh"));
  document.querySelector("#news").textContent = added.length ? `New: ${added[0].querySelector("h3").textContent}` : "";
}

if (main.dataset.live) {
  let stream, timer;
  // A hidden tab lets go of its connection, since a browser has only six for a site.
  const listen = () => {
    stream?.close();
    if (document.hidden) return;
    stream = new EventSource("/live");
    stream.onmessage = ({ data }) => {
      clearTimeout(timer);
      // The delay keeps a whole town's pages from asking at the same instant.
      if (data !== main.dataset.live) timer = setTimeout(() => refresh().catch(() => {}), Math.random() * 2000);
    };
    stream.onerror = () => stream.readyState === EventSource.CLOSED && setTimeout(listen, 10000);
  };
  document.addEventListener("visibilitychange", listen);
  listen();
}

document.addEventListener("click", (event) => {
  const question = event.target.dataset?.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
