// The HTML has no content: this script renders every page.
const PAGES = {
  "#/": {
    title: "Across the sound in forty minutes",
    body: `<p>Our two boats link Gullhaven with the island of Little Tern, every day of the year but 25 December.</p>
      <p>Look up the <a href="#/timetable">timetable</a> and <a href="#/fares">fares</a>, or read about
      <a href="#/on-board">bicycles, dogs and luggage</a>.</p>`,
  },
  "#/timetable": {
    title: "Timetable",
    body: `<table>
        <tr><th>Days</th><th>First ferry</th><th>Last ferry back</th></tr>
        <tr><td>Monday to Friday</td><td>06:40</td><td>21:15</td></tr>
        <tr><td>Saturday</td><td>07:30</td><td>22:45</td></tr>
        <tr><td>Sunday</td><td>09:00</td><td>18:20</td></tr>
      </table>
      <p>Boarding closes ten minutes before departure.</p>`,
  },
  "#/fares": {
    title: "Fares",
    body: `<table>
        <tr><th>Ticket</th><th>Single</th><th>Return</th></tr>
        <tr><td>Adult</td><td>£7.50</td><td>£13.00</td></tr>
        <tr><td>Child, 5 to 15</td><td>£3.50</td><td>£6.00</td></tr>
        <tr><td>Car with driver</td><td>£24.00</td><td>£42.00</td></tr>
      </table>
      <p>Children under five travel free.</p>`,
  },
  "#/on-board": {
    title: "On board",
    body: `<h2>Bicycles</h2>
      <p>Taking a bicycle on the ferry costs £2 each way, and folding bicycles go free.</p>
      <h2>Dogs</h2>
      <p>Dogs on a lead are welcome on the open deck and in the aft lounge.</p>
      <h2>Luggage</h2>
      <p>Each passenger may bring two bags of up to 20 kg.</p>`,
  },
  "#/refunds": {
    title: "Changes and refunds",
    body: `<h2>If your plans change</h2>
      <p>Move your ticket to another day at no charge, up to two hours before departure.</p>
      <h2>Bad weather</h2>
      <p>If a sailing is cancelled because of the weather, we refund the full fare within three working days.</p>`,
  },
};

function renderPage() {
  const { title, body } = PAGES[location.hash] ?? PAGES["#/"];
  document.title = `${title} · Gullhaven Ferries`;
  document.querySelector("main").innerHTML = `<h1>${title}</h1>${body}`;
}

document.querySelector("nav").innerHTML = Object.entries(PAGES)
  .slice(1)
  .map(([route, { title }]) => `<a href="${route}">${title}</a>`)
  .join(" ");
addEventListener("hashchange", renderPage);
renderPage();
