import type { Config } from './schema.ts';

export function ifBusyFor(config: Config, kind: string): Config['if_busy'] {
  return config.agents?.[kind]?.if_busy ?? config.if_busy;
}
