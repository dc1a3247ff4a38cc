export { prepareStandIn } from './setup.ts'; // MOVED
