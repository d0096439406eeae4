import { createRedirect } from "../support/test-environment.ts";

export const PASSWORD = "c0rrect horse&battery";

/** Each control is a bar 100 pixels high, so the nth is at `getRowY(n)`. */
export const renderRows = (html) =>
  `<style>body { margin: 0 } input, button, a, select { display: block; box-sizing: border-box; width: 600px; height: 100px; font-size: 40px }</style>${html}`;
export const getRowY = (index) => index * 100 + 50;

/** Adds /login, which is blue, and /home, which is green for someone who has signed in. */
export function addPortal({ pages }) {
  pages["/login"] = ({ method, body }, response) => {
    if (method === "GET") {
      return renderRows(
        `<body bgcolor=blue><form method=post><input name=user><input name=password type=password><button>Sign in</button></form>`,
      );
    }
    if (new URLSearchParams(body).get("password") === PASSWORD) response.setHeader("set-cookie", "in=yes; HttpOnly");
    return createRedirect("/home", 303)({}, response);
  };
  pages["/home"] = (request, response) =>
    request.headers.cookie?.includes("in=yes")
      ? `<body bgcolor=lime><p>Your balance is 42 credits.</p><p>Your password is ${PASSWORD.replace("&", "&amp;")}</p>`
      : createRedirect("/login")(request, response);
  pages["/order"] = ({ method }) =>
    method === "POST"
      ? "<body bgcolor=lime><p>Order 7 is placed.</p>"
      : renderRows(
          "<body bgcolor=blue><form method=post><input name=item value=lamp><button id=go>Continue</button></form>",
        );
}
