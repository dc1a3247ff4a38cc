import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { MailLedger } from '../../../src/delivery/store.ts';
import { until } from '../../rig/until.ts';
import { cleanUp, onCleanUp } from '../fleets.ts';
import { paintedFleet } from '../painted.ts';
import type { Row } from '../row.ts';
import { nextBrief, WITH_COURIER } from '../sending.ts';
import { loadOf, loadRow } from '../usage.ts';
import { WARM_UP_MS } from '../watching.ts';

const RECIPIENTS = 10;
/** It reads every pane. */
const FIRST_ROUND_MS = 120_000;

/** The load of the courier that a send leaves behind, while its mail waits for busy agents among `count`. */
async function loadAmong(count: number, ms: number) {
  const { fleet, panes } = await paintedFleet(count);
  const recipients = panes.slice(0, RECIPIENTS);
  for (const pane of recipients) pane.show('busy');
  const targets = recipients.map(({ id }) => id).join(',');
  const sent = await fleet.readback(['send', targets, nextBrief(), '--if-busy', 'inbox'], WITH_COURIER);
  const { db, messages, roles } = new MailLedger(fleet.env.READBACK_HOME);
  onCleanUp(() => db.close());
  assert.equal(messages.open().length, RECIPIENTS, sent.stderr);
  const log = join(fleet.env.READBACK_HOME, 'courier.log');
  const isOnDuty = () => existsSync(log) && readFileSync(log, 'utf8').includes('on duty');
  await until("the courier's first round", isOnDuty, FIRST_ROUND_MS);
  await pause(WARM_UP_MS);
  const load = await loadOf(fleet, roles.holderPid('courier', fleet.socket), ms);
  assert.equal(messages.open().length, RECIPIENTS);

  // A courier that had stopped looking would be cheap too.
  const freedAt = performance.now();
  recipients[0].show('idle');
  await until('the courier to type', () => messages.open().some(({ progress }) => progress.paste));
  const delayMs = performance.now() - freedAt;
  await cleanUp();
  return { load, delayMs };
}

export async function* courierScale(): AsyncGenerator<Row> {
  const small = await loadAmong(20, 8000);
  yield loadRow(`courier, mail for ${RECIPIENTS} of 20 panes: CPU`, small.load);
  const large = await loadAmong(200, 8000);
  yield loadRow(`courier, mail for ${RECIPIENTS} of 200 panes: CPU`, large.load);
  yield { what: 'courier, 200 panes: from idle to typing', figure: large.delayMs, unit: ' ms' };
}
