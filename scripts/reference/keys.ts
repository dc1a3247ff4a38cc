import { MODES } from '../../src/deck/keys/table.ts';
import { movement } from '../../src/deck/shared/mode.ts';
import { code, paragraphs, tableOf } from './markdown.ts';

interface Listed {
  keys: readonly string[];
  help: string;
}

export function keyReference(): string {
  const moves: Listed[] = movement('agents', '', () => {});
  const isMove = ({ keys, help }: Listed): boolean =>
    moves.some((move) => move.help === help && `${move.keys}` === `${keys}`);
  const sections = Object.values(MODES).map(({ title, keys }) =>
    keys.filter(isMove).length === moves.length
      ? sectionOf(
          title,
          keys.filter((binding) => !isMove(binding)),
          'The keys for [moving](#moving), and:',
        )
      : sectionOf(title, keys),
  );
  return `${paragraphs("# The deck's keys", sectionOf('Moving', moves), ...sections)}\n`;
}

function sectionOf(title: string, bindings: readonly Listed[], lead?: string): string {
  const rows = bindings.map(({ keys, help }) => [keys.map(code).join(' '), help]);
  return paragraphs(`## ${title}`, lead, tableOf(['key', 'does'], rows));
}
