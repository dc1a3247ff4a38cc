import type { Agent } from '../../fleet/agent.ts';
import type { Alarm, AlarmCause } from '../../ledger/alarms.ts';
import type { Message } from '../../ledger/message.ts';
import { oneLine } from '../../screen/plain.ts';
import { formatAge } from '../../time.ts';
import type { Core } from '../core.ts';
import { receiptOf } from '../receipt.ts';
import { describe } from '../wording.ts';
import { alarmsDue } from './duties.ts';
import { notify } from './notify.ts';

const OVERDUE_MS = 15 * 60_000;

const HEADLINES: Record<AlarmCause, (age: string) => string> = {
  overdue: (age) => `is still undelivered after ${age}`,
  deadline: () => 'has missed its deadline',
  expired: (age) => `has expired after ${age}, and the courier has given up`,
  unconfirmed: () => 'is unconfirmed',
  stranded: () => 'is stranded, since its tmux server has gone',
};

/** Raises what is due among the mail in this server's care. Whoever raises an alarm sounds it, so it sounds once. */
export async function raiseAlarms(
  core: Core,
  { stranded = false }: { stranded?: boolean } = {},
): Promise<Alarm[]> {
  const { alarms, db } = core.ledger;
  if (db.readOnly) return [];
  const now = Date.now();
  const raised = (stranded ? core.openMail() : core.mailInCare()).flatMap((message) => {
    const causes = stranded
      ? (['stranded'] as const)
      : alarmsDue(message, now, core.config.alarm_after ?? OVERDUE_MS);
    return causes
      .filter((cause) => !alarms.has(message.id, cause))
      .flatMap((cause) => raise(core, message, cause, now) ?? []);
  });
  await Promise.all(raised.map((alarm) => sound(core, alarm)));
  return raised;
}

/** Tells of each agent that has waited for a person for `notify_after`, once for each wait. */
export async function announceWaiting(core: Core, agents: Agent[]): Promise<void> {
  const patienceMs = core.config.notify_after ?? Infinity;
  await Promise.all(
    agents.map(async (agent) => {
      const since = agent.state === 'blocked' ? agent.since : agent.stuck ? agent.draftSince : null;
      if (
        since === null ||
        Date.now() - since < patienceMs ||
        !core.ledger.alarms.claim(`${agent.key} ${since}`)
      )
        return;
      const cause = agent.state === 'blocked' ? 'blocked' : 'stuck';
      const what = oneLine(agent.question ?? agent.draft ?? '').slice(0, 80);
      const event = {
        cause,
        to: agent.name,
        detail: `${agent.name} has been ${cause} for ${formatAge(Date.now() - since)}: ${what}`,
        at: Date.now(),
        agent,
      };
      await notify(core, event);
    }),
  );
}

function raise({ ledger }: Core, message: Message, cause: AlarmCause, at: number): Alarm | undefined {
  const { id, recipient, createdAt, updatedAt } = message;
  const detail = `${id} to ${recipient} ${HEADLINES[cause](formatAge(at - createdAt))}: ${describe(message)}`;
  const alarm = { id, cause, to: recipient, detail, at };
  return ledger.db.transaction(() => {
    if (ledger.messages.get(id).updatedAt !== updatedAt || !ledger.alarms.raise(alarm)) return undefined;
    ledger.messages.addEvent(id, { at, kind: 'alarm', detail });
    return alarm;
  });
}

async function sound(core: Core, alarm: Alarm): Promise<void> {
  const { messages } = core.ledger;
  const event = { ...alarm, receipt: receiptOf(core, messages.get(alarm.id)) };
  const complaint = await notify(core, event);
  if (complaint) messages.addEvent(alarm.id, { at: Date.now(), kind: 'alarm', detail: complaint });
}
