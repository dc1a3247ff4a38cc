import { expect, onTestFinished, test } from 'vitest';
import { recordTurn } from '../../src/delivery/outcomes.ts';
import { MailLedger } from '../../src/delivery/store.ts';
import { MAX_ANSWER_BYTES } from '../../src/turns/turn.ts';
import { startFleet } from '../rig/fleet.ts';
import { receiptFrom, send } from '../rig/mail.ts';

test('an answer belongs to its message, after later turns and after its agent has exited', async () => {
  const fleet = await startFleet();
  const web = await fleet.standIn('web', 'claude');
  await web.fault({ holdTurns: true });
  const { id } = await send(fleet, 'web', 'Run the tests');
  expect(await receiptFrom(fleet, ['reply', id])).toMatchObject({
    exitCode: 3,
    outcome: 'working',
    answer: null,
    answerSource: null,
    answerCut: false,
  });

  const waiting = fleet.readback(['reply', id, '--wait', '60s']);
  await web.answer('All 12 pass in Zürich.');
  expect(await waiting).toMatchObject({ exitCode: 0, stdout: 'All 12 pass in Zürich.\n' });

  await web.fault({ holdTurns: false });
  await web.willReply('No warnings.');
  expect(await fleet.readback(['ask', 'web', '- lint\n- format'])).toMatchObject({
    exitCode: 0,
    stdout: 'No warnings.\n',
  });
  await web.exit();
  expect(await receiptFrom(fleet, ['reply', id])).toMatchObject({
    exitCode: 0,
    answer: 'All 12 pass in Zürich.',
  });
  expect(web.received()).toEqual(['Run the tests', '- lint\n- format']);

  const found = async (...flags: string[]) =>
    (await fleet.readback(['log', '--json', ...flags])).json.map((receipt) => receipt.id);
  expect(await found('--grep', 'ZÜRICH', '-n', '1')).toEqual([id]);
  expect(await found('--grep', 'run THE', '--since', '3600')).toEqual([id]);
  expect(await found('--grep', 'All .* pass')).toEqual([]);
});

test('ask says whose each answer is, and a failed turn is neither an answer nor an arrival', async () => {
  const fleet = await startFleet();
  const [api, web] = await Promise.all([fleet.standIn('api', 'claude'), fleet.standIn('web', 'claude')]);
  await api.willReply('Green here.');
  await web.fault({ failTurns: '401 Invalid key' });

  const { exitCode, stdout, stderr } = await fleet.readback(['ask', 'api,web'], { input: 'Status?' });
  expect(stdout).toMatch(/^==> api · \w{6} · answered <==\nGreen here\.\n\n==> web · \w{6} · failed <==\n$/);
  expect(stderr).toMatch(/its turn failed: .*401 Invalid key/);
  expect(exitCode).toBe(7);
  expect((await fleet.readback(['log'])).stdout).toMatch(
    /delivered · failed.*401 Invalid key.*\n1 failed after arriving · 1 arrived · /s,
  );
});

test('an ask that times out or is interrupted gives its id, and is no success', async () => {
  const fleet = await startFleet();
  const [api, web] = await Promise.all([fleet.standIn('api', 'claude'), fleet.standIn('web', 'claude')]);
  await web.openDialog();
  const late = await receiptFrom(fleet, ['ask', 'web', 'Status?', '--timeout', '1s']);
  expect(late).toMatchObject({ exitCode: 124, status: 'inbox', answer: null });
  expect((await fleet.readback(['reply', late.id])).exitCode).toBe(4);

  await api.fault({ holdTurns: true });
  const asking = fleet.spawn(['ask', 'api', 'Status?']);
  let said = '';
  asking.stderr.on('data', (chunk) => {
    said += chunk;
  });
  await expect.poll(() => said).toContain('api is working on it');
  asking.kill('SIGINT');
  const { exitCode, stderr } = await asking;
  const [{ id }] = (await fleet.readback(['log', '--to', 'api', '--json'])).json;
  expect(stderr).toContain(`readback reply ${id} --wait`);
  expect(exitCode).toBe(3);

  // With no courier, the wait itself types the mail.
  await web.closeDialog();
  await web.willReply('Back now.');
  expect(await receiptFrom(fleet, ['reply', late.id, '--wait', '60s'])).toMatchObject({
    exitCode: 0,
    answer: 'Back now.',
  });
  expect(web.received()).toEqual(['Status?']);
});

test('an answer that was cut, or read from the screen, says so beside it', async () => {
  const fleet = await startFleet();
  await fleet.standIn('web', 'claude', { faults: { holdTurns: true } });
  const { id } = await send(fleet, 'web', 'Print it all');
  const ledger = new MailLedger(fleet.env.READBACK_HOME);
  onTestFinished(() => ledger.db.close());
  const answer = { text: 'é'.repeat(MAX_ANSWER_BYTES), source: 'screen' } as const;
  recordTurn(ledger, id, { outcome: 'answered', detail: null, since: null, answer }, Date.now());

  const { exitCode, stdout, stderr } = await fleet.readback(['reply', id]);
  expect([exitCode, Buffer.byteLength(stdout)]).toEqual([0, MAX_ANSWER_BYTES + 1]);
  expect(stderr).toMatch(/over 1 MiB, and is cut.*read from the screen of web/s);
  expect(await receiptFrom(fleet, ['reply', id])).toMatchObject({ answerCut: true, answerSource: 'screen' });
});
