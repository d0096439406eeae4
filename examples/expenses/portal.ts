import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { TOTP } from "otpauth";
import {
  type Claim,
  renderClaimPage,
  renderClaimsPage,
  renderCodePage,
  renderFormPage,
  renderSignInPage,
} from "./pages.ts";

export const ACCOUNT = { user: "demo", password: "example password", totp: new TOTP({ secret: "JBSWY3DPEHPK3PXP" }) };

export interface Portal {
  origin: string;
  claims: Claim[];
  /** Every session cookie value issued so far. */
  cookies: string[];
  /** Invalidates every session. */
  endSessions(): void;
  /** Stores the next claim, but responds with HTTP 504 instead of its confirmation. */
  loseNextConfirmation(): void;
  close(): void;
}

/** An expense portal with a second factor, a session cookie that rotates on each page, and no duplicate detection. */
export async function startPortal(port = 0): Promise<Portal> {
  const sessions = new Map<string, "password" | "verified">();
  const receipts = new Map<string, File>();
  const claims: Claim[] = [];
  const cookies: string[] = [];
  let losesConfirmation = false;

  const getStage = (c: Context): string | undefined => sessions.get(getCookie(c, "session") ?? "");
  const rotate = (c: Context, stage: "password" | "verified"): void => {
    const id = crypto.randomUUID();
    sessions.delete(getCookie(c, "session") ?? "");
    sessions.set(id, stage);
    cookies.push(id);
    setCookie(c, "session", id, { httpOnly: true, sameSite: "Lax" });
  };

  const app = new Hono()
    .get("/login", (c) => c.html(renderSignInPage()))
    .post("/login", async (c) => {
      const { user, password } = await c.req.parseBody();
      if (user !== ACCOUNT.user || password !== ACCOUNT.password)
        return c.html(renderSignInPage("Wrong user or password."), 401);
      rotate(c, "password");
      return c.redirect("/login/code", 303);
    })
    .get("/login/code", (c) => c.html(renderCodePage()))
    .post("/login/code", async (c) => {
      const token = String((await c.req.parseBody()).code);
      if (getStage(c) !== "password" || ACCOUNT.totp.validate({ token }) === null)
        return c.html(renderCodePage("Wrong code."), 401);
      rotate(c, "verified");
      return c.redirect("/expenses", 303);
    })
    .use(async (c, next) => {
      if (getStage(c) !== "verified") return c.redirect("/login", 303);
      if (c.req.method === "GET") rotate(c, "verified");
      return next();
    })
    .get("/", (c) => c.redirect("/expenses"))
    .get("/expenses", (c) => c.html(renderClaimsPage(ACCOUNT.user, claims)))
    .get("/expenses/add", (c) => c.html(renderFormPage(claims.length === 0)))
    .post("/receipts", async (c) => {
      const id = crypto.randomUUID();
      receipts.set(id, (await c.req.parseBody()).receipt as File);
      return c.text(id);
    })
    .post("/expenses", async (c) => {
      const form = await c.req.formData();
      const [description = "", amount = "", category = ""] = ["description", "amount", "category"].map((name) =>
        String(form.get(name)),
      );
      const attached = form.getAll("receipt").flatMap((id) => receipts.get(String(id)) ?? []);
      const reference = `C-${1001 + claims.length}`;
      claims.push({ reference, description, amount, category, receipts: attached });
      if (!losesConfirmation) return c.redirect(`/expenses/${reference}`, 303);
      losesConfirmation = false;
      return c.text("Gateway timeout", 504);
    })
    .get("/expenses/:reference", (c) => {
      const claim = claims.find(({ reference }) => reference === c.req.param("reference"));
      return claim ? c.html(renderClaimPage(claim)) : c.notFound();
    });

  const server = serve({ fetch: app.fetch, hostname: "127.0.0.1", port, overrideGlobalObjects: false });
  await once(server, "listening");
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    claims,
    cookies,
    endSessions: () => sessions.clear(),
    loseNextConfirmation() {
      losesConfirmation = true;
    },
    close: () => void server.close(),
  };
}
