import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { openSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Effects, FaultyAgent } from './agent.ts';
import type { Event, Options, Turn } from './protocol.ts';
import type { Session } from './session.ts';

const LOGIN = 'Please run /login · API Error: 401 OAuth token has expired.';
const FILTER = "API Error: Opus 5.6's safeguards flagged this message";
const WENT_ON =
  'Your claude.ai usage limit has reset. Continue the task you were working on when the limit was reached; do not repeat work that is already complete.';
const NUDGE =
  '[Your previous response had no visible output. Please continue and produce a user-visible response.]';
const OWN_NOTE = { isMeta: true, turnCompanion: true, ownNote: true };

/** Claude's stand-in with a transcript, and with the endings that only tests use. */
export class RecordedClaude extends FaultyAgent {
  declare part: Turn;
  readonly #session: Session;
  #isFull = false;
  /** Shells that have ended, and that it tells of once it is at rest. */
  #reports: (() => void)[] = [];
  #report: Turn | null = null;

  constructor(options: Options, effects: Effects, session: Session) {
    super('claude', options, effects);
    this.#session = session;
  }

  protected override nextPart(): Turn {
    const report = this.#report;
    this.#report = null;
    if (report) return report;
    if (this.#isFull) return { ends: 'context', reply: '' };
    this.record('played');
    const part: Turn = super.nextPart();
    return part.ends && part.ends !== 'cut' ? { reply: '', ...part } : part;
  }

  protected override startTurn(held?: boolean): void {
    super.startTurn(held);
    if (this.part.ends === 'hang') this.holdTurn();
    this.#session.status('busy');
  }

  override record(event: Event['event'], text?: string): void {
    super.record(event, text);
    const session = this.#session;
    if (event === 'submitted' || event === 'taken') session.user(text, { origin: { kind: 'human' } });
    if (event === 'queued') session.write({ type: 'queue-operation', operation: 'enqueue', content: text });
    if (event === 'went-on') session.user(WENT_ON, { isMeta: true });
    if (event === 'turn-cut') session.user([{ type: 'text', text: '[Request interrupted by user]' }]);
  }

  protected override closeTurn(): void {
    const { ends, background, limit } = this.part;
    const session = this.#session;
    const last = this.transcript.at(-1);
    const words = { type: 'text', text: last?.by === 'agent' ? last.text : '' };
    if (ends === 'crash') {
      this.record('crashed');
      process.exit(1);
    } else if (ends === 'login') {
      session.error(LOGIN, { error: 'authentication_failed', apiErrorStatus: 401 });
      this.#fail('error', LOGIN);
    } else if (ends === 'context') {
      this.#isFull = true;
      session.error('Prompt is too long', { error: 'invalid_request', apiErrorStatus: 400 });
      this.#fail('limit', 'Context limit reached · /compact or /clear to continue');
    } else if (ends === 'cut') {
      session.assistant(words, 'refusal');
      session.error(FILTER, { error: 'invalid_request' }, 'refusal');
      this.#fail('error', FILTER);
    } else if (limit) {
      super.closeTurn();
      this.#recordLimit();
    } else if (this.part.error) {
      super.closeTurn();
    } else {
      if (background) this.#startShell(background);
      if (words.text) session.assistant(words, 'end_turn');
      else session.user(NUDGE, OWN_NOTE);
      session.system('turn_duration', { durationMs: 1000 });
      this.say('duration', `Worked for 1s${this.shells ? ` · ${this.shells} shell still running` : ''}`);
      super.closeTurn();
    }
  }

  override failTurn(error: string): void {
    const apiErrorStatus = Number.parseInt(error, 10);
    const kind = apiErrorStatus >= 500 ? 'server_error' : apiErrorStatus === 429 ? 'rate_limit' : 'unknown';
    if (this.turn) this.#session.error(`API Error: ${error}`, { error: kind, apiErrorStatus });
    super.failTurn(error);
  }

  override endTurn(event: 'turn-ended' | 'turn-cut' | 'turn-failed'): void {
    super.endTurn(event);
    this.#session.status(this.shells ? 'shell' : 'idle');
    if (this.#reports.length > 0) this.later(0, () => this.#tellOfShell());
  }

  override runCommand(text: string): void {
    if (text.trim() !== '/compact') {
      super.runCommand(text);
      return;
    }
    this.#isFull = false;
    this.record('slash-command', text);
    this.#session.system('compact_boundary', { content: 'Conversation compacted' });
    this.#session.user('This session is being continued.', { isCompactSummary: true });
    this.#session.user('<command-name>/compact</command-name>\n<command-args></command-args>');
    this.#session.user('<local-command-stdout>Compacted</local-command-stdout>');
    this.transcript = [];
    this.say('user', text);
    this.say('limit', 'Compacted (ctrl+o to see full summary)');
  }

  #fail(by: 'error' | 'limit', text: string): void {
    this.say(by, text);
    this.endTurn('turn-failed');
    this.takeQueued();
  }

  #recordLimit(): void {
    const resetsAt = this.resetsAt && Math.ceil(this.resetsAt / 1000);
    const quotaLimits = { status: 'rejected', resetsAt, rateLimitType: resetsAt ? 'five_hour' : 'overage' };
    this.#session.error(this.transcript.findLast(({ by }) => by === 'limit').text, {
      apiError: 'usage_limit_reached',
      apiErrorParams: { rate_limit_info: quotaLimits },
      quotaLimits,
      error: 'rate_limit',
      apiErrorStatus: 429,
    });
    if (this.waitsUntil) this.#session.system('informational', { content: this.transcript.at(-1).text });
  }

  #startShell({ command, report }: NonNullable<Turn['background']>): void {
    const task = `b${randomBytes(4).toString('hex')}`;
    const [id, path] = [`toolu_${task}`, join(tmpdir(), `${task}.output`)];
    const output = openSync(path, 'w');
    const shell = spawn('sh', ['-c', command], { detached: true, stdio: ['ignore', output, output] });
    process.once('exit', () => shell.kill());
    this.shells += 1;
    const input = { command, run_in_background: true };
    this.#session.assistant({ type: 'tool_use', id, name: 'Bash', input }, 'tool_use');
    const content = `Command running in background with ID: ${task}. Output is being written to: ${path}.`;
    this.#session.user([{ type: 'tool_result', tool_use_id: id, content, is_error: false }], {
      toolUseResult: { stdout: '', stderr: '', backgroundTaskId: task, backgroundOutputPath: path },
    });
    shell.once('exit', (code) => {
      this.shells -= 1;
      const summary = `Background command "${command}" completed (exit code ${code})`;
      const tags = `<task-id>${task}</task-id>\n<tool-use-id>${id}</tool-use-id>\n<status>completed</status>\n<summary>${summary}</summary>`;
      this.#reports.push(() => {
        this.#session.user(`<task-notification>\n${tags}\n</task-notification>`, {
          origin: { kind: 'task-notification' },
        });
        this.say('agent', summary);
        this.#report = { reply: report };
        this.startTurn();
      });
      this.later(0, () => this.#tellOfShell());
    });
  }

  #tellOfShell(): void {
    if (!this.turn) this.#reports.shift()?.();
  }
}
