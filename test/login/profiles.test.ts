import { describe, expect, test, vi } from "vitest";
import { runExample } from "../support/doc-examples.ts";
import { createAnswerCall, createRedirect, startTestEnvironment, WAIT_OPTIONS } from "../support/test-environment.ts";
import { findFilesContaining, startClub } from "./club-site.ts";
import { signInViaCapture } from "./sign-in.ts";

const { ambit, model, site, otherSite, addPage } = await startTestEnvironment({
  variables: { API_KEYS: "test-key,other:other-key" },
});
const callProfileApi = (method, path, body) => ambit.api(method, `/v1/profiles/${path}`, body);
const getSavedCookie = async (name) =>
  (await callProfileApi("GET", `${name}/export`)).body.cookies.find((each) => each.name === "sid")?.value;
async function createClubProfile(name, settings = {}) {
  const club = await startClub();
  const { status } = await callProfileApi("PUT", name, { ...club.settings, storageState: club.state(), ...settings });
  expect(status).toBe(200);
  return club;
}
async function visitPaths(profile, ...paths) {
  const session = await ambit.session({ profile });
  const texts = [];
  for (const url of paths) texts.push((await session.call("goto", { url })).text);
  await session.close();
  return texts;
}

test("restores a captured login before the first page load, reports its expiry, and stores it encrypted", async () => {
  const club = await startClub();
  model.script(createAnswerCall(`${club.origin}/`, "Signed in as a member."));
  const replace = { "https://club.example.com": club.origin };
  expect((await runExample("docs/profiles.md", "Example", { ambit, replace })).stdout).toContain('"reason":"answered"');
  expect((await callProfileApi("GET", "club")).body).toMatchObject({
    status: "signed_in",
    kept: { cookies: 1, localStorage: 1, sessionStorage: 1 },
    notKept: [],
    userAgent: expect.stringContaining("Chrome"),
  });

  expect(await visitPaths("club", "/")).toEqual(["Signed in as a member."]);

  const saved = await callProfileApi("GET", "club/export");
  const anonymousSession = await ambit.session({ origins: [club.origin] });
  expect((await anonymousSession.call("goto", { url: "/" })).text).toContain("Not signed in.");
  await anonymousSession.close();
  expect((await callProfileApi("GET", "club/export")).body).toEqual(saved.body);

  club.sid = undefined;
  model.script();
  const expiredRun = await ambit.run({ question: "Who is signed in?", profile: "club" });
  expect(expiredRun).toMatchObject({
    status: "blocked",
    reason: "needs_reauth",
    usage: { modelCalls: 0, toolCalls: 0 },
  });
  expect((await callProfileApi("GET", "club")).body.status).toBe("needs_reauth");
  expect((await callProfileApi("GET", "club/export")).body).toEqual(saved.body);

  expect(findFilesContaining(ambit.stateFolder, [...club.issued, "the-token"])).toEqual([]);
  expect(findFilesContaining(ambit.stateFolder, ["Who is signed in?"])).not.toEqual([]);
  expect(ambit.logs.join()).not.toContain("sid-");
});

