import type { MessageOptions } from './message.ts';

/** What this readback does as a host, and an older one may not. `--features` prints it. */
export const FEATURES = ['--at', '--after', '--due', 'ask', 'track'] as const;
export type Feature = (typeof FEATURES)[number];

export function featuresFor({
  at,
  after = [],
  due,
  wantsAnswer = false,
}: MessageOptions & { wantsAnswer?: boolean | undefined }): Feature[] {
  const isUsed: Partial<Record<Feature, boolean>> = {
    '--at': at !== undefined,
    '--after': after.length > 0,
    '--due': due !== undefined,
    ask: wantsAnswer,
  };
  return FEATURES.filter((feature) => isUsed[feature]);
}
