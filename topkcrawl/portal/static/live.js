// Keeps the page current, and says so when it cannot.
import { GONE, LOST, fetchMain, main } from "./redraw.js";
import { redrawCalmly } from "./reading.js";

const SPREAD_MS = 2000; // keeps a whole town's pages from asking at the same instant
const RETRY_MS = [500, 2000, 4000, 8000];
const SILENCE_MS = 45000; // the portal repeats the version every 20 s
const REST_MS = 400;

const notice = document.querySelector("#connection");
const showLatest = document.querySelector("#show-latest");
const source = main.dataset.lists ? `/live?lists=${main.dataset.lists}` : "/live";
let stream, streamTimer, refreshTimer, restTimer, waiting;
let failures = 0;
let told = main.dataset.live;
let fetched = told;

function listen() {
  stream?.close();
  clearTimeout(streamTimer);
  // A hidden tab lets go of its connection, since a browser has only six for a site.
  if (document.hidden) return;
  stream = new EventSource(source);
  stream.onerror = fail;
  stream.onmessage = ({ data }) => {
    told = data;
    expectMessage();
    if (isBehind()) planRefresh();
    else if (notice.textContent !== GONE) say("");
  };
  expectMessage();
}

function expectMessage() {
  clearTimeout(streamTimer);
  streamTimer = setTimeout(lose, SILENCE_MS);
}

/** A stream also ends in the ordinary way, so the first failure is not worth a word. */
function fail() {
  stream?.close();
  clearTimeout(streamTimer);
  if (failures) notice.textContent = LOST;
  streamTimer = setTimeout(listen, RETRY_MS[failures++] ?? RETRY_MS.at(-1));
}

function lose() {
  notice.textContent = LOST;
  fail();
}

function say(words) {
  failures = 0;
  notice.textContent = words;
}

const isBehind = () => told !== fetched && told !== main.dataset.live;

function planRefresh() {
  refreshTimer ??= setTimeout(refresh, Math.random() * SPREAD_MS);
}

async function refresh() {
  const version = told;
  try {
    const fresh = await fetchMain(location.href);
    const isSamePage = fresh?.dataset.live && fresh.dataset.lists === main.dataset.lists;
    fetched = version;
    say(isSamePage ? "" : GONE);
    if (isSamePage) show(fresh);
  } catch (error) {
    if (error.name !== "AbortError") return fail();
  } finally {
    refreshTimer = null;
  }
  if (isBehind()) planRefresh();
}

function show(fresh, isAskedFor = false) {
  const titles = () => new Map([...main.querySelectorAll(".entry")].map((e) => [e, e.querySelector("h2, h3").textContent]));
  const [before, text] = [titles(), main.textContent];
  waiting = redrawCalmly(fresh, isAskedFor) ? null : fresh;
  showLatest.hidden = !waiting;
  const added = [...titles()].filter(([entry, title]) => before.get(entry) !== title);
  added.forEach(([entry]) => entry.classList.add("fresh"));
  const news = document.querySelector("#news");
  if (added.length) news.textContent = `New: ${added[0][1]}`;
  else if (waiting) news.textContent = "An update is waiting. The page’s last button shows it.";
  else if (main.textContent !== text) news.textContent = "This page has been updated.";
}

/** What had to wait is shown once the reader has moved on. */
function retryAtRest() {
  clearTimeout(restTimer);
  if (waiting) restTimer = setTimeout(() => waiting && show(waiting), REST_MS);
}

showLatest.addEventListener("mousedown", (event) => event.preventDefault()); // leaves the focus be
showLatest.addEventListener("click", () => {
  const hadFocus = document.activeElement === showLatest;
  show(waiting, true);
  if (!hadFocus) return;
  const start = main.querySelector(".fresh") ?? main;
  start.tabIndex = -1;
  start.focus({ preventScroll: true });
});
main.addEventListener("sorted", () => {
  waiting = null;
  showLatest.hidden = true;
});
addEventListener("scroll", retryAtRest);
main.addEventListener("pointerleave", retryAtRest);
main.addEventListener("focusout", retryAtRest);
addEventListener("offline", lose);
addEventListener("online", listen);
document.addEventListener("visibilitychange", listen);
listen();
