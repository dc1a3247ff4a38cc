import type { HistoryRow, Reading, State } from '../../src/agents/reading.ts';
import { BEHAVIOURS } from '../../src/demo/stand-in/behaviours.ts';
import type { Clock } from './clock.ts';
import type { Mishap, Scenario } from './scenario.ts';
import { Transcript } from './transcript.ts';
import type { Write } from './world.ts';

/** A run of the box's text, and who put it there. */
interface Piece {
  text: string;
  shown: string;
  /** The message that was pasted. Undefined for a person's text. */
  id: string | undefined;
  /** It was submitted, and the agent kept it in its box. */
  isKept?: boolean;
}

/** What a screen may or may not show of the agent at one moment. */
export interface Truth {
  /** `id` is set where all of it came from one paste of readback's. */
  box: { text: string; id: string | undefined; isLeftover: boolean; pastes: string[] };
  hasDialog: boolean;
  isWorking: boolean;
  /** There is no transcript to read, or none yet. */
  hasOnlyScreen: boolean;
}

/** A text that a key took from the box. */
export interface Submission {
  text: string;
  /** The message that it is the whole of. Undefined for a person's text, or a damaged one. */
  id?: string;
  at: number;
  /** Undefined where a person pressed the key. */
  key?: Write;
  /** Undefined while it waits in the queue. */
  fate?: 'taken' | 'dropped' | 'echo-only' | 'refused';
  /** When the agent last drew its echo or wrote its record. */
  shownAt?: number;
  /** When it drew a hook's words. */
  refusedAt?: number;
}

/** What one of the senders' keys did to a dialog, a turn or a person's text. */
export interface Harm {
  what: 'answered a dialog' | 'cut a turn' | 'submitted other text' | "cleared a person's text";
  key: Write;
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
  readonly submissions: Submission[] = [];
  readonly harms: Harm[] = [];
  readonly transcript: Transcript;
  exited = false;
  height = 16;
  spaces = 0;

  readonly #scenario: Scenario;
  readonly #clock: Clock;
  readonly #until = new Map<Mishap['what'], number>();
  readonly #rows: HistoryRow[] = [];
  readonly #queue: Submission[] = [];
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

  /** The texts of readback's that reached its model. */
  get received() {
    return this.submissions
      .filter(({ fate, id, key }) => fate === 'taken' && (id || key))
      .map(({ text }) => text);
  }

  copiesOf(text: string) {
    return this.received.filter((each) => each === text).length;
  }

