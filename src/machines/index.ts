// The API loads this only where a host is involved, so that a local command pays for neither zod nor execa.

export { type Action, actOn, parseAction, submitOn } from './actions.ts';
export { agentsByKey, forgetOn, peekOn, renameOn, replyOn, waitOn } from './agents.ts';
export { chooseOn } from './choose.ts';
export { checkFeatures } from './features.ts';
export { listHosts, savedAgents } from './listing.ts';
export { cancelOnHost, forwardAll, retryOnHost } from './mail.ts';
export { hostRoute } from './route.ts';
export { syncHost } from './sync.ts';
export { hostsNamed, resolveAcross } from './targets.ts';
export { trackableOn, trackOn, untrackOn } from './track.ts';
export { typeOn } from './type-through.ts';
export { visitOn } from './visit.ts';
export { type HostsView, watchHosts } from './watch.ts';
