import { courierMail } from '../courier/mail.ts';
import type { Alarm } from '../message/alarm.ts';
import type { Context } from './shared/context.ts';
import { refresh } from './shared/refresh.ts';

/** The alarms that nobody has acknowledged, oldest first. Any that have just come due are raised first. */
export async function alarms(context: Context): Promise<Alarm[]> {
  const { ledger, server } = context;
  await refresh(context, courierMail(ledger.messages, server.socket));
  await server.alarms.raiseDue();
  return ledger.alarms.unacknowledged();
}
