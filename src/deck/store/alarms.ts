import type { Api } from '../../api/api.ts';
import { selectAlarms } from '../select/alarms.ts';
import type { Slice } from './state.ts';

export interface AlarmsSlice {
  /** Only those in view: an alarm that nobody saw must not be silenced with them. */
  acknowledgeAlarms(): Promise<void>;
}

export function alarmsSlice(api: Pick<Api, 'acknowledge' | 'acknowledgeWarnings'>): Slice<AlarmsSlice> {
  return (_set, get) => ({
    acknowledgeAlarms: () =>
      get().attempt('Not acknowledged', async () => {
        for (const { source } of selectAlarms(get()).shown) {
          if ('id' in source) api.acknowledge(source.id);
          else api.acknowledgeWarnings(source.kind);
        }
        return null;
      }),
  });
}
