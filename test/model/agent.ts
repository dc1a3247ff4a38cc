import type { HistoryRow, Reading, State } from '../../src/agents/reading.ts';
import { BEHAVIOURS } from '../../src/demo/stand-in/behaviours.ts';
import type { Key } from '../../src/system/keys.ts';
import type { Clock } from './clock.ts';
import type { Mishap, Scenario } from './scenario.ts';
import { Transcript } from './transcript.ts';

/** A run of the box's text, and who put it there. */
interface Piece {
  text: string;
  shown: string;
  /** The message that was pasted. Undefined for a person's text. */
  id: string | undefined;
  /** It was submitted, and the agent kept it in its box. */
  isKept?: boolean;
}

/** The conditions that hide the live screen or take its keys, in the order in which the classifier ranks them. */
const COVERS: [Mishap['what'], State][] = [
  ['scroll', 'scrolled'],
  ['dialog', 'blocked'],
  ['restart', 'starting'],
  ['unknown-screen', 'unknown'],
];
const HOOK_WORDS = 'no deploys today';
export const EARLIER = 'An earlier message\nof two lines';

/** A simulated agent. It knows the truth, and shows the sender only what a screen would. */
export class Agent {
  /** The texts that reached its model from the box. */
  readonly received: string[] = [];
  /** A message's id for each time that a key submitted or queued the whole of it. */
  readonly submissions: string[] = [];
  readonly personsSubmissions: string[] = [];
  /** The messages that a hook refused, once for each time. */
  readonly refusals: string[] = [];
  /** When it drew or recorded a person's equal text. */
  readonly personsEchoesAt: number[] = [];
  readonly transcript: Transcript;
  /** What the sender's keys did to a dialog, a turn or a person's text. */
  harms: string[] = [];
  /** The longest that a key has lain unread. */
  longestKeyWaitMs = 0;
  exited = false;
  height = 16;

  readonly #scenario: Scenario;
  readonly #clock: Clock;
  readonly #until = new Map<Mishap['what'], number>();
  readonly #rows: HistoryRow[] = [];
  readonly #queue: string[] = [];
  /** By id, each message's text as it was sent. */
  readonly #pasted = new Map<string, string>();
  #box: Piece[] = [];
  #turns = 0;
  #swallows: number;
  #hasTorn = false;

  constructor(scenario: Scenario, clock: Clock) {
    this.#scenario = scenario;
    this.#clock = clock;
    this.#swallows = scenario.swallows;
    this.transcript = new Transcript(scenario.transcript);
    for (const isSame of scenario.past) {
      this.#say('user', isSame ? scenario.text : 'Look at the build');
      this.#reply();
    }
    if (scenario.leftover) this.#box = [{ text: EARLIER, shown: EARLIER, id: 'earlier', isKept: true }];
  }

  copiesOf(text: string) {
    return this.received.filter((each) => each === text).length;
  }

  is(condition: Mishap['what']) {
    return this.#clock.now < (this.#until.get(condition) ?? 0);
  }

  suffer({ what, forMs }: Pick<Mishap, 'what' | 'forMs'>) {
    this.#whenAwake(() => {
      this.#until.set(what, Math.max(this.#until.get(what) ?? 0, this.#clock.now + forMs));
      if (what === 'swallow-key') this.#swallows += 1;
      if (what === 'busy' && this.#turns === 0) this.#work(forMs);
      if (what === 'resize') this.height = this.height === 16 ? 28 : 16;
      if (what === 'exit') this.exited = true;
      if (what === 'restart' || what === 'person-clears') this.#box = [];
      if (what === 'person-recalls-queued' && this.#queue.length > 0 && this.#box.length === 0)
        this.#insert(this.#queue.at(-1), undefined, this.#scenario.kind === 'cursor');
      // The same size as ours, in other words.
      if (what === 'person-pastes')
        this.#insert(
          this.#scenario.text.replaceAll('e', 'o').padEnd(this.#scenario.text.includes('\n') ? 0 : 900, 'o'),
        );
      if (what === 'person-presses-enter' && this.#turns === 0 && this.box.id && !this.box.isLeftover)
        this.#submit('Enter', 'person');
      if (what === 'person-submits-same')
        this.#announce(this.#scenario.text, () => this.personsEchoesAt.push(this.#clock.now));
      if (what === 'person-submits-head') this.#announce(`${this.#scenario.text.slice(0, 13)}...`);
      if (what === 'person-types') this.#insert('wait, first');
      if (what === 'person-recalls' && this.received.length > 0 && this.#box.length === 0) {
        // In Cursor, which may keep sent text, a recall looks just like a leftover.
        this.#insert(this.received.at(-1), undefined, this.#scenario.kind === 'cursor');
      }
    });
  }

  print(output: string) {
    this.#say('other', output);
  }

