import * as z from 'zod';
import type { MessageOptions } from '../delivery/message.ts';
import type { Config } from '../system/config/schema.ts';
import { Failure, Refusal } from '../system/errors.ts';
import { askOne } from './protocol.ts';
import { Unreachable } from './ssh.ts';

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

const OFFER = z.object({ features: z.array(z.string()) });

/** Refuses what a host is too old for. One that is down cannot say, and refuses the flag itself when it gets it. */
export async function checkFeatures(config: Config, host: string, needed: Feature[]): Promise<void> {
  const { features } = await askOne(config, host, ['--features'], OFFER).catch((error) => {
    if (error instanceof Unreachable) return { features: needed };
    if (isUnknownFlag(error)) return { features: [] as string[] };
    throw error;
  });
  const lacking = needed.filter((feature) => !features.includes(feature));
  if (lacking.length > 0) throw new Refusal('host-too-old', `Nothing was sent: ${tooOld(host, lacking)}.`);
}

export function isUnknownFlag(error: unknown): boolean {
  return error instanceof Failure && error.code === 'usage' && error.message.includes('unknown option');
}

export function tooOld(host: string, lacking: string[]): string {
  return `the readback on ${host} is too old for ${lacking.join(' and ')}. Upgrade it there`;
}
