import type { Api } from '../../api/api.ts';
import { selectAlarms } from '../select/alarms.ts';
import type { Slice } from './state.ts';

export interface AlarmsSlice {
  /** Only those in view: an alarm that nobody saw must not be silenced with them. */
  acknowledgeAlarms(): Promise<void>;
}

export function alarmsSlice(api: Pick<Api, 'acknowledge'>): Slice<AlarmsSlice> {
  return (_set, get) => ({
    acknowledgeAlarms: () =>
      get().attempt('Not acknowledged', async () => {
        for (const { id } of selectAlarms(get()).shown) api.acknowledge(id);
        return null;
      }),
  });
}
