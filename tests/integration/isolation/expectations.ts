// All that the suite must be told. Whatever is not named here is held to the strictest rule: a page or GET call is for
// the workspace's people alone, and any other call or action needs a member and writes an audit row.
// Actions are named without "Action"; one that has the name of an API call shares its entry.

/** Open to anyone. They are still tried, and must neither show nor change anything of a workspace. */
export const PUBLIC = [
  '/',
  '/sign-in',
  '/sign-up',
  '/forgot-password',
  '/reset-password',
  '/invitations/[token]',
  '/docs/api',
  '/busy',
  '/in/[token]/[[...path]]',
  '/api/health',
  '/api/inngest',
  // These two take the operator's token, and no session.
  '/api/metrics',
  '/api/sweep',
  '/api/auth/callback/[provider]',
  // Its calls are tried one by one, from OPERATIONS.
  '/api/v1/[...path]',
  'signUp',
  'signUpByInvitation',
  'signIn',
  'signInWithProvider',
  'signOut',
  'requestReset',
  'resetPassword',
];

/** Need a session, and concern the user rather than a workspace. */
export const PERSONAL = [
  '/workspaces/[id]/open',
  '/review',
  'finishReview',
  'createWorkspace',
  'acceptInvitation',
  'dismissRemovalNotice',
  'changePassword',
  'mailVerificationLink',
  'verifyAddress',
  'setMailLanguage',
  'deleteAccount',
];

/** Not a GET, but changes nothing. */
export const READS = ['previewReplay', 'suggestRouting', 'previewRouting', 'summarizeRow', 'showExchange'];

/** Changes whose least role is not `member`. */
export const LEAST_ROLE = {
  leaveWorkspace: 'viewer',
  renameWorkspace: 'owner',
  deleteWorkspace: 'owner',
  changeRole: 'owner',
  removeMember: 'owner',
  invite: 'owner',
  revokeInvitation: 'owner',
  // The key that is tried is the owner's.
  revokeApiKey: 'owner',
  setOwnerMail: 'owner',
};

/** Calls for which an owner's key counts as an owner. */
export const OWNERS_KEYS = ['setOwnerMail'];

/** Sent to every action, and to every API call whose schema has the field. */
export const commonFields = ({ has, receiverUrl }) => ({
  name: 'Changed',
  url: receiverUrl,
  action: 'retry',
  overlap: '1h',
  role: 'viewer',
  value: 'changed',
  provider: 'omnibuy',
  sourceId: has.source.id,
  sourceIds: [has.source.id],
  endpointId: has.endpoint.id,
  eventId: has.event.id,
  replayId: has.replay.id,
});

/** What else a call needs to succeed. `id` is otherwise that of the noun in its path or name. */
export const specialFields = ({ has, mark, receiverUrl }) => ({
  updateSource: { toleranceSeconds: 300 },
  summarizeRow: { id: has.delivery.id },
  showExchange: { id: has.delivery.id },
  previewReplay: { id: '', kind: 'retry' },
  startReplay: { id: '', kind: 'send', endpointId: has.endpoint.id },
  setTimePath: { id: has.source.id, timePath: 'created_at' },
  setSourceSecret: { secret: 'issued-by-omnibuy' },
  replaceRelayUrl: { id: has.source.id },
  recheckRejections: { id: has.source.id },
  dismissRejections: { id: has.source.id, reason: 'signature_missing' },
  dismissMatchingRejections: { id: '' },
  listDeliveries: { endpointId: has.replay.endpointId },
  exportDeliveries: { endpointId: has.replay.endpointId },
  dismissSelectedRejections: { id: '', ids: [has.rejection.id] },
  sendSelectedRejectionsOn: { id: '', ids: [has.rejection.id] },
  deleteSelectedEvents: { id: '', ids: [has.event.id] },
  sendUnroutedEvents: { id: has.source.id },
  sendTestEvent: { id: has.endpoint.id },
  releaseEvent: { id: has.heldEvent.id },
  createEndpoint: { sourceIds: [has.source.id] },
  routeEndpoint: { sourceIds: [has.source.id] },
  sendEvent: { endpointId: has.endpoint.id },
  giveIssuedSecret: { id: has.source.id, secret: 'issued-by-omnibuy' },
  countAsDelivered: { id: has.endpoint.id, statusCode: '302' },
  setHeader: { id: has.endpoint.id },
  removeHeader: { id: has.endpoint.id, name: 'authorization' },
  removeEndpointHeader: { name: 'authorization' },
  suggestRouting: { sourceIds: [has.source.id] },
  previewRouting: { sourceIds: [has.source.id] },
  eventAsCurl: { endpointId: has.endpoint.id },
  createApiKey: { access: 'read' },
  createChannel: { address: receiverUrl },
  saveChannel: { kinds: ['events_held'] },
  updateChannel: { kinds: ['events_held'] },
  setOwnerMail: { ownerKinds: [] },
  setAllowedSilence: { id: has.source.id, seconds: 86_400 },
  changeRole: { id: has.member.id },
  deleteWorkspace: { name: mark },
  listAuditEntries: { action: 'source.create', targetId: has.source.id, actorId: has.member.id },
});
