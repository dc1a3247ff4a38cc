import * as z from 'zod';
import type { Config } from '../config/schema.ts';
import { Failure, Refusal } from '../errors.ts';
import type { Feature } from '../message/host-features.ts';
import { askOne } from './protocol.ts';
import { Unreachable } from './ssh.ts';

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
