import { html } from "hono/html";

type Html = ReturnType<typeof html>;

export interface Claim {
  reference: string;
  description: string;
  amount: string;
  category: string;
  receipts: File[];
}

const renderLayout = (title: string, content: Html): Html => html`<!doctype html>
  <html lang="en">
  <meta name="viewport" content="width=device-width">
  <title>${title}</title>
  <link rel="icon" href="data:,">
  <style>body { font: 16px/1.5 system-ui; max-width: 32rem; margin: 2rem auto } label { display: block; margin: 1rem 0 }</style>
  <main><h1>${title}</h1>${content}</main>`;

export const renderSignInPage = (errorMessage = ""): Html =>
  renderLayout(
    "Sign in",
    html`<p role="alert">${errorMessage}</p>
      <form method="post" action="/login">
        <label>User <input name="user" autocomplete="username" autofocus></label>
        <label>Password <input name="password" type="password" autocomplete="current-password"></label>
        <button>Sign in</button>
      </form>`,
  );

export const renderCodePage = (errorMessage = ""): Html =>
  renderLayout(
    "Second factor",
    html`<p role="alert">${errorMessage}</p>
      <form method="post" action="/login/code">
        <label>Code from your authenticator <input name="code" autocomplete="one-time-code" autofocus></label>
        <button>Verify</button>
      </form>`,
  );

export const renderClaimsPage = (user: string, claims: Claim[]): Html =>
  renderLayout(
    "Your claims",
    html`<p>Signed in as ${user}. <a href="/expenses/add">New claim</a></p>
      <table>
        <tr><th>Reference<th>Description<th>Amount</tr>
        ${claims.map(({ reference, description, amount }) => html`<tr><td>${reference}<td>${description}<td>${amount}</tr>`)}
      </table>`,
  );

// Each receipt is uploaded as soon as it is selected, as on many real portals.
export const renderFormPage = (showsOffer: boolean): Html =>
  renderLayout(
    "New claim",
    html`<dialog id="offer"><form method="dialog"><p>Try our mobile app?</p><button>Not now</button></form></dialog>
      <form method="post" action="/expenses">
        <label>Description <input id="what" name="description" required></label>
        <label>Amount <input name="amount" inputmode="decimal" required></label>
        <label>Category <select name="category"><option>Travel<option>Meals<option>Equipment</select></label>
        <label>Receipt <input id="file" type="file"></label>
        <ul id="receipts"></ul>
        <button>Send for approval</button>
      </form>
      <script>
        if (${String(showsOffer)}) offer.showModal();
        file.onchange = async () => {
          const [chosen] = file.files;
          const body = new FormData();
          body.append("receipt", chosen);
          const value = await (await fetch("/receipts", { method: "POST", body })).text();
          const field = Object.assign(document.createElement("input"), { type: "hidden", name: "receipt", value });
          receipts.appendChild(document.createElement("li")).append("Attached " + chosen.name, field);
          file.value = "";
        };
      </script>`,
  );

export const renderClaimPage = ({ reference, description, receipts }: Claim): Html =>
  renderLayout(
    "Claim sent",
    html`<p>Your reference is <strong id="claim">${reference}</strong>.</p>
      <p>${description}, with ${receipts.length} attached. <a href="/expenses">Your claims</a></p>`,
  );
