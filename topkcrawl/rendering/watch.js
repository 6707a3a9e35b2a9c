// Runs before a page's own scripts, and counts the work that they are still waiting for.
(() => {
  const LONGEST_TIMER_MS = 3000;
  const timers = new Set();
  let requests = 0;
  let [isHalted, latestTimer] = [false, 0];
  const clearTimer = window.clearTimeout;

  for (const [start, stop] of [["setTimeout", "clearTimeout"], ["setInterval", "clearInterval"]]) {
    const [nativeStart, nativeStop] = [window[start], window[stop]];
    window[start] = (callback, delay, ...args) => {
      if (isHalted) return 0;
      if (typeof callback !== "function" || delay > LONGEST_TIMER_MS) {
        return (latestTimer = nativeStart(callback, delay, ...args));
      }
      const id = nativeStart(() => {
        if (start === "setTimeout") timers.delete(id);
        callback.apply(window, args);
      }, delay);
      timers.add(id);
      return (latestTimer = id);
    };
    window[stop] = (id) => {
      timers.delete(id);
      nativeStop(id);
    };
  }

  const answered = () => requests--;
  const nativeFetch = window.fetch;
  window.fetch = (...args) => {
    requests++;
    return nativeFetch(...args).finally(answered);
  };
  const nativeSend = XMLHttpRequest.prototype.send;
  XMLHttpRequest.prototype.send = function (...args) {
    this.addEventListener("loadend", answered, { once: true });
    requests++;
    return nativeSend.apply(this, args);
  };

  let [watchesScroll, watchesElements] = [false, false];
  const nativeListen = window.addEventListener;
  for (const target of [window, document]) {
    target.addEventListener = (type, ...rest) => {
      watchesScroll ||= type === "scroll" || type === "scrollend";
      return nativeListen.call(target, type, ...rest);
    };
  }
  const nativeObserve = IntersectionObserver.prototype.observe;
  IntersectionObserver.prototype.observe = function (element) {
    if (!watchesElements) {
      // What is in view is reported only after the next frame, and may load rows then.
      requests++;
      requestAnimationFrame(() => requestAnimationFrame(answered));
    }
    watchesScroll = watchesElements = true;
    return nativeObserve.call(this, element);
  };
  Object.defineProperty(window, "topkcrawlWatchesScroll", {
    value: () => watchesScroll || Boolean(window.onscroll || document.onscroll),
  });

  // A page that has begun to leave is not measured before its request is seen.
  window.navigation?.addEventListener("navigate", (event) => {
    if (isHalted) event.preventDefault();
    else if (!event.destination.sameDocument) requests++;
  });

  // Quiets a page that has been measured, until the next takes its place.
  const stopLoading = window.stop.bind(window);
  Object.defineProperty(window, "topkcrawlHalt", {
    value: () => {
      isHalted = true;
      for (let id = 1; id <= latestTimer; id++) clearTimer(id);
      stopLoading();
      for (let at = 0; at < window.length; at++) {
        try {
          window[at].topkcrawlHalt();
        } catch {} // a frame of another origin
      }
    },
  });

  // What is wholly transparent is laid out, but never painted.
  const unpainted = new CSSStyleSheet();
  unpainted.replaceSync("html { opacity: 0 !important }");
  document.adoptedStyleSheets = [unpainted];

  // Tells what has begun since, on a page that may never be idle.
  Object.defineProperty(window, "topkcrawlWorkFromNow", {
    value: () => {
      const [timer, open] = [latestTimer, requests];
      return () => ({ timers: [...timers].some((id) => id > timer), requests: requests > open });
    },
  });

  window.open = () => null;
  Object.defineProperty(window, "topkcrawlIsBusy", {
    value: () => timers.size > 0 || requests > 0 || document.readyState !== "complete",
  });
})();
