import { readdirSync, readFileSync } from 'node:fs';

/** The text of each built-in profile, by kind. The build copies their folder beside the bundle. */
export function builtInTexts(): Map<string, string> {
  const folder = new URL('profiles/', import.meta.url);
  const files = readdirSync(folder).filter((file) => file.endsWith('.toml'));
  return new Map(
    files.sort().map((file) => [file.replace(/\.toml$/, ''), readFileSync(new URL(file, folder), 'utf8')]),
  );
}
