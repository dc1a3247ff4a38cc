import { installService, type ServiceStatus, serviceStatus, uninstallService } from '../courier/service.ts';
import { Tmux } from '../system/tmux/tmux.ts';
import { type ApiOptions, withApi } from './api.ts';

export type { ServiceStatus };

const ACTIONS = { install: installService, uninstall: uninstallService, status: serviceStatus };

/** Apart from `Api`, so that no other command loads it. Only `install` reads the config, as the service will have to. */
export function service(action: keyof typeof ACTIONS, options: ApiOptions): Promise<ServiceStatus> {
  return withApi({ ...options, withoutConfig: action !== 'install' }, ({ home }) =>
    ACTIONS[action]({ home, socket: new Tmux(options).socket }),
  );
}
