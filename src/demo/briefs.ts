import { type ApiOptions, withApi } from '../api/api.ts';
import { operatorName } from '../fleet/caller.ts';

/** Real sends to the stand-ins, so that the deck has an answer, a failed turn and a planned brief to show. */
export function sendBriefs(where: ApiOptions): Promise<void> {
  return withApi({ ...where, withoutConfig: true }, async (api) => {
    const from = operatorName();
    const [slow] = await Promise.all([
      api.send('tests', 'Fix the flaky refund test', { from }),
      api.send('docs', 'Update the changelog', { from }),
      api.send('review', 'Review the refund flow', { from }),
    ]);
    await api.send('docs', 'Add the test fix too', { from, after: slow.map(({ id }) => id) });
  });
}
