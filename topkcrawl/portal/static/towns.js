// Town fields work without this: it adds the browser's location.
const locate = document.querySelector("#locate");
if (locate && navigator.geolocation) {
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
