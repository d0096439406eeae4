import {
  Capture,
  CaptureRequest,
  Probe,
  ProbeRequest,
  Profile,
  ProfileRequest,
  StorageState,
} from "../../contract/profile.ts";
import { describeJsonBody, describeJsonResponse, NameParams } from "../http/routing.ts";
import { cancelCapture, finishCapture, startCapture } from "../operations/captures.ts";
import { probeProfile } from "../operations/checks.ts";
import { admitProfile, exportProfile, getProfileStore } from "../operations/profiles.ts";
import { createCollectionRoutes } from "./collection-routes.ts";

const profileResponses = { 200: describeJsonResponse(Profile, "The profile, without its login.") };

export const profileRoutes = createCollectionRoutes({
  kind: "profile",
  plural: "profiles",
  bodySchema: ProfileRequest,
  responseSchema: Profile,
  admit: admitProfile,
  getStore: getProfileStore,
})
  .addOperation("get", "/v1/profiles/{name}/export", {
    summary: "Export the login as Playwright's storageState",
    request: { params: NameParams },
    responses: { 200: describeJsonResponse(StorageState, "The login state. Treat it as a credential.") },
    async handle(c) {
      c.header("cache-control", "no-store");
      return c.json(await exportProfile(c.var.caller, c.req.valid("param").name), 200);
    },
  })
  .addOperation("post", "/v1/profiles/{name}/probe", {
    summary: "Verify the login and save its current state, without a model",
    request: { params: NameParams, body: describeJsonBody(ProbeRequest) },
    responses: { 200: describeJsonResponse(Probe, "The result of the probe.") },
    handle: async (c) => c.json(await probeProfile(c.var.caller, c.req.valid("param").name, c.req.valid("json")), 200),
  })
  .addOperation("post", "/v1/profiles/{name}/capture", {
    summary: "Open a browser in which a user signs in",
    request: { params: NameParams, body: describeJsonBody(CaptureRequest) },
    responses: { 201: describeJsonResponse(Capture, "The link to send to the user.") },
    handle: async (c) => c.json(await startCapture(c.var.caller, c.req.valid("param").name, c.req.valid("json")), 201),
  })
  .addOperation("post", "/v1/profiles/{name}/capture/finish", {
    summary: "Save the login. Returns 409 and leaves the capture open if the user is not signed in",
    request: { params: NameParams },
    responses: profileResponses,
    handle: async (c) => c.json(await finishCapture(c.var.caller, c.req.valid("param").name), 200),
  })
  .addOperation("post", "/v1/profiles/{name}/capture/cancel", {
    summary: "Close the capture's browser, and keep the previous login",
    request: { params: NameParams },
    responses: profileResponses,
    handle: async (c) => c.json(await cancelCapture(c.var.caller, c.req.valid("param").name), 200),
  });
