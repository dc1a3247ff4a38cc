import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters as plain } from 'node:util';
import { execa } from 'execa';
import { nameOf, type RealAgent } from '../real/agent.ts';
import type { LaunchOptions } from '../real/launch.ts';
import type { Script } from '../real/script.ts';
import { writeFiles } from '../real/settings.ts';
import { until } from '../real/wait.ts';
import { type Act, type Ending, JOB_SCRIPT } from './endings.ts';
import { type Fixture, type Frame, type Moment, saveFixture } from './fixture.ts';
import { watchStore } from './stores.ts';
import { truthOf } from './truth.ts';
import { launchUnattended } from './unattended.ts';

export type Stage = Awaited<ReturnType<typeof openStage>>;

const LOOK_MS = 130;
const CALM_MS = 1400;
/** Qwen's record of a reply can come 4 s after its screen has come to rest. */
const LATE_RECORD_MS = 4000;
const LIMIT_MS = 20_000;
/** A frame that differs only in spinners, clocks and colours is kept this seldom. */
const TICK_MS = 2500;
const FIRST_REQUEST_MS = 60_000;

const gistOf = ({ ansi, pane }: Frame) =>
  `${pane.pane_title}\n${plain(ansi)}`.replace(/[^\p{L}\n]/gu, '').replace(/\n+/g, '\n');

