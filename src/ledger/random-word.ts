import { randomInt } from 'node:crypto';

/** No vowels and no look-alikes, so that an id spells nothing and survives being read aloud. */
const ALPHABET = 'bcdfghjkmnpqrstvwxz23456789';

export function randomWord(length: number): string {
  return Array.from({ length }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');
}
