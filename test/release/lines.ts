import type { Fleet } from '../rig/fleet.ts';
import { until } from '../rig/until.ts';

/** Follows a command that goes on printing JSON. The function returned waits for a line that passes a test. */
export function followLines(child: ReturnType<Fleet['spawn']>) {
  let printed = '';
  child.stdout.on('data', (chunk) => {
    printed += chunk;
  });
  const lines = () =>
    printed
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  return (passes: Parameters<ReturnType<typeof lines>['find']>[0]) =>
    until(
      () => `a line that passes ${passes}. It printed:\n${printed}`,
      () => lines().find(passes),
    );
}
