export { leftoverIn, hasArrived } from './evidence/location.ts'; // MOVED
