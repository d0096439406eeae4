import { globSync, readFileSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { TOTP } from "otpauth";
import { afterAll, describe, expect, test } from "vitest";
import { call, startSite } from "../../src/client/testing/index.ts";
import { createAnswerCall, createRedirect, GIVE_UP_CALL } from "../support/test-environment.ts";
import { click, startActingEnvironment } from "./support.ts";

const { ambit, model, site, origins, addPage, act, resume, takeWrites, openSession } = await startActingEnvironment();
const partner = await startSite({ "/": "<input id=password type=password>" }, "127.0.0.2");
afterAll(partner.close);

const PASSWORD = 'Zq7 &"walrus';
const secrets = { password: { value: PASSWORD, origins } };
const fill = (field) => call("fill", { fields: [{ selector: "#password", ...field }] });
const escapeHtml = (text) => text.replaceAll("&", "&amp;").replaceAll('"', "&quot;");
const home = addPage(({ path }) => {
  const password = escapeHtml(new URL(path, site.origin).searchParams.get("password"));
  return `<title>${password}</title><p>Signed in.</p><p>You typed ${password} just now.</p><a href="/x?p=${btoa(PASSWORD)}">More</a>`;
});
const signIn =
  addPage(`<form method=post action="${addPage(({ body }, response) => createRedirect(`${home}?${body}`, 303)(null, response))}">
  <label>Password <input id=password name=password type=password oninput="this.type = 'text'; console.log(this.value)"></label><button>Go</button></form>`);
const answerSignedIn = (_, latest) => createAnswerCall(/http\S+/.exec(latest)[0], "Signed in.");
const readStoredFiles = () =>
  globSync(`${ambit.stateFolder}/**`)
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, "latin1"));

describe("a protected value", () => {
  test("reaches its site, and no model request, event, result, log or storage", async () => {
    model.script(fill({ secret: "password" }), call("snapshot"), click("button"), answerSignedIn);
    const paused = await act(signIn, { secrets, question: `Sign in with ${PASSWORD}.` });
    expect(paused.pending.body).toBe("password=[protected]");
    const run = await resume(paused, { approve: true });
    expect(run.status).toBe("completed");
    expect(new URLSearchParams(takeWrites()[0].body).get("password")).toBe(PASSWORD);
    expect(model.requests.at(-1).messages.at(-1).content).toContain("You typed [protected] just now.");
    const records = JSON.stringify([
      model.requests,
      paused,
      run,
      await ambit.events(run.id),
      ambit.logs,
      readStoredFiles(),
    ]);
    expect(records).not.toMatch(/walrus|d2FscnVz|dhbHJ1/);
  });

  test("is masked in screenshots: two values of equal length produce identical images", async () => {
    const url = addPage(
      `<style>* { font: 20px monospace; caret-color: transparent }</style><input oninput="echo.textContent = this.value"><p id=echo></p>`,
    );
    const takeScreenshot = async (field, value) => {
      const ownSession = await openSession({
        permissions: ["act", "screenshot"],
        startUrl: url,
        secrets: { password: { value, origins } },
      });
      await ownSession.call("fill", { fields: [{ selector: "input", ...field }] });
      const { image } = await ownSession.call("screenshot");
      await ownSession.close();
      return (await ambit.api("GET", `/v1/files/${image.id}`)).body;
    };
    const first = await takeScreenshot({ secret: "password" }, "first-value");
    expect((await takeScreenshot({ secret: "password" }, "other-thing")) === first).toBe(true);
    expect((await takeScreenshot({ text: "plain-words" }, "other-thing")) === first).toBe(false);
  });

  test("is typed only into its own origins", async () => {
    const ownSession = await openSession({
      origins: [site.origin, partner.origin],
      permissions: ["act"],
      startUrl: partner.origin,
      secrets,
    });
    expect(
      (await ownSession.call("fill", { fields: [{ selector: "#password", secret: "password" }] })).error.code,
    ).toBe("protected_field");
  });

  test("can be a one-time code", async () => {
    const totp = new TOTP({ secret: "JBSWY3DPEHPK3PXP" });
    const ownSession = await openSession({
      permissions: ["act"],
      startUrl: signIn,
      secrets: { code: { totp: "jbsw y3dp ehpk 3pxp", origins } },
    });
    await ownSession.call("fill", { fields: [{ selector: "#password", secret: "code" }] });
    const result = await ownSession.call("click", { selector: "button" });
    const token = new URLSearchParams(takeWrites().at(-1).body).get("password");
    expect(totp.validate({ token, window: 2 })).not.toBeNull();
    expect(JSON.stringify(result)).not.toContain(token);
  });

  test("includes any text that an API caller types into a password field", async () => {
    const ownSession = await openSession({ permissions: ["act"], startUrl: signIn });
    await ownSession.call("press", { keys: "Tab x y z" });
    await ownSession.call("fill", { fields: [{ selector: "#password", text: "typed-by-narwhal" }] });
    await ownSession.call("click", { selector: "button" });
    expect((await ownSession.call("read")).text).toContain("You typed [protected] just now.");
    expect(JSON.stringify([await ambit.events(ownSession.id), readStoredFiles()])).not.toMatch(/narwhal|x y z/);
  });

  test("stays protected, and usable, after a restart", async () => {
    model.script(
      call("handoff", { kind: "question", message: "Ready?" }),
      fill({ secret: "password" }),
      click("button"),
      answerSignedIn,
    );
    const paused = await act(signIn, { secrets, allowWrites: "all" });
    await ambit.restart();
    const restarted = await ambit.wait(paused.id);
    expect(restarted.pending.message).toBe("Ready?");
    expect((await resume(restarted, {})).status).toBe("completed");
    expect(JSON.stringify(model.requests)).not.toContain("walrus");
  });
});

