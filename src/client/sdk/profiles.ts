import type {
  Capture,
  CaptureRequest,
  Probe,
  ProbeRequest,
  Profile,
  ProfileRequest,
  StorageState,
} from "../../contract/profile.ts";
import { Collection } from "./collection.ts";
import { type CallOptions, encodePath } from "./transport.ts";

/** Saved logins. */
export class Profiles extends Collection<ProfileRequest, Profile> {
  /** Returns the profile's cookies and storage, which `get` omits. */
  export(name: string, options?: CallOptions): Promise<StorageState> {
    return this.transport.requestJson("GET", encodePath`/v1/profiles/${name}/export`, options);
  }

  /** Checks whether the login still works. */
  probe(name: string, request: ProbeRequest = {}, options?: CallOptions): Promise<Probe> {
    return this.transport.requestJson("POST", encodePath`/v1/profiles/${name}/probe`, { ...options, json: request });
  }

  /** Opens the sign-in page, and returns a link through which a user signs in. */
  capture(name: string, request: CaptureRequest = {}, options?: CallOptions): Promise<Capture> {
    return this.transport.requestJson("POST", encodePath`/v1/profiles/${name}/capture`, { ...options, json: request });
  }

  finishCapture(name: string, options?: CallOptions): Promise<Profile> {
    return this.transport.requestJson("POST", encodePath`/v1/profiles/${name}/capture/finish`, options);
  }

  cancelCapture(name: string, options?: CallOptions): Promise<Profile> {
    return this.transport.requestJson("POST", encodePath`/v1/profiles/${name}/capture/cancel`, options);
  }
}