describe("saving a profile", () => {
  test("stores only entries for its origins, reports the others, and returns no values", async () => {
    const createCookie = (name, domain, attributes) => ({ name, value: "a-private-value", domain, ...attributes });
    const storageState = {
      cookies: [
        createCookie("own", "app.example.com"),
        createCookie("shared", ".example.com"),
        createCookie("apex", "example.com"),
      ],
      origins: ["https://APP.example.com/", "https://mail.example.org"].map((origin) => {
        return { origin, localStorage: [{ name: "token", value: "a-private-value" }] };
      }),
      credentials: [{ privateKey: "a-private-value" }],
    };
    storageState.cookies.push(createCookie("old", "app.example.com", { expires: 1 }));
    const { body } = await callProfileApi("PUT", "import", { origins: [" App.Example.com/ "], storageState });
    expect(body).toMatchObject({ origins: ["https://app.example.com"], kept: { cookies: 2, localStorage: 1 } });
    expect(body.notKept).toEqual(
      ['"credentials"', '"apex"', "expired", "mail.example.org"].map((words) => expect.stringContaining(words)),
    );
    const listed = await ambit.api("GET", "/v1/profiles");
    expect(listed.body.profiles).toContainEqual(body);
    expect(JSON.stringify(listed.body)).not.toContain("a-private-value");

    const narrowed = await callProfileApi("PUT", "import", { origins: ["https://www.example.com"], force: true });
    expect(narrowed.body.kept).toMatchObject({ cookies: 1, localStorage: 0 });
    const others = await ambit.api("GET", "/v1/profiles/import/export", undefined, {
      authorization: "Bearer other-key",
    });
    expect(others.status).toBe(404);
    expect((await callProfileApi("DELETE", "import")).status).toBe(204);
    expect((await callProfileApi("GET", "import/export")).status).toBe(404);
  });

  test.each([
    [{ origins: ["all"] }, /^origins/],
    [{ loginUrl: "https://sso.example.org/" }, /^loginUrl.*loginOrigins/],
    [{ signedIn: { url: "https://example.org/", text: "Hello" } }, /^signedIn\.url/],
    [{ storageState: { cookies: [{ name: "a", value: "b" }] } }, /^storageState\.cookies\[0\]\.domain/],
    [{ password: "x" }, /unknown field "password"/],
  ])("rejects %j", async (fields, message) => {
    const { body } = await callProfileApi("PUT", "bad", { origins: ["https://example.com"], ...fields });
    expect(body.error.message).toMatch(message);
  });

  test("rejects a change that would discard a working login, unless force is set", async () => {
    const club = await createClubProfile("guarded");
    await callProfileApi("POST", "guarded/probe");
    const putProfile = (fields) => callProfileApi("PUT", "guarded", { ...club.settings, ...fields });
    const moved = {
      origins: [club.origin.replace("127.0.0.1", "localhost")],
      loginUrl: undefined,
      signedIn: undefined,
    };
    const importCookie = (domain) => ({ storageState: { cookies: [{ name: "other", value: "1", domain }] } });
    for (const [fields, status, message] of [
      [moved, 409, /^origins.*"sid".*force/],
      [{ storageState: {} }, 409, /^storageState.*no unexpired cookie.*force/],
      [importCookie("example.org"), 409, /^storageState.*no unexpired cookie.*force/],
      [importCookie("127.0.0.1"), 409, /^storageState.*"sid".*force/],
      [{ storageState: { name: "a-package", version: "1.0.0" }, force: true }, 400, /^storageState.*"name"/],
    ]) {
      expect(await putProfile(fields)).toMatchObject({
        status,
        body: { error: { message: expect.stringMatching(message) } },
      });
    }
    expect((await putProfile({ origins: [site.origin, club.origin] })).body.status).toBe("signed_in");
    expect((await callProfileApi("POST", "guarded/probe")).body.signedIn).toBe(true);

    expect((await putProfile({ ...moved, force: true })).body).toMatchObject({ status: "empty", kept: { cookies: 0 } });
    expect((await putProfile({})).body.status).toBe("empty");
    expect((await putProfile({ storageState: {} })).status).toBe(400);
    expect((await callProfileApi("PUT", "missing", { origins: [site.origin], storageState: {} })).status).toBe(400);
    expect((await callProfileApi("GET", "missing")).status).toBe(404);
  });

  test("stops reporting signed_in once the saved cookies have expired", async () => {
    const url = addPage((_, response) => {
      response.setHeader("set-cookie", "brief=1; Max-Age=4");
      return "<p>Hello.</p>";
    });
    await callProfileApi("PUT", "brief", { origins: [site.origin], signedIn: { url, text: "Hello" } });
    expect((await callProfileApi("POST", "brief/probe")).body.signedIn).toBe(true);
    await expect
      .poll(async () => (await callProfileApi("GET", "brief")).body.status, { timeout: 15_000 })
      .toBe("unchecked");
  });

  test("rejects a run with origins outside the profile's", async () => {
    await callProfileApi("PUT", "narrow", { origins: [site.origin], loginOrigins: [otherSite.origin] });
    for (const widerScope of [{ origins: [site.origin, otherSite.origin] }, { resourceOrigins: [otherSite.origin] }]) {
      const { body } = await ambit.api("POST", "/v1/sessions", { profile: "narrow", ...widerScope });
      expect(body.error.code).toBe("origin_refused");
    }
    expect((await ambit.api("POST", "/v1/sessions", { profile: "nobody" })).status).toBe(404);
  });
});

