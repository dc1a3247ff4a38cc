export { recordedExchanges } from './last-turn.ts'; // MOVED
