import type { Login } from "../../policy/login-state.ts";
import type { Settings } from "../../policy/settings.ts";
import { decrypt, encrypt, reencrypt } from "../../storage/crypto.ts";
import { LOGIN_SLOTS, type LoginSlot, type ProfileKv } from "./stored-types.ts";

export interface SlotLogin {
  slot: LoginSlot;
  login: Login;
}

/** A profile's logins, encrypted at rest. */
export class LoginStore {
  readonly #kv: ProfileKv;
  readonly #settings: Settings;

  constructor(kv: ProfileKv, settings: Settings) {
    this.#kv = kv;
    this.#settings = settings;
  }

  /** The caller must block concurrent writes. */
  async reencrypt(): Promise<void> {
    for (const slot of LOGIN_SLOTS) {
      const reencrypted = await reencrypt(this.#settings, this.#kv.get(slot));
      if (reencrypted) this.#kv.put(slot, reencrypted);
    }
  }

  /** Returns the newest login first. */
  async list(): Promise<SlotLogin[]> {
    const logins: SlotLogin[] = [];
    for (const slot of LOGIN_SLOTS) {
      const encrypted = this.#kv.get(slot);
      if (encrypted) logins.push({ slot, login: await decrypt<Login>(this.#settings, encrypted) });
    }
    return logins;
  }

  async put(slot: LoginSlot, login: Login): Promise<void> {
    this.#kv.put(slot, await encrypt(this.#settings, login));
  }

  delete(slot: LoginSlot): void {
    this.#kv.delete(slot);
  }
}
