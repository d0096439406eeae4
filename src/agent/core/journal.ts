import type { ModelMessage } from "ai";
import type { EventBody, RunEvent } from "../../contract/events.ts";
import type { Outcome } from "../../contract/run.ts";

/** Contiguous text that the browser displayed at `url`. It is always page text, never a message of ambit's. */
export interface VisibleText {
  url: string;
  title: string;
  text: string;
  /** The page number, in a paged document. */
  page?: number;
}

/** Private data that is stored with an entry's public event. */
export interface JournalNotes {
  /** On a tool result: the page text that it contained. */
  shown?: VisibleText[];
  /** On a tool result that ends the run. */
  outcome?: Outcome;
  /** On the status event that ends a pause: the user's message. */
  said?: string;
  /** On a model result: the messages to send back to the provider, and the input token count of the request. */
  reply?: { messages: ModelMessage[]; inputTokens: number };
}

export type JournalEntry<Type extends EventBody["type"] = EventBody["type"]> = Extract<RunEvent, { type: Type }> & {
  notes: JournalNotes;
};

/** The run's durable log. An appended entry is persisted before any later output leaves the Durable Object. */
export interface Journal {
  append(event: EventBody, notes?: JournalNotes): void;
  /** Iterates lazily, oldest first. */
  entries<Type extends EventBody["type"]>(...types: Type[]): Iterable<JournalEntry<Type>>;
}
