import { realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { identify } from '../../agents/identify.ts';
import { UNREADABLE } from '../../agents/transcripts/format.ts';
import { stringAt } from '../../agents/transcripts/record.ts';
import { isSystemError, orElse } from '../../system/errors.ts';
import { withoutInvisibles } from '../../system/text.ts';
import type { Observation } from '../observation.ts';
import { stateOf } from './evidence.ts';
import { locationOf, lookupOf, MACHINE, pathsIn, writerOf } from './locate.ts';
import { ownersIn } from './own.ts';
import { Transcript } from './read.ts';
import { Tail } from './tail.ts';

const VERSION = /\d+\.\d+\.\d+/g;
/** The folder of the npm package that holds a file. */
const PACKAGE = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/;

/** What to tell a user whose agent writes an unknown form. `unproven` is a last message that only its echo proved. */
export function unknownFormOf(agent: Observation, unproven: string | undefined): string | undefined {
  if (!hasUnknownForm(agent, unproven)) return undefined;
  const { label, tested } = agent.profile;
  const version = versionOf(agent);
  const versions = [
    version ? `It is ${label} ${version}` : `Its version of ${label} is not known`,
    ...(tested.length > 0 ? [`readback was tested with ${tested.join(' and ')}`] : []),
  ];
  return `Its transcript is in a form that readback does not know, so only its screen gives receipts and answers. ${versions.join(', and ')}. Upgrade readback, or mend its profile.`;
}

function hasUnknownForm(agent: Observation, unproven: string | undefined): boolean {
  const [format, location] = [agent.profile.transcript, locationOf(agent)];
  if (!format || location.kind === 'none') return location === UNREADABLE;
  const transcripts = pathsIn(location)
    .map((path) => new Transcript(format, path))
    .filter(({ log }) => !log.isLocked());
  if (stateOf(format, location, () => ownersIn(location, agent)) === 'none')
    return transcripts.some((transcript) => transcript.condition() === 'unreadable');
  if (unproven === undefined) return false;
  // After an update that renames the record of a prompt, the rest still looks sound.
  const words = withoutInvisibles(unproven);
  return transcripts.some((transcript) => {
    const tail = new Tail(transcript, transcript.log.tail());
    tail.follow([{ words, wasQueued: false }]);
    const newest = tail.records.at(-1)?.text ?? '';
    return tail.inUnknownRecords.has(words) && withoutInvisibles(newest) !== words;
  });
}

/** From the package or the folder that its program is in. To ask it, readback would have to run it. */
function versionOf(agent: Observation): string | undefined {
  const { profile, argv } = agent;
  const folders = lookupOf(writerOf(agent)).env.PATH?.split(delimiter) ?? [];
  // pi and Kimi write a bare name over their command line.
  const [program] = [
    ...argv.split(/\s+/).filter((word) => identify([word], [profile])),
    ...profile.process.names,
  ]
    .flatMap((word) => (word.includes('/') ? word : folders.map((folder) => join(folder, word))))
    .flatMap((path) => orElse<string | never[]>([], isSystemError, () => realpathSync(path)));
  const [folder] = PACKAGE.exec(program ?? '') ?? [];
  const named = folder ? stringAt(MACHINE.readJson(join(folder, 'package.json')), 'version') : program;
  return named?.match(VERSION)?.at(-1);
}