test("a capture reports refused origins, stays open until signed in, and never stores the password", async () => {
  const password = "correct horse battery";
  otherSite.pages["/sso"] =
    `<form method=post action=${site.origin}/return><input type=password name=p autofocus></form>`;
  addPage(({ body }, response) => {
    const isRight = new URLSearchParams(body).get("p") === password;
    response.writeHead(303, { location: "/me", "set-cookie": `user=${isRight}` }).end();
  }, "/return");
  addPage(
    ({ headers }) => (headers.cookie?.includes("user=true") ? "<p>Hello again.</p>" : "<input type=password>"),
    "/me",
  );
  const settings = {
    origins: [site.origin],
    loginUrl: addPage(createRedirect(`${otherSite.origin}/sso`)),
    signedIn: { url: "/me", text: "Hello again" },
  };
  await callProfileApi("PUT", "sso", settings);
  const first = (await callProfileApi("POST", "sso/capture")).body;
  const early = await callProfileApi("POST", "sso/capture/finish");
  expect([early.status, early.body.error.message]).toEqual([409, expect.stringContaining(otherSite.origin)]);
  expect((await callProfileApi("GET", "sso")).body).toMatchObject({
    captureRun: first.runId,
    refused: [{ origin: otherSite.origin }],
  });
  expect(otherSite.requests).toEqual([]);

  await callProfileApi("PUT", "sso", { ...settings, loginOrigins: [otherSite.origin] });
  const second = (await callProfileApi("POST", "sso/capture")).body;
  expect((await ambit.wait(first.runId)).status).toBe("cancelled");
  const viewer = await signInViaCapture(ambit, second, [{ texts: [password], nextPath: "/me" }]);
  viewer.send({ type: "resume", pendingId: viewer.state.run.pending.id });
  await viewer.closed;
  expect((await callProfileApi("POST", "sso/capture/finish")).body).toMatchObject({ status: "signed_in", refused: [] });
  expect(findFilesContaining(ambit.stateFolder, [password])).toEqual([]);

  const session = await ambit.session({ profile: "sso" });
  expect((await session.call("goto", { url: `${otherSite.origin}/sso` })).error.code).toBe("origin_refused");
  await session.close();
  const again = (await callProfileApi("POST", "sso/capture")).body;
  expect((await callProfileApi("POST", "sso/capture/cancel")).body.status).toBe("signed_in");
  expect((await ambit.wait(again.runId)).status).toBe("cancelled");
});

describe("a capture that is not finished", () => {
  test.each([
    ["cancelled", {}],
    ["cancelled, without signedIn", { signedIn: undefined }],
    ["cancelled after a crash", {}],
  ])("keeps a cookie that the site rotated: %s", async (title, settings) => {
    const club = await createClubProfile("rotating", { ...settings, loginUrl: "/" });
    await ambit.wait((await callProfileApi("POST", "rotating/capture")).body.runId);
    expect(club.issued).toHaveLength(2);
    if (title.includes("crash")) {
      await expect.poll(() => getSavedCookie("rotating"), { timeout: 15_000 }).toBe(club.sid);
      await ambit.restart();
    }
    await callProfileApi("POST", "rotating/capture/cancel");
    expect(await visitPaths("rotating", "/")).toEqual(["Signed in as a member."]);
  });

  test("does not save the account that the user signed in to", async () => {
    const club = await createClubProfile("switching", { loginUrl: "/form" });
    club.pages["/form"] = "<form method=post action=/enter><input type=password name=p autofocus></form>";
    await callProfileApi("POST", "switching/probe");
    const originalCookie = await getSavedCookie("switching");
    const capture = (await callProfileApi("POST", "switching/capture")).body;
    await signInViaCapture(ambit, capture, [{ texts: ["another password"], nextPath: "/enter" }]);
    expect((await callProfileApi("POST", "switching/capture/cancel")).body.status).toBe("unchecked");
    expect(await getSavedCookie("switching")).toBe(originalCookie);
  });
});

