import { courierMail } from '../courier/mail.ts';
import { survey } from '../courier/survey.ts';
import { isPlanned } from '../delivery/progress.ts';
import type { Alarm } from '../ledger/alarms.ts';
import { ignoreFailure } from '../system/errors.ts';
import type { Context } from './shared/context.ts';
import { refresh } from './shared/refresh.ts';

/** The alarms that nobody has acknowledged, oldest first. Any that have just come due are raised first. */
export async function alarms(context: Context): Promise<Alarm[]> {
  const { ledger, server } = context;
  const { messages } = ledger;
  const { socket, fleet, sender } = server;
  const remoteTurns = messages.underWay().filter(({ progress }) => progress.remote);
  await refresh(context, [...courierMail(messages, socket), ...remoteTurns]);
  const mayChange =
    messages.agentsUnderWay(socket).length > 0 ||
    messages.openOn(socket).some(({ progress }) => isPlanned(progress));
  const seen = mayChange ? await survey(fleet, sender).catch(ignoreFailure) : undefined;
  await server.alarms.raiseDue(seen?.agents, (id) => sender.panes.turns.isSettling(id));
  return ledger.alarms.unacknowledged();
}
