import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import type { Message } from '../../src/delivery/message.ts';
import { reasonOf } from '../../src/delivery/progress.ts';
import { MailLedger } from '../../src/delivery/store.ts';
import { KINDS } from '../../src/demo/stand-in/behaviours.ts';
import type { Fleet } from '../rig/fleet.ts';
import { brief } from '../rig/mail.ts';
import { judge, type Records } from './judge.ts';

export interface Scale {
  sends: number;
  senders: number;
  agents: number;
  seed: number;
}

const FAULT_RATE = 0.1;
const KILL_EVERY = 10;
const HARMS = ['dialog-answered', 'turn-cut', 'cleared', 'shell-command', 'slash-command', 'filtered'];

/** A kill at a random time would nearly always land in Node's start-up, so each one waits for a stage. */
const STAGES = {
  starting: () => true,
  recorded: (message?: Message) => message !== undefined,
  typed: (message?: Message) => Boolean(message?.progress.paste),
  pressed: (message?: Message) => Boolean(message?.progress.paste?.shown),
};

const TEXTS = [
  () => 'continue',
  (job: number) => `Job ${job}: run the tests`,
  (job: number) => `Job ${job}: ${'check the build and report back, '.repeat(6)}then stop`,
  (job: number) => brief(3, `Job ${job} step`),
  (job: number) => brief(12, `Job ${job} step`),
];

function plan({ sends, agents, seed }: Scale) {
  const choices = fc.record({
    agent: fc.nat(agents - 1),
    write: fc.constantFrom(...TEXTS),
    stage: fc.constantFrom(...Object.values(STAGES)),
    delayMs: fc.nat(30),
  });
  return fc.sample(fc.noBias(choices), { seed, numRuns: sends }).map(({ agent, write, ...kill }, job) => ({
    key: `job-${job}`,
    to: `agent-${agent}`,
    text: write(job),
    kill: job % KILL_EVERY === 0 ? kill : undefined,
  }));
}

/** Sends from a crowd of processes to faulty stand-ins, kills some of the senders, and judges what is left. */
export async function soak(fleet: Fleet, scale: Scale, onProgress = (_done: number) => {}) {
  const agents = [];
  for (let index = 0; index < scale.agents; index++) {
    const faults = { chaos: { seed: scale.seed + index, rate: FAULT_RATE } };
    agents.push(await fleet.standIn(`agent-${index}`, KINDS[index % KINDS.length], { faults }));
  }
  const { db, messages } = new MailLedger(fleet.env.READBACK_HOME);
  const jobs = plan(scale);
  const sent: Records['sent'] = [];
  const kills: string[] = [];
  const errors: string[] = [];

  async function run({ key, to, text, kill }) {
    const sender = fleet.spawn(['send', to, '--json', '--idempotency-key', key], { input: text });
    if (kill) {
      const isAlive = () => sender.exitCode === null && sender.signalCode === null;
      while (isAlive() && !kill.stage(messages.withKey(key)[0])) await sleep(5);
      await sleep(kill.delayMs);
      sender.kill('SIGKILL');
    }
    const { stdout, stderr, signal } = await sender;
    const printed = stdout ? JSON.parse(stdout) : undefined;
    const receipt = printed?.id ? printed : undefined;
    if (signal) {
      kills.push(stageOf(messages.withKey(key)[0]));
      // As a script would. Where the first run got far enough, this must not send a second copy.
      if (kills.length % 2 === 0) await run({ key, to, text, kill: undefined });
    } else if (!receipt) {
      errors.push(printed?.error ?? stderr);
    }
    return { to, text, receipt };
  }

  const waiting = jobs.values();
  await Promise.all(
    Array.from({ length: scale.senders }, async () => {
      for (const job of waiting) onProgress(sent.push(await run(job)));
    }),
  );

  // One ordinary command has to be enough to settle what the dead left.
  const listed = new Set((await fleet.readback(['inbox', '--json'])).json.map(({ id }) => id));
  const ledger = messages.log({}).map(({ id, recipient, body, progress }) => ({
    id,
    to: recipient,
    text: messages.text(body),
    status: progress.status,
    reason: reasonOf(progress),
    listed: listed.has(id),
  }));
  db.close();
  const logged = (...kinds) =>
    agents.flatMap((agent) => agent.events(...kinds).map((event) => ({ ...event, to: agent.name })));
  const received = logged('submitted', 'taken');
  const cut = logged('paste-cut');
  const harms = logged(...HARMS).map(({ to, event }) => ({ to, text: event }));
  const delivered = ledger.filter(({ status }) => status === 'delivered').length;
  const killedMidSend = kills.filter((stage) => stage !== 'starting' && stage !== 'settled').length;

  return {
    violations: judge({ sent, ledger, received, cut, harms }),
    /** A soak in which little happened proves little. */
    shortfalls: [
      delivered < scale.sends / 5 && `only ${delivered} were delivered`,
      killedMidSend < scale.sends / KILL_EVERY / 5 && `only ${killedMidSend} senders were killed in mid-send`,
    ].filter(Boolean),
    counts: {
      recorded: ledger.length,
      received: received.length,
      receivedCut: received.filter(({ to, text }) => cut.some((each) => each.to === to && each.text === text))
        .length,
      faults: logged('fault').length,
      statuses: tally(ledger.map(({ status }) => status)),
      reasons: tally(ledger.flatMap(({ reason }) => reason ?? [])),
      killed: tally(kills),
      errors: tally(errors),
    },
  };
}

function stageOf(message: Message | undefined) {
  if (message && message.progress.status !== 'sending') return 'settled';
  return Object.keys(STAGES).findLast((stage) => STAGES[stage](message));
}

function tally(words: string[]) {
  const counts: Record<string, number> = {};
  for (const word of words.toSorted()) counts[word] = (counts[word] ?? 0) + 1;
  return counts;
}
