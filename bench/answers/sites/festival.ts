// A generated single-page app: every URL returns the same empty shell, and a script fetches the view.
const VIEWS = {
  "/": ["Saltmarsh Festival", "<p>Three days of music by the sea, from 17 to 19 July.</p>"],
  "/tickets": [
    "Tickets",
    `<table><tr><th>Ticket<th>Price<tr><td>Weekend<td>£145<tr><td>Saturday only<td>£68<tr><td>Campervan pitch<td>£55</table>
    <p>Under-12s come free with a paying adult.</p><p>Tickets can be passed to someone else until 10 July.</p>`,
  ],
  "/line-up": [
    "Line-up",
    "<h2>Friday</h2><p>The Paper Lanterns close the Harbour Stage at 22:15.</p><h2>Saturday</h2><p>Low Tide Orchestra play at 21:00.</p>",
  ],
  "/travel": [
    "Getting here",
    "<p>A free shuttle leaves Wexcombe station every 25 minutes.</p><p>Parking costs £18 for the weekend.</p>",
  ],
  "/camping": [
    "Camping",
    "<p>The campsite opens at noon on Thursday.</p><p>Hot showers run from 6:30 to 11:00.</p><p>Open fires and barbecues are banned.</p>",
  ],
  "/food": [
    "Food and drink",
    "<p>All stalls are cashless.</p><p>Each adult may bring eight cans into the campsite, but no glass.</p>",
  ],
  "/access": [
    "Accessibility",
    "<p>Both stages have raised viewing platforms.</p><p>Assistance dogs are the only animals admitted.</p>",
  ],
  "/volunteer": ["Volunteer", "<p>Work three shifts of six hours and your ticket is free.</p>"],
  "/contact": [
    "Contact",
    "<p>Lost property is kept at the welfare tent, and afterwards for 30 days at our office.</p>",
  ],
};

const SHELL = `<!doctype html><title>Saltmarsh Festival</title><div id="root"></div><script>
  fetch("/api/view?path=" + location.pathname).then((reply) => reply.text()).then((html) => { root.innerHTML = html })</script>`;

export function createFestivalPages() {
  const menu = Object.entries(VIEWS).map(([path, [title]]) => `<a href="${path}">${title}</a>`);
  const renderView = ({ path }) => {
    const [title, body] = VIEWS[path.split("=")[1]];
    return `<nav>${menu.join(" ")}</nav><main><h1>${title}</h1>${body}</main>`;
  };
  return { ...Object.fromEntries(Object.keys(VIEWS).map((path) => [path, SHELL])), "/api/view": renderView };
}