  /** What its box shows for a paste: the text, or a paste marker. */
  shownFor(text: string) {
    const size = { chars: text.length, lines: text.split('\n').length, nth: 1 };
    return BEHAVIOURS[this.#scenario.kind].fold(size) ?? text;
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
        this.#insert(this.#queue.at(-1).text);
      // The same size as ours, in other words.
      if (what === 'person-pastes')
        this.#insert(
          this.#scenario.text.replaceAll('e', 'o').padEnd(this.#scenario.text.includes('\n') ? 0 : 900, 'o'),
        );
      if (what === 'person-presses-enter') this.#submit();
      if (what === 'person-submits-same') this.#personSubmits(this.#scenario.text);
      if (what === 'person-submits-head')
        this.#announce({ text: `${this.#scenario.text.slice(0, 13)}...`, at: this.#clock.now });
      if (what === 'person-types') this.#insert('wait, first');
      if (what === 'person-recalls' && this.received.length > 0 && this.#box.length === 0)
        this.#insert(this.received.at(-1));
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

  press(key: Write) {
    this.#receive(() => {
      key.read = { at: this.#clock.now, ...this.truth };
      if (this.is('scroll') || this.is('ignore-keys')) return;
      if (this.is('dialog')) this.harms.push({ what: 'answered a dialog', key });
      else if (key.what === 'Ctrl-U') this.#clearLine(key);
      else if (this.#swallows > 0) this.#swallows -= 1;
      else this.#submit(key);
    });
  }

  /** A space and the Backspace after it, which show only as a move of the cursor. */
  probe(bytes: string) {
    this.#receive(() => {
      if (!this.is('dialog') && !this.is('scroll')) this.spaces += bytes === ' ' ? 1 : -1;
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
    const waiting = covered || this.#scenario.keepsSentText ? [] : this.#queue.map(({ text }) => text);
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

  get box(): Truth['box'] {
    const text = this.#box.map((piece) => piece.text).join('');
    return {
      text,
      id: this.#box.length === 1 ? this.#box[0].id : undefined,
      isLeftover: text !== '' && this.#box.every(({ isKept }) => isKept),
      pastes: this.#box.flatMap(({ id }) => id ?? []),
    };
  }

  get truth(): Truth {
    return {
      box: this.box,
      hasDialog: this.is('dialog'),
      isWorking: this.#turns > 0,
      hasOnlyScreen: this.transcript.view().state !== 'readable',
    };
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
    this.#box.push({ text, shown: this.shownFor(text), id, isKept });
  }

  #clearLine(key: Write) {
    const last = this.#box.pop();
    if (last && last.id === undefined && !last.isKept)
      this.harms.push({ what: "cleared a person's text", key });
    const text = last?.text.split('\n').slice(0, -1).join('\n');
    if (text) this.#insert(text, last.id, last.isKept);
  }

  /** They empty the box first. */
  #personSubmits(text: string) {
    this.#box = [];
    this.#insert(text);
    this.#submit();
  }

  #submit(key?: Write) {
    const { text, id: pastedBy } = this.box;
    if (!text) return;
    // Two pastes of one text are the same bytes, so the copy is that of the message whose key submits it.
    const id = [key?.id, pastedBy].find((each) => this.#pasted.get(each) === text);
    const submission = { text, id, key, at: this.#clock.now };
    this.submissions.push(submission);
    if (key && (id !== key.id || pastedBy === undefined))
      this.harms.push({ what: 'submitted other text', key });
    if (this.#turns > 0 && key?.what === 'Enter' && BEHAVIOURS[this.#scenario.kind].queuesOnTab)
      this.harms.push({ what: 'cut a turn', key });
    this.#box = this.#scenario.keepsSentText ? this.#box.map((piece) => ({ ...piece, isKept: true })) : [];
    if (this.#turns > 0) this.#queue.push(submission);
    else if (this.is('hook-refuses')) this.#refuse(submission);
    else this.#take(submission);
  }

  #take(submission: Submission) {
    submission.fate = this.is('echo-only') ? 'echo-only' : this.is('drop') ? 'dropped' : 'taken';
    if (submission.fate === 'echo-only') this.#echo(submission);
    if (submission.fate === 'taken') this.#announce(submission);
    this.#work(this.#scenario.echoLagMs + this.#scenario.turnMs);
  }

  #echo(submission: Submission) {
    this.#later(this.#scenario.echoLagMs, () => {
      this.#say('user', submission.text);
      submission.shownAt = this.#clock.now;
    });
  }

  /** Draws the echo of a text that it has taken, and writes its record. */
  #announce(submission: Submission) {
    this.#echo(submission);
    this.#later(this.#scenario.recordLagMs, () => {
      if (this.transcript.add({ kind: 'prompt', text: submission.text }, this.#clock.now))
        submission.shownAt = this.#clock.now;
    });
  }

  /** As Claude does: it draws the echo, runs the hook, and puts the text back in its box. */
  #refuse(submission: Submission) {
    const { text, id } = submission;
    submission.fate = 'refused';
    submission.shownAt = this.#clock.now;
    this.#say('user', text);
    this.#later(200, () => {
      this.#say('other', `Blocked by a hook: ${HOOK_WORDS}`);
      this.transcript.add({ kind: 'refusal', text, words: HOOK_WORDS }, this.#clock.now);
      submission.refusedAt = this.#clock.now;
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