  paste(text: string, id: string) {
    this.#pasted.set(id, text);
    this.#receive(() => {
      if (this.is('dialog') || this.is('restart') || this.is('lose-paste')) return;
      const lost = this.is('lose-paste-start') ? text.indexOf('\n') + 1 || 5 : 0;
      this.#insert(text.slice(lost), id);
    });
  }

  press(key: Key) {
    const sentAt = this.#clock.now;
    this.#receive(() => {
      this.longestKeyWaitMs = Math.max(this.longestKeyWaitMs, this.#clock.now - sentAt);
      if (this.is('scroll') || this.is('ignore-keys')) return;
      if (this.is('dialog')) this.harms.push('answered a dialog');
      else if (key === 'Ctrl-U') this.#clearLine();
      else if (this.#swallows > 0) this.#swallows -= 1;
      else this.#submit(key);
    });
  }

  /** What the classifier would make of its screen. */
  read(): Reading {
    const shown = this.#box.map((piece) => piece.shown).join('');
    const rows = shown.split('\n');
    const covered = COVERS.find(([condition]) => this.is(condition))?.[1];
    const hidesWork = this.#scenario.kind === 'claude' && shown !== '';
    const live = this.#turns > 0 && !hidesWork ? 'busy' : shown ? 'draft' : 'idle';
    // An agent that keeps sent text shows a queued message only in its box.
    const waiting = covered || this.#scenario.keepsSentText ? [] : this.#queue;
    // Claude draws a waiting message like an echo. One look may catch it before its tag is drawn.
    const isTorn =
      this.#scenario.kind === 'claude' && waiting.length > 0 && this.is('torn-frame') && !this.#hasTorn;
    this.#hasTorn ||= isTorn;
    const queue = isTorn ? [] : waiting;
    const conversation = [...this.#rows, ...(isTorn ? waiting.flatMap((text) => rowsOf('user', text)) : [])];
    const hidesHistory = covered === 'unknown' || (covered === 'scrolled' && this.#scenario.kind === 'grok');
    const boxRows = rows.slice(-6);
    return {
      kind: this.#scenario.kind,
      state: covered ?? live,
      rule: 'simulated',
      signs: [],
      draft: covered === 'unknown' ? null : boxRows.join('\n'),
      draftClipped: rows.length >= 6,
      queued: queue.length > 0,
      queue: queue.map((text) => text.split('\n')[0]),
      history: hidesHistory ? [] : conversation.slice(boxRows.length + queue.length - this.height),
      question: null,
    };
  }

  /** What the box really holds. `id` is set where all of it came from one paste of readback's. */
  get box() {
    const text = this.#box.map((piece) => piece.text).join('');
    const id = this.#box.length === 1 ? this.#box[0].id : undefined;
    return { text, id, isLeftover: text !== '' && this.#box.every(({ isKept }) => isKept) };
  }

  #receive(act: () => void) {
    if (!this.is('input-off')) this.#later(this.#scenario.latencyMs, act);
  }

  #later(ms: number, act: () => void) {
    this.#clock.after(ms, () => this.#whenAwake(act));
  }

  /** A lagging agent neither reads nor draws, and then catches up in order. */
  #whenAwake(act: () => void) {
    if (this.is('lag')) this.#later(this.#until.get('lag') - this.#clock.now, act);
    else if (!this.exited) act();
  }

  #insert(text: string, id?: string, isKept = false) {
    const size = { chars: text.length, lines: text.split('\n').length, nth: 1 };
    this.#box.push({ text, shown: BEHAVIOURS[this.#scenario.kind].fold(size) ?? text, id, isKept });
  }

  #clearLine() {
    const last = this.#box.pop();
    if (last && last.id === undefined) this.harms.push("cleared a person's text");
    const text = last?.text.split('\n').slice(0, -1).join('\n');
    if (text) this.#insert(text, last.id, last.isKept);
  }

  #submit(key: Key, by = 'sender') {
    const { text, id } = this.box;
    if (!text) return;
    if (text === this.#pasted.get(id))
      (by === 'sender' ? this.submissions : this.personsSubmissions).push(id);
    else this.harms.push('submitted other text');
    if (this.#turns > 0 && key === 'Enter' && BEHAVIOURS[this.#scenario.kind].queuesOnTab) {
      this.harms.push('cut a turn');
    }
    this.#box = this.#scenario.keepsSentText ? this.#box.map((piece) => ({ ...piece, isKept: true })) : [];
    if (this.#turns > 0) this.#queue.push(text);
    else if (this.is('hook-refuses')) this.#refuse(text, id);
    else this.#take(text);
  }

  #take(text: string) {
    const { echoLagMs, turnMs } = this.#scenario;
    if (this.is('echo-only')) this.#later(echoLagMs, () => this.#say('user', text));
    else if (!this.is('drop')) {
      this.received.push(text);
      this.#announce(text);
    }
    this.#work(echoLagMs + turnMs);
  }

  /** Draws the echo of a text that it has taken, and writes its record. */
  #announce(text: string, onShown = () => {}) {
    this.#later(this.#scenario.echoLagMs, () => {
      this.#say('user', text);
      onShown();
    });
    this.#later(this.#scenario.recordLagMs, () => {
      this.transcript.add({ kind: 'prompt', text }, this.#clock.now);
      onShown();
    });
  }

  /** As Claude does: it draws the echo, runs the hook, and puts the text back in its box. */
  #refuse(text: string, id: string) {
    this.refusals.push(id);
    this.#say('user', text);
    this.#later(200, () => {
      this.#say('other', `Blocked by a hook: ${HOOK_WORDS}`);
      this.transcript.add({ kind: 'refusal', text, words: HOOK_WORDS }, this.#clock.now);
      if (this.#box.length === 0) this.#insert(text, id);
    });
  }

  #work(ms: number) {
    this.#turns += 1;
    this.#later(ms, () => {
      this.#turns -= 1;
      this.#reply();
      if (this.#queue.length > 0) this.#take(this.#queue.shift());
    });
  }

  #reply() {
    const { replies } = this.#scenario;
    if (replies === 'flood') this.#say('other', 'One line of a long reply\n'.repeat(30).trim());
    else this.#say('other', replies === 'identical' ? 'Noted.' : `Reply ${this.#rows.length}`);
  }

  #say(opens: HistoryRow['opens'], message: string) {
    this.#rows.push(...rowsOf(opens, message));
  }
}

function rowsOf(opens: HistoryRow['opens'], message: string): HistoryRow[] {
  return [...message.split('\n'), ''].map((text, index) => ({ text, opens: index === 0 ? opens : null }));
}
