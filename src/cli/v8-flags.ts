import { setFlagsFromString } from 'node:v8';

/**
 * For a process that only watches. It runs a few milliseconds a second, which V8's optimising compiler does not
 * shorten, and for its first minute the compiling would cost more than the watching.
 */
export function prepareForLongWatch(): void {
  setFlagsFromString('--no-opt');
}

export function prepareForDeck(): void {
  // Each of Ink's frames leaves garbage, and V8 would let the heap grow to four times what is live: 60 MB more.
  setFlagsFromString('--heap-growing-percent=30');
  // At rest, V8's threads for compiling and collecting would take more CPU than the deck itself.
  setFlagsFromString('--no-turbo-inlining');
  setFlagsFromString('--no-parallel-scavenge');
}
