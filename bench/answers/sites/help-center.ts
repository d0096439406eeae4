// A generated help center: categories, sections and articles at numbered URLs, with no sitemap.
const ARTICLES = {
  "Account and sign-in": {
    "Reset your password":
      "Choose Forgot password on the sign-in screen. The link that we email you stays valid for 40 minutes.",
    "Two-step verification":
      "Turn it on under Security. If you lose your phone, sign in with one of your eight recovery codes.",
    "Delete your account":
      "An owner can do this under Settings. Your data is kept for 21 days and then erased for good.",
    "Change your email address": "Enter the new address under Profile, and confirm it from both inboxes.",
    "Locked accounts": "After seven failed attempts, sign-in is blocked for a quarter of an hour.",
  },
  "Plans and billing": {
    "Compare plans": `<table><tr><th>Plan<th>Monthly price<th>Users<th>Storage<tr><td>Solo<td>$9<td>1<td>5 GB
      <tr><td>Studio<td>$29<td>6<td>80 GB<tr><td>Agency<td>$79<td>25<td>600 GB</table>`,
    "Cancel your subscription":
      "Open Billing and choose End plan. You keep access until the end of the period that you paid for.",
    "Refund policy": "Annual plans are refunded in full during the first 14 days. Monthly plans are not refunded.",
    "Reduced prices": "Registered charities pay 35% less. Students get the Solo plan free for a year.",
    "Failed payments": "We try the card again after 3, 5 and 9 days, and then make the workspace read-only.",
  },
  Invoices: {
    "Send an invoice": "Choose New invoice, add lines and press Send. Attachments can be up to 18 MB each.",
    "Recurring invoices":
      "An invoice can repeat weekly, monthly or yearly. It goes out at 7 am in the workspace's time zone.",
    "Late payment reminders": "Ledgerly can chase overdue clients for you, with up to four reminders for each invoice.",
    "Invoice numbering": "Set a prefix and the next number under Templates. A number can never be used twice.",
    Currencies: "Bill in any of 42 currencies. Exchange rates come from the European Central Bank each afternoon.",
  },
  "Data and integrations": {
    "Import clients": "Upload a CSV file with at most 2,500 rows. Duplicates are matched by email address.",
    "Export your data": "Owners can download everything as a ZIP archive. The download link expires after 48 hours.",
    "Bank feeds": "Transactions are fetched every six hours. Your bank will ask you to renew consent every 90 days.",
    "API limits": "Each token may make 240 requests a minute. Beyond that the API answers 429.",
    "Where data is stored": "All customer records are held in data centres in Frankfurt and Dublin.",
  },
};
const TEAMS = ["accountants", "freelancers", "agencies", "shops", "charities", "builders", "tutors", "clinics"];
const TOPICS = ["Getting started", "Invoice tips", "Year-end checklist", "Choosing a plan", "Working with clients"];

const renderPage = (
  title,
  body,
) => `<!doctype html><title>${title} – Ledgerly Help</title><header><a href="/">Ledgerly Help</a>
  <a href="/session/new">Sign in</a></header><main><h1>${title}</h1>${body}</main><footer>Was this helpful? Contact support.</footer>`;

export function createHelpCenterPages() {
  const stories = TEAMS.flatMap((team) =>
    TOPICS.map((topic) => [
      `${topic} for ${team}`,
      `Many ${team} use Ledgerly to send invoices, follow payments and keep their account data in one place.`,
    ]),
  );
  const pages = {};
  let id = 4100;
  const add = (kind, title, body) => {
    const path = `/hc/${kind}/${++id}`;
    pages[path] = renderPage(title, body);
    return `<li><a href="${path}">${title}</a>`;
  };
  const sections = Object.entries({ "Customer stories": Object.fromEntries(stories), ...ARTICLES }).map(
    ([section, articles]) => {
      const items = Object.entries(articles).map(([title, text]) => add("articles", title, `<div>${text}</div>`));
      return add("sections", section, `<ul>${items.join("")}</ul>`);
    },
  );
  return { ...pages, "/": renderPage("How can we help?", `<ul>${sections.join("")}</ul>`) };
}
