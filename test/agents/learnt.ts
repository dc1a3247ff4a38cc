import { classifyAs } from '../../src/agents/classify.ts';
import type { Profile } from '../../src/agents/profile.ts';
import { PROFILES } from '../rig/profiles.ts';
import { LABELLED } from './frames.ts';

/** The agent rests at an empty box, with a notice or a mode that it did not show while it was learnt. */
const AT_REST = ['usage-limit', 'multiline-mode'];

/** The saved frames of a built-in kind that show a draft, a dialog or a turn, and that `learnt` takes for idle. */
export function takenForIdle(kind: string, learnt: Profile) {
  const builtIn = PROFILES.find((profile) => profile.kind === kind);
  const occupied = LABELLED.filter(({ name, frame, label }) => {
    const isOccupied = ['draft', 'blocked', 'busy'].includes(label.state) && !label.also?.includes('idle');
    return name.startsWith(`${kind}/`) && isOccupied && !AT_REST.includes(classifyAs(builtIn, frame).rule);
  });
  if (occupied.length === 0) throw new Error(`${kind} has no saved frames`);
  return occupied.filter(({ frame }) => classifyAs(learnt, frame).state === 'idle').map(({ name }) => name);
}