test("serializes the runs on one profile, and queues them without a browser", async () => {
  await createClubProfile("shared");
  const activeSession = await ambit.session({ profile: "shared" });
  await activeSession.call("goto", { url: "/" });
  const probes = [callProfileApi("POST", "shared/probe"), callProfileApi("POST", "shared/probe")];
  const queued = await vi.waitUntil(async () => {
    const { runs } = (await ambit.api("GET", "/v1/runs?profile=shared&status=queued")).body;
    return runs.length === 2 && runs;
  }, WAIT_OPTIONS);
  expect((await activeSession.call("goto", { url: "/" })).text).toBe("Signed in as a member.");
  for (const { id } of queued) expect((await ambit.events(id)).map(({ type }) => type)).toEqual(["status"]);
  await activeSession.close();
  expect((await Promise.all(probes)).map(({ body }) => body.signedIn)).toEqual([true, true]);
});

describe.each([
  ["with signedIn", {}],
  ["without signedIn", { signedIn: undefined }],
])("a signed-out browser does not replace the login, %s", (_, settings) => {
  test.each([
    ["deleted", ["/", "/forget"]],
    ["replaced", ["/replace"]],
  ])("when its cookie is %s", async (_, paths) => {
    const club = await createClubProfile("leaving", settings);
    await visitPaths("leaving", ...paths);
    const { body } = await callProfileApi("GET", "leaving/export");
    expect(body.cookies).toMatchObject([{ value: club.sid }]);
    expect(body.origins).toMatchObject([{ localStorage: [{ name: "token" }], sessionStorage: [{ name: "bulk" }] }]);
  });
});

test("retains the login while the check fails temporarily, and ends a session at its first call", async () => {
  const club = await createClubProfile("flaky");
  const session = await ambit.session({ profile: "flaky" });
  await session.call("goto", { url: "/" });
  const home = club.pages["/"];
  club.pages["/"] = "<p>Back in a minute. Staff: <input type=password></p>";
  await session.close();
  const early = await ambit.session({ profile: "flaky" });
  expect((await early.call("read")).ok).toBe(false);
  expect((await ambit.wait(early.id)).reason).toBe("needs_reauth");
  club.pages["/"] = home;
  expect((await callProfileApi("POST", "flaky/probe")).body.signedIn).toBe(true);
});

test("reports site_unreachable, not needs_reauth, when the site is down", async () => {
  const club = await createClubProfile("down");
  club.pages["/"] = (_, response) => response.writeHead(503).end("Back soon");
  expect((await callProfileApi("POST", "down/probe")).body).toMatchObject({
    signedIn: false,
    run: { reason: "site_unreachable" },
  });
  expect((await callProfileApi("GET", "down")).body.status).toBe("unchecked");
});

test("sends only the writes in the profile's allowWrites", async () => {
  const script = `await fetch("/track", { method: "POST" }).catch(() => {}); await fetch("/refresh", { method: "POST" });`;
  const url = addPage(`<script type=module>${script} document.body.append("Refreshed.")</script>`);
  await callProfileApi("PUT", "spa", {
    origins: [site.origin],
    allowWrites: [`POST ${site.origin}/refresh`],
    signedIn: { url, text: "Refreshed" },
  });
  site.requests.length = 0;
  expect((await callProfileApi("POST", "spa/probe")).body.signedIn).toBe(true);
  expect(site.requests.filter(({ method }) => method === "POST").map(({ path }) => path)).toEqual(["/refresh"]);
});

test("retains a rotated cookie across a crash and a change of VAULT_KEY", async () => {
  const club = await createClubProfile("crash");
  const session = await ambit.session({ profile: "crash" });
  await session.call("goto", { url: "/" });
  await expect.poll(() => getSavedCookie("crash"), WAIT_OPTIONS).toBe(club.sid);
  await ambit.restart({ VAULT_KEY: "a newer key for tests only,a vault key for tests only" });
  expect((await callProfileApi("GET", "crash")).status).toBe(200);
  await ambit.restart({ VAULT_KEY: "a newer key for tests only" });
  expect((await session.call("goto", { url: "/" })).text).toContain("Signed in as a member.");
  await session.close();
  expect((await callProfileApi("GET", "club/export")).status).toBe(200);
  await ambit.restart({ VAULT_KEY: "an unrelated key for tests only" });
  expect((await callProfileApi("GET", "crash/export")).body.error.message).toMatch(/^VAULT_KEY/);
  expect((await callProfileApi("GET", "crash")).body.status).toBe("unchecked");
});
