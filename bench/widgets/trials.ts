const getByRole = (role, name, options) => ({ role, name, ...options });
const click = (...target) => ["click", getByRole(...target)];
const fill = (...fields) => ["fill", { fields }];

/** Each trial has a page, tool calls, and the expected widget `state` or `expectedText` of the last result. */
export const TRIALS = {
  "React Hook Form and React Select: a whole form": {
    page: "hook-form",
    calls: [
      fill(
        getByRole("textbox", "Name", { text: "Ada" }),
        getByRole("textbox", "Email", { text: "ada@example.com" }),
        getByRole("spinbutton", "Age", { text: "36" }),
        getByRole("combobox", "Size", { option: "large" }),
        getByRole("radio", "By post", { checked: true }),
        getByRole("checkbox", "Gift", { checked: true }),
        getByRole("combobox", "Flavour", { option: "chocolate" }),
        getByRole("combobox", "Extras", { option: ["Vanilla", "Strawberry"] }),
      ),
      click("button", "Order"),
    ],
    state: {
      name: "Ada",
      age: 36,
      size: "l",
      by: "post",
      gift: true,
      flavour: { value: "Chocolate" },
      extras: [{ value: "Vanilla" }, { value: "Strawberry" }],
    },
  },
  "React Hook Form: a validation message": {
    page: "hook-form",
    calls: [fill(getByRole("textbox", "Email", { text: "ada" }))],
    expectedText: "That is not an email address.",
  },
  "MUI: autocomplete": {
    page: "mui",
    calls: [["select", getByRole("combobox", "City", { option: "town 250" })]],
    state: { city: "Town 250" },
  },
  "MUI: select": {
    page: "mui",
    calls: [["select", getByRole("combobox", "Cabin", { option: "Economy plus" })]],
    state: { cabin: "Economy plus" },
  },
  "MUI: a select's options": {
    page: "mui",
    calls: [["select", getByRole("combobox", "Cabin")], click("tab", "Return")],
    state: { tab: 1, cabin: "Economy" },
  },
  "MUI: date typed": {
    page: "mui",
    calls: [fill(getByRole("group", "Departure", { text: "03/15/2031" }))],
    state: { date: "2031-03-15" },
  },
  "MUI: date from the calendar": {
    page: "mui",
    calls: [click("button", "Choose date"), click("button", "Next month"), click("gridcell", "15")],
    expectedText: 'spinbutton "Day"',
    state: {
      date: new Date(Date.UTC(new Date().getFullYear(), new Date().getMonth() + 1, 15)).toISOString().slice(0, 10),
    },
  },
  "MUI: switch, checkbox and slider": {
    page: "mui",
    calls: [
      fill(
        getByRole("switch", "Flexible", { checked: true }),
        getByRole("checkbox", "Insured", { checked: true }),
        getByRole("slider", "Bags", { text: "3" }),
      ),
    ],
    state: { flexible: true, insured: true, bags: 3 },
  },
  "MUI: modal": {
    page: "mui",
    calls: [
      click("button", "Add a note"),
      fill(getByRole("textbox", "Note", { text: "Two\nlines" })),
      click("button", "Done"),
      click("tab", "Return"),
    ],
    state: { note: "Two\nlines", tab: 1 },
  },
  "Radix: select": {
    page: "radix",
    calls: [["select", getByRole("combobox", "Fruit", { option: "apricot" })]],
    state: { fruit: "Apricot" },
  },
  "Radix: menu": {
    page: "radix",
    calls: [["select", getByRole("button", "Actions", { option: "Archive" })]],
    state: { action: "Archive" },
  },
  "Shoelace: a whole form": {
    page: "shoelace",
    calls: [
      fill(
        getByRole("textbox", "Name", { text: "Ada" }),
        { selector: "sl-textarea", text: "Counts things" },
        { selector: "sl-select", option: "Blue team" },
        getByRole("radio", "Late", { checked: true }),
        getByRole("checkbox", "I agree", { checked: true }),
        getByRole("switch", "Alerts", { checked: true }),
      ),
      click("button", "Join"),
    ],
    state: { name: "Ada", about: "Counts things", team: "blue", shift: "late", agreed: "on", alerts: "on" },
  },
  "Shoelace: details": { page: "shoelace", calls: [click("button", "More")], expectedText: "Shifts start on Monday." },
  "Shoelace: modal": {
    page: "shoelace",
    calls: [click("button", "Help"), click("button", "Thanks")],
    state: { helped: true },
  },
  "AG Grid: rows far down": {
    page: "grid",
    calls: [
      ["scroll", { role: "grid", pages: 100 }],
      ["table", {}],
    ],
    expectedText: "| Part 1190 | [ ] | 8330 | B-30 |",
  },
  "AG Grid: sorting": {
    page: "grid",
    calls: [click("columnheader", "Stock"), click("columnheader", "Stock"), ["table", {}]],
    expectedText: "Part 4999",
  },
  "AG Grid: editing a cell": {
    page: "grid",
    calls: [click("gridcell", "21", { double: true }), ["press", { keys: "Control+A" }], ["type", { text: "5\n" }]],
    state: { part: "Part 3", stock: 5 },
  },
  "Quill: text": {
    page: "editors",
    calls: [fill({ selector: "#quill", text: "First\nSecond" })],
    state: { text: "First\nSecond\n" },
  },
  "Quill: toolbar": {
    page: "editors",
    calls: [
      ["click", { selector: ".ql-editor" }],
      ["press", { keys: "Control+A" }],
      click("button", "bold"),
      ["select", { selector: ".ql-picker-label", option: "Heading 2" }],
    ],
    state: { html: "<h2><strong>Old words</strong></h2>" },
  },
  "Tiptap: text, then more": {
    page: "editors",
    calls: [
      fill({ selector: "#tiptap", text: "First\nSecond" }),
      ["type", { selector: "#tiptap", text: " and third" }],
    ],
    state: { text: "First\nSecond and third" },
  },
};
