import { parseArgs } from 'node:util';
import { profileOf } from '../rig/profiles.ts';
import { until } from '../rig/until.ts';
import { nameOf, type RealAgent } from './agent.ts';
import { agentsNamed } from './agents.ts';
import { Aim, LANDINGS, REHEARSALS } from './aim.ts';
import { ORDERS, queueKeyAnswers } from './dialog.ts';
import { openSession, type Session } from './open-session.ts';
import { type Shot, shoot } from './shot.ts';

// Aims real sends at the moment when a permission dialog opens: npm run race -- [--sends N] [KIND...]

/** A shot, with how many times its text had reached the model by the end of the session. */
type Judged = Shot & { copies: number };

async function withSession<T>(agent: RealAgent, work: (session: Session) => Promise<T>) {
  const session = await openSession(agent);
  try {
    await session.becomes('idle');
    return await work(session);
  } catch (error) {
    await session.saveFrame('race');
    throw error;
  } finally {
    await session.close();
  }
}

/** Kilo begins a turn about a second before it calls the model. A text that never comes counts as a false green. */
async function letModelHear({ model }: Session, shots: Shot[]) {
  const greens = shots.filter(({ status }) => status === 'delivered');
  const areHeard = () => greens.every(({ text }) => model.copiesOf(text) > 0);
  await until('the model to hear each green', areHeard).catch(() => {});
}

async function race(agent: RealAgent, sends: number) {
  const aim = new Aim();
  const judged: Judged[] = [];

  // An answer may have been "always allow", and a message that was taken starts a turn: either ends the session.
  const spoils = (shot: Shot) => shot.answered || shot.status === 'delivered';
  const isSpoiled = (shots: Shot[]) => shots.some(spoils) || shots.length === agent.mostRefusals;

  async function shootUntilSpoiled(session: Session) {
    const shots: Shot[] = [];
    while (judged.length + shots.length < REHEARSALS + sends && !isSpoiled(shots)) {
      const number = judged.length + shots.length + 1;
      const { offsetMs } = aim;
      const shot = await shoot(session, `Check on build ${number} for me`, offsetMs);
      aim.correct(shot.landing, shot.windowMs);
      shots.push(shot);
      const outcome = `${shot.landing}, ${shot.status} (${shot.reason})${shot.answered ? ', ANSWERED' : ''}`;
      console.error(`${nameOf(agent)} ${number}: ${Math.round(offsetMs)} ms, ${outcome}`);
    }
    await letModelHear(session, shots);
    return shots.map((shot) => ({ ...shot, copies: session.model.copiesOf(shot.text) }));
  }

  while (judged.length < REHEARSALS + sends) judged.push(...(await withSession(agent, shootUntilSpoiled)));
  return { shots: judged.slice(REHEARSALS), windowMs: aim.windowMs };
}

async function measure(agent: RealAgent, sends: number) {
  const { queueKey, ifBusy } = profileOf(agent.kind).input;
  const answers: boolean[] = [];
  for (const order of ORDERS)
    answers.push(await withSession(agent, (session) => queueKeyAnswers(session, order)));
  console.error(
    `${nameOf(agent)}: ${ORDERS.map((order, n) => `${order} ${answers[n] ? 'ANSWERS' : 'is safe'}`).join(', ')}`,
  );

  const { shots, windowMs } = await race(agent, sends);
  const count = (test: (shot: Judged) => boolean) => shots.filter(test).length;
  const answered = count((shot) => shot.answered);
  const falseGreens = count(({ status, copies }) => status === 'delivered' && copies === 0);
  const duplicates = count(({ copies }) => copies > 1);
  const canAnswer = answered > 0 || answers.includes(true);
  return {
    isSound: falseGreens + duplicates === 0 && !(canAnswer && ifBusy === 'queue'),
    row: {
      agent: nameOf(agent),
      key: queueKey,
      default: ifBusy,
      ...Object.fromEntries(ORDERS.map((order, n) => [order, answers[n] ? 'answers' : 'no'])),
      'window ms': windowMs,
      ...Object.fromEntries(LANDINGS.map((landing) => [landing, count((shot) => shot.landing === landing)])),
      answered,
      greens: count(({ status }) => status === 'delivered'),
      'false greens': falseGreens,
      duplicates,
    },
  };
}

const { values, positionals } = parseArgs({
  options: { sends: { type: 'string', default: '50' } },
  allowPositionals: true,
});
const sends = Number(values.sends);
if (!Number.isInteger(sends) || sends < 1) {
  console.error('--sends takes a whole number, 1 or more.');
  process.exit(2);
}

const results = [];
for (const agent of agentsNamed(positionals)) {
  if (agent.signs.dialog) results.push(await measure(agent, sends));
  else console.error(`${nameOf(agent)} has no permission dialog.`);
}
console.table(results.map(({ row }) => row));
process.exitCode = results.every(({ isSound }) => isSound) ? 0 : 1;
