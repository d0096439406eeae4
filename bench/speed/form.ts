import { startSite } from "../../src/client/testing/index.ts";

export const FIELDS = {
  "First name": "Test",
  "Last name": "Person",
  Email: "test@example.com",
  Company: "Example Ltd",
  Street: "1 Example Road",
  City: "Exampleton",
};
export const OPTION = "Team";

/** The result page shows this text only if all eight values were submitted. */
export const CONFIRMATION = `Signed up: ${[...Object.values(FIELDS), OPTION, "on"].join(", ")}`;

export function startFormSite() {
  const inputs = Object.keys(FIELDS).map((label, n) => `<p><label>${label} <input name="f${n}"></label></p>`);
  return startSite({
    "/": `<title>Join</title><h1>Join</h1><form method="post" action="/done">${inputs.join("")}
      <p><label>Plan <select name="plan"><option>Solo<option>${OPTION}</select></label></p>
      <p><label><input type="checkbox" name="terms"> I agree</label></p><button>Sign up</button></form>`,
    "/done": ({ body }) =>
      `<title>Done</title><h1>Signed up: ${[...new URLSearchParams(body).values()].join(", ")}</h1>`,
  });
}
