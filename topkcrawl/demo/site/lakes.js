const TITLE = "The 6 Largest Lakes in North America";

function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

fetch("lakes.json")
  .then((response) => response.json())
  .then((lakes) => {
    document.title = `${TITLE} | Pocket Almanac`;
    const app = document.getElementById("app");
    app.replaceChildren();
    add(app, "h1", TITLE);
    const list = add(app, "ol");
    for (const lake of lakes) {
      const item = add(list, "li");
      add(item, "h2", lake.name);
      add(item, "p", `Area: ${lake.area}`);
      add(item, "p", `Depth: ${lake.depth}`);
    }
  });