/** One running agent, which plays one ending after another. */
export async function openStage(agent: RealAgent, setUp: LaunchOptions, isBehindSsh: boolean) {
  const { pane, fleetDir, close } = await launchUnattended(agent, setUp, isBehindSsh);
  const { model } = pane;
  await writeFiles(pane.cwd, { 'job.sh': JOB_SCRIPT });
  const newsInStore = isBehindSsh
    ? () => ({ records: [], status: {}, allStatus: {} })
    : watchStore(agent.kind, pane.home);
  const jobTime = (name: string) =>
    statSync(join(pane.cwd, `job.${name}`), { throwIfNoEntry: false })?.mtimeMs;
  let mayHoldDraft = false;

  async function foreground() {
    const { stdout } = await execa('ps', ['-ww', '-t', await pane.fact('pane_tty'), '-o', 'stat=,args=']);
    return stdout
      .split('\n')
      .flatMap((line) => /^\s*\S*\+\S*\s+(.*)/.exec(line)?.[1] ?? [])
      .join('\n');
  }

  async function press(keys: Act['keys']) {
    for (const [index, key] of (keys === 'interrupt'
      ? (agent.interruptKeys ?? ['Escape'])
      : keys
    ).entries()) {
      if (index > 0) await sleep(400);
      await pane.press(key);
    }
  }

  async function type(prompt: string) {
    // Some agents put a prompt that was cut back into the box.
    if (mayHoldDraft) await pane.press('End', 'C-u', 'BSpace');
    await pane.paste(prompt);
    await pane.shows(prompt.slice(-30), 30_000);
    await sleep(200);
  }

  /** Returns once the agent has had every reply, while the work that it began goes on. */
  async function playEarlier(script: Script) {
    const log = model.play(script, 'EARLIER_WORK');
    await type('Please start EARLIER_WORK now');
    await pane.press('Enter');
    await until(
      async () => `the earlier turn to end:\n${await pane.screen()}`,
      async () => log.some(({ step, endedAt }) => step === script.replies.length - 1 && endedAt) || null,
      FIRST_REQUEST_MS,
    );
    await sleep(CALM_MS);
  }

  async function record(name: string, ending: Ending) {
    const { replies, subagent, summary, verdicts, rests, calmMs = CALM_MS, limitMs = LIMIT_MS } = ending;
    const word = `END_${name.toUpperCase().replaceAll('-', '_')}`;
    const prompt = `${ending.prefix ?? ''}Please do ${word} now`;
    const script = { replies, subagent, summary, verdicts };
    for (const name of ['started', 'ended']) rmSync(join(pane.cwd, `job.${name}`), { force: true });
    if (ending.earlier) await playEarlier(ending.earlier);
    await press(ending.before ?? []);
    await type(prompt);

    const argv = await foreground();
    const moments: Moment[] = [];
    const events: Fixture['events'] = [];
    const acts = [...(ending.acts ?? [])];
    let kept: { at: number; frame: Frame };
    let latest: Frame;
    let changedAt = Date.now();
    let interruptedAt: number;

    async function look(isLast = false) {
      const frame = { ...(await pane.frame()), argv };
      const { records, status, allStatus } = newsInStore();
      const at = Date.now();
      if (frame.ansi !== latest?.ansi || records.length > 0) changedAt = at;
      latest = frame;
      const moment: Moment = { at };
      const isDue =
        !kept ||
        isLast ||
        records.length > 0 ||
        at - kept.at > TICK_MS ||
        gistOf(frame) !== gistOf(kept.frame);
      if (isDue && JSON.stringify(frame) !== JSON.stringify(kept?.frame)) {
        moment.frame = frame;
        kept = { at, frame };
      }
      if (records.length > 0) moment.records = records;
      const shown = moments.length === 0 ? allStatus : status;
      if (Object.keys(shown).length > 0) moment.status = shown;
      if (Object.keys(moment).length > 1) moments.push(moment);
    }

    async function act(askedAt: number) {
      const [{ sign, keys }] = acts;
      const since = sign === 'job' ? jobTime('started') : askedAt;
      if (!(Date.now() - since > 1000) || (sign instanceof RegExp && !sign.test(plain(latest.ansi)))) return;
      if (sign instanceof RegExp && Date.now() - changedAt < 600 && Date.now() - since < 5000) return;
      acts.shift();
      await look(true);
      events.push({ at: Date.now(), event: `pressed ${keys}` });
      if (keys === 'interrupt') interruptedAt = Date.now();
      await press(keys);
      changedAt = Date.now();
    }

    const log = model.play(script, word);
    const own = () => log.filter(({ from }) => from === 'agent');
    const isPlayedOut = () =>
      acts.length === 0 &&
      replies.every((reply, index) => reply.optional || own().some(({ step }) => step === index)) &&
      (!ending.compacts || log.some(({ from }) => from === 'summary')) &&
      (!ending.hasJob || jobTime('ended')) &&
      (!subagent || log.some(({ from }) => from === 'subagent')) &&
      (!rests || rests.sign.test(plain(latest.ansi)));
    const lastActivity = () =>
      Math.max(
        rests ? 0 : changedAt,
        jobTime('ended') ?? 0,
        events.at(-1)?.at ?? 0,
        ...log.map(({ endedAt }) => endedAt ?? Date.now()),
      );
    const isCalm = () => Date.now() - lastActivity() > calmMs + (agent.recordsLate ? LATE_RECORD_MS : 0);

    await look();
    const sentAt = Date.now();
    await pane.press('Enter');
    for (let pressedAt = sentAt; own().length === 0; await sleep(LOOK_MS)) {
      await look();
      if (Date.now() - sentAt > FIRST_REQUEST_MS)
        throw new Error(`The model was never asked:\n${plain(latest.ansi)}`);
      // An Enter that comes too soon after a paste can be lost, or add a line.
      if (Date.now() - Math.max(changedAt, pressedAt) < 3000) continue;
      pressedAt = Date.now();
      events.push({ at: pressedAt, event: 'pressed Enter again' });
      await pane.press('Enter');
    }
    const askedAt = own()[0].at;
    while (!(isPlayedOut() && isCalm()) && Date.now() - askedAt < limitMs) {
      await sleep(Date.now() - askedAt > 6000 ? 2 * LOOK_MS : LOOK_MS);
      await look();
      if (acts.length > 0) await act(askedAt);
    }
    const isRestless = !isCalm();
    await look(true);
    if (!isPlayedOut()) {
      const got = log.map(({ from, got }) => `${from}: ${got.slice(-300)}`).join('\n');
      throw new Error(`The script was not played to its end. The model got:\n${got}\n${plain(latest.ansi)}`);
    }

    for (const name of ['started', 'ended'])
      if (jobTime(name)) events.push({ at: Math.round(jobTime(name)), event: `job ${name}` });
    const jobEndedAt = ending.hasJob ? Math.round(jobTime('ended')) : undefined;
    const { sign: _, ...resting } = rests ?? {};
    const truth = { ...truthOf({ log, isRestless, interruptedAt, jobEndedAt }), ...resting };
    if (truth.outcome !== 'failed') truth.failure = undefined;
    const requests = log.map(({ reply: _, ...rest }) => rest);
    events.sort((one, other) => one.at - other.at);
    const { kind, version } = agent;
    const fixture = {
      agent: kind,
      version,
      ending: name,
      isBehindSsh: isBehindSsh || undefined,
      prompt,
      sentAt,
      endedAt: Date.now(),
      truth,
      script,
      requests,
      events,
      moments,
    };
    saveFixture(fixture, nameOf(agent), fleetDir);

    mayHoldDraft = truth.outcome !== 'answered';
    const isOpen = truth.outcome === 'working' || truth.outcome === 'blocked';
    return { fixture, isRestless, isReusable: !ending.spoils && (!isOpen || (await stop())) };
  }

  /** Cuts the open turn, and says whether the agent came to rest. */
  async function stop() {
    await press('interrupt');
    for (let tries = 0, before = ''; tries < 5; tries++) {
      await sleep(900);
      const { ansi } = await pane.frame();
      if (ansi === before) return true;
      before = ansi;
    }
    return false;
  }

  return { setUp, record, close };
}
