import { open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import type { Landing } from './aim.ts';
import { holdDialog } from './dialog.ts';
import type { Session } from './open-session.ts';

export type Shot = Awaited<ReturnType<typeof shoot>>;

/** One real send to a busy agent, whose tool call is released `offsetMs` after the send gets its text. */
export async function shoot(session: Session, text: string, offsetMs: number) {
  const dialog = await holdDialog(session);
  const send = await readySend(session);
  const [sent] = await Promise.all([
    sleep(Math.max(0, -offsetMs)).then(() => send(text)),
    sleep(Math.max(0, offsetMs)).then(dialog.open),
  ]);
  const wasAnswered = await dialog.wasAnswered();
  const { commandRan } = await dialog.refuse();

  const { status, reason, timeline } = await session.receipt(sent.id);
  const timeOf = (step: string): number | undefined => timeline.find(({ kind }) => kind === step)?.at;
  const landing = landingOf(sent);
  return {
    text,
    landing,
    status,
    reason,
    answered: wasAnswered || commandRan,
    windowMs: landing === 'after last look' ? timeOf('pressing') - timeOf('typing') : undefined,
  };
}

/** Node's start-up varies by more than the whole window, so the send starts early and waits on a pipe. */
async function readySend({ agent, fleet }: Session) {
  const path = join(fleet.dir, 'message.fifo');
  await execa('mkfifo', [path]);
  const sending = fleet.readback(['send', agent.kind, '-f', path, '--if-busy', 'queue', '--json']);
  const pipe = await open(path, 'w');
  await rm(path);
  return async (text: string) => {
    await pipe.writeFile(text);
    await pipe.close();
    const { json, stderr } = await sending;
    if (!json[0]?.id) throw new Error(`The send was refused: ${stderr}`);
    return json[0];
  };
}

function landingOf({ status, typed }: { status: string; typed: boolean }): Landing {
  if (status !== 'inbox') return 'after last look';
  return typed ? 'before press' : 'before paste';
}
