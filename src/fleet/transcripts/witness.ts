export { type Witness, witnessOf } from './transcripts.ts'; // MOVED
