import { type CallOptions, encodePath, Resource, type Transport } from "./transport.ts";

/** An owner's named resources of one type: strategies, presets, schedules or profiles. */
export class Collection<Body, Item> extends Resource {
  readonly #plural: string;

  constructor(transport: Transport, plural: string) {
    super(transport);
    this.#plural = plural;
  }

  /** Creates or replaces the resource `name`. */
  put(name: string, body: Body, options?: CallOptions): Promise<Item> {
    return this.transport.requestJson("PUT", encodePath`/v1/${this.#plural}/${name}`, { ...options, json: body });
  }

  get(name: string, options?: CallOptions): Promise<Item> {
    return this.transport.requestJson("GET", encodePath`/v1/${this.#plural}/${name}`, options);
  }

  async list(options?: CallOptions): Promise<Item[]> {
    const route = encodePath`/v1/${this.#plural}`;
    return (await this.transport.requestJson<Record<string, Item[]>>("GET", route, options))[this.#plural] ?? [];
  }

  delete(name: string, options?: CallOptions): Promise<void> {
    return this.transport.requestJson("DELETE", encodePath`/v1/${this.#plural}/${name}`, options);
  }
}
