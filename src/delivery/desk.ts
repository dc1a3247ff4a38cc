import type { Agent } from '../fleet/agent.ts';
import type { Alarm } from '../ledger/alarms.ts';
import type { TimelineEvent } from '../ledger/message.ts';
import type { Frame } from '../screen/frame.ts';
import type { Forecast } from './forecast.ts';
import type { Receipt } from './receipt.ts';

/** The fleet and its mail at one moment. Whatever did not change keeps its identity from one to the next. */
export interface Overview {
  /** In tmux's order, exited agents last. */
  agents: Agent[];
  /** The latest screen of each live agent, by `Agent.key`. */
  frames: ReadonlyMap<string, Frame>;
  /** Every undelivered receipt and the most recent others, from any process, oldest first. */
  receipts: Receipt[];
  /** Those that nobody has acknowledged, oldest first. */
  alarms: Alarm[];
  /** Whether any process is acting as this server's courier. */
  courier: boolean;
  /** Why the fleet cannot be seen, with the remedy. `code` is `no-tmux`, `no-server` or another failure. */
  trouble: { code: string; detail: string } | null;
}

/** Where going to a pane has left the operator. A popup stays on top of the pane until the deck ends. */
export type Visit = { at: 'deck' | 'popup' } | { at: 'pane'; wayBack: string };

/** All that the deck asks of the core. A method that cannot do its job throws a `Failure`. */
export interface Desk {
  /** The state folder, for what the deck keeps between runs. */
  home: string;
  /** Calls back after the first look and after each change. Returns the function that stops it. */
  watch(listener: (overview: Overview) => void): () => void;
  /** Sends to agents by key. Once it has returned or called `onRecorded`, the text is in the ledger. */
  send(keys: string[], text: string, onRecorded?: () => void): Promise<Receipt[]>;
  retry(id: string): Promise<Receipt>;
  cancel(id: string): Promise<Receipt>;
  /** The operator's look at a message: it turns nothing green. */
  inspect(id: string): { text: string; timeline: TimelineEvent[] };
  /** What a send of this text would do now. */
  forecast(agent: Agent, text: string): Forecast;

  /** The alarms of one message, or with no id all of them. */
  acknowledge(id?: string): void;
  /** The agent's last answer; null where it has given none. */
  reply(key: string): Promise<string | null>;

  rename(key: string, name: string): Promise<void>;
  /** Submits the text in an agent's box, if that is still `draft`, and watches it arrive like any send. */
  submitDraft(key: string, draft: string): Promise<Receipt>;
  /** Empties an agent's box, if it still holds `draft`. Resolves once it is seen empty. */
  clearDraft(key: string, draft: string): Promise<void>;
  /** Returns a scrolled pane to the bottom. Resolves once it is seen there. */
  unscroll(key: string): Promise<void>;
  /** Passes the operator's own keys, as raw bytes, or paste to an agent, in the order of the calls. */
  typeThrough(key: string, input: { bytes: string } | { paste: string }): Promise<void>;
  /** Shows the operator an agent's pane. Where that takes this terminal, it runs inside `lend`. */
  visit(key: string, lend: (work: () => Promise<void>) => Promise<void>): Promise<Visit>;

  /** Waits for sends in flight, then lets go of the ledger. */
  close(): Promise<void>;
}
