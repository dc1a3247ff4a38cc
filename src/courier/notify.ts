import { constants, promises as fs } from 'node:fs';
import { COURIER_VARIABLE } from '../fleet/caller.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { DuePost, News } from '../ledger/posts.ts';
import { limiter } from '../system/batch.ts';
import type { Config } from '../system/config/schema.ts';
import { isFailure, keepFailure, messageOf, orElse } from '../system/errors.ts';
import { usableFolder } from '../system/files/folders.ts';
import { announce, clientTerminals } from '../system/tmux/client.ts';
import type { Tmux } from '../system/tmux/tmux.ts';

const COMMAND_TIMEOUT_MS = 30_000;
/** For each route. A plan of a thousand steps that misses its due time raises a thousand alarms in one round. */
const AT_ONCE = 8;
const NEARBY = ['bell', 'tmux', 'desktop'] as const;
const COMPLAINTS = {
  on_alarm: (cause: string) =>
    `on_alarm failed: ${cause}. Try its command in a shell, and give it full paths.`,
  desktop: (cause: string) =>
    `The desktop notice failed: ${cause}. With no desktop here, leave "desktop" out of \`notify\` in the config.`,
  webhook: (cause: string) =>
    `The webhook failed: ${cause}. Check [webhook] in the config, and try \`readback alarms --test\`.`,
};

/** How one route fared: a line of `alarms --test --json`. */
export interface RouteResult {
  route: 'bell' | 'tmux' | keyof typeof COMPLAINTS;
  /** `skipped` where nobody is at the other end: no client is attached, or there is no desktop. */
  status: 'ok' | 'failed' | 'skipped';
  /** Why it failed or was skipped. */
  detail: string | null;
}

/** The ways to an operator who is elsewhere. They are tried side by side, so one that hangs delays no other. */
export class Routes {
  #config: Config;
  readonly #changed: (() => Promise<Config | undefined>) | undefined;
  readonly #ledger: Ledger;
  readonly #tmux: Tmux;
  readonly #inTurn = {
    bell: limiter(AT_ONCE),
    tmux: limiter(AT_ONCE),
    on_alarm: limiter(AT_ONCE),
    desktop: limiter(AT_ONCE),
  };

  constructor(config: Config, ledger: Ledger, tmux: Tmux, changed?: () => Promise<Config | undefined>) {
    this.#config = config;
    this.#changed = changed;
    this.#ledger = ledger;
    this.#tmux = tmux;
  }

  /** A webhook that is set up at bedtime must hear from the courier that has run since noon. */
  async reload(): Promise<void> {
    this.#config = (await this.#changed?.()) ?? this.#config;
  }

  /** Runs `on_alarm`, if there is one. */
  async runHook(input: object): Promise<RouteResult | undefined> {
    const { on_alarm: command } = this.#config;
    if (!command) return undefined;
    const line = `${JSON.stringify(input)}\n`;
    return this.#inTurn.on_alarm(() => this.#run('on_alarm', ['/bin/sh', ['-c', command]], line));
  }

  /** Stores a notice for `postDue`. Call it in the transaction that claims the notice. */
  queue(news: News): void {
    if (this.#config.webhook) this.#ledger.posts.add(this.#tmux.socket, news);
  }

  /** The same on a full disk, where only this process can remember it. */
  remember(news: News): void {
    if (this.#config.webhook) this.#ledger.posts.remember(news);
  }

  async postDue(): Promise<void> {
    if (!this.#config.webhook) return;
    const due = this.#ledger.posts.takeDue(this.#tmux.socket);
    await Promise.all(due.map(({ news, settle }) => this.post(news, settle)));
  }

  /** One try at the webhook, if there is one. */
  async post(news: News, settle?: DuePost['settle']): Promise<RouteResult | undefined> {
    const { webhook } = this.#config;
    if (!webhook) return undefined;
    const failure = await (await import('./webhook.ts')).post(webhook, news);
    settle?.(failure && !failure.isFinal ? failure.waitMs : undefined);
    return this.#note('webhook', failure?.cause);
  }

  /** By the bell, tmux and the desktop. */
  async tell({ detail }: News): Promise<RouteResult[]> {
    const { notify: routes = NEARBY } = this.#config;
    const ways = {
      bell: () => this.#atClients('bell', (terminals) => Promise.allSettled(terminals.map(ring))),
      tmux: () => this.#atClients('tmux', () => announce(this.#tmux, `readback: ${detail}`)),
      desktop: () => this.#run('desktop', desktopCommand(detail), ''),
    };
    const chosen = NEARBY.filter((route) => routes.includes(route));
    return Promise.all(chosen.map((route) => this.#inTurn[route](ways[route])));
  }

  async #atClients(
    route: 'bell' | 'tmux',
    show: (terminals: string[]) => Promise<unknown>,
  ): Promise<RouteResult> {
    const terminals = await clientTerminals(this.#tmux).catch(keepFailure);
    if (isFailure(terminals) || terminals.length === 0)
      return { route, status: 'skipped', detail: 'No tmux client is attached.' };
    const shown = await show(terminals).catch(keepFailure);
    return isFailure(shown)
      ? { route, status: 'failed', detail: shown.message }
      : { route, status: 'ok', detail: null };
  }

  async #run(
    route: 'on_alarm' | 'desktop',
    [file, args]: [string, string[]],
    input: string,
  ): Promise<RouteResult> {
    try {
      const { execa } = await import('execa');
      const { failed, code, exitCode, signal, timedOut, originalMessage } = await execa(file, args, {
        cwd: usableFolder(),
        env: { [COURIER_VARIABLE]: String(process.pid) },
        input,
        reject: false,
        timeout: COMMAND_TIMEOUT_MS,
        killSignal: 'SIGKILL',
        stdout: 'ignore',
        stderr: 'ignore',
      });
      if (code === 'ENOENT' && route === 'desktop')
        return { route, status: 'skipped', detail: `${file} is not installed.` };
      if (timedOut) return this.#note(route, `no end in ${COMMAND_TIMEOUT_MS / 1000} s`);
      const cause = exitCode === undefined ? String(signal ?? originalMessage) : `exit code ${exitCode}`;
      return this.#note(route, failed ? cause : undefined);
    } catch (error) {
      return this.#note(route, messageOf(error));
    }
  }

  /** A route that fails leaves a warning, until it next succeeds. */
  #note(route: keyof typeof COMPLAINTS, cause: string | undefined): RouteResult {
    const { warnings } = this.#ledger;
    const detail = cause ? COMPLAINTS[route](cause) : null;
    orElse<unknown>(undefined, isFailure, () =>
      detail ? warnings.put({ kind: route, detail, at: Date.now() }) : warnings.clear(route),
    );
    return { route, status: detail ? 'failed' : 'ok', detail };
  }
}

/** The text is an argument, and never part of a script or of markup. */
function desktopCommand(text: string): [string, string[]] {
  if (process.platform !== 'darwin')
    return ['notify-send', ['--', 'readback', text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')]];
  const script = ['on run argv', 'display notification (item 1 of argv) with title "readback"', 'end run'];
  return ['osascript', [...script.flatMap((line) => ['-e', line]), '--', text]];
}

function ring(terminal: string): Promise<void> {
  // A detached courier has no terminal, and must not come to own this one.
  return fs.writeFile(terminal, '\x07', {
    flag: constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK,
  });
}
