export { type Faults, FILES } from '../../../test/stand-in/protocol.ts'; // MOVED
