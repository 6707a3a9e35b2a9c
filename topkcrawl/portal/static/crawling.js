// Keeps the results of schedules current. Without this, reloading the page does.
const RENEW_MILLISECONDS = 3000;

async function renewFacts() {
  const response = await fetch(location.pathname, { headers: { "X-Redraw": "1" } });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of document.querySelectorAll("[data-renewed]")) {
    const next = fresh.getElementById(part.id);
    const isInUse = part.contains(document.activeElement) || part.querySelector("details[open]");
    if (next && !isInUse && next.innerHTML !== part.innerHTML) part.replaceChildren(...next.childNodes);
  }
}

async function keepRenewing() {
  if (!document.hidden) await renewFacts().catch(() => {});
  setTimeout(keepRenewing, RENEW_MILLISECONDS);
}

if (document.querySelector("[data-renewed]")) setTimeout(keepRenewing, RENEW_MILLISECONDS);