describe("a handoff", () => {
  test("is raised when a model writes into a sensitive field, and the caller can answer with secrets", async () => {
    takeWrites();
    model.script(fill({ text: "guess" }), fill({ secret: "password" }), click("button"), answerSignedIn);
    const paused = await act(signIn, { allowWrites: "all" });
    expect(paused).toMatchObject({ status: "needs_handoff", pending: { kind: "login", url: signIn } });
    expect((await resume(paused, { secrets, message: "Use this one." })).status).toBe("completed");
    expect(model.requests[1].messages.at(-2).content).toMatch(/secrets that fill can type: password.*Use this one/);
    expect(takeWrites().map(({ body }) => new URLSearchParams(body).get("password"))).toEqual([PASSWORD]);
  });

  test.each([
    ["autocomplete=one-time-code", "otp"],
    ["autocomplete=cc-number", "payment"],
    ['aria-label="Passport number"', "identity"],
  ])("for a field with %s has the kind %s", async (attribute, kind) => {
    model.script(fill({ text: "1234" }), GIVE_UP_CALL);
    const paused = await act(addPage(`<input id=password ${attribute}>`));
    expect(paused.pending.kind).toBe(kind);
    await resume(paused, {});
  });

  test("is raised once for each distinct CAPTCHA", async () => {
    const createCaptchaPage = () =>
      addPage('<p>Sign up</p><div class="g-recaptcha" style="width:300px;height:80px"></div>');
    model.script(call("read"), call("goto", { url: createCaptchaPage() }), GIVE_UP_CALL);
    const first = await act(createCaptchaPage());
    expect(first.pending.kind).toBe("captcha");
    const second = await resume(first, {});
    expect([second.pending.kind, model.requests.length]).toEqual(["captcha", 2]);
    expect((await resume(second, {})).reason).toBe("not_found");
  });

  test("does not count against limits.durationMs, and passes the user's message to the model", async () => {
    const durationMs = 8000;
    model.script(call("handoff", { kind: "question", message: "Which colour?" }), GIVE_UP_CALL);
    const paused = await act(signIn, { limits: { durationMs } });
    await sleep(durationMs);
    expect((await resume(paused, { message: "Blue." })).reason).toBe("not_found");
    expect(model.requests[1].messages.at(-1).content).toContain("Blue.");
  });
});
