import type { Role } from './roles';

/** All that can be done to a workspace, with the least role that may. Each has its text in messages/<language>/audit.json. */
export const AUDITED_ACTIONS = {
  'source.create': 'member',
  'source.update': 'member',
  'source.revealSecret': 'member',
  'source.rotateSecret': 'member',
  'source.endOverlap': 'member',
  'source.replaceUrl': 'member',
  'source.listen': 'member',
  'source.delete': 'member',

  'endpoint.create': 'member',
  'endpoint.update': 'member',
  'endpoint.revealSecret': 'member',
  'endpoint.rotateSecret': 'member',
  'endpoint.endOverlap': 'member',
  'endpoint.pause': 'member',
  'endpoint.resume': 'member',
  'endpoint.test': 'member',
  'endpoint.delete': 'member',

  'event.release': 'member',
  'event.send': 'member',
  'event.delete': 'member',
  'event.sign': 'member',

  'delivery.retry': 'member',
  'delivery.resend': 'member',

  'rejection.recheck': 'member',
  'rejection.send': 'member',
  'rejection.dismiss': 'member',
  'rejection.dismissAll': 'member',
  'gap.dismiss': 'member',

  'replay.start': 'member',
  'replay.cancel': 'member',

  'member.join': 'viewer',
  'member.changeRole': 'owner',
  'member.remove': 'owner',
  'member.leave': 'viewer',
  'member.beginReview': 'viewer',
  'member.finishReview': 'viewer',

  'invitation.create': 'owner',
  'invitation.revoke': 'owner',

  'workspace.create': 'owner',
  'workspace.rename': 'owner',
  'workspace.setLimits': 'owner',
  'workspace.suspend': 'owner',
  'workspace.resume': 'owner',
  'workspace.delete': 'owner',

  'key.create': 'member',
  // Another member's key needs an owner.
  'key.revoke': 'viewer',

  'alert.addChannel': 'member',
  'alert.updateChannel': 'member',
  'alert.revealSecret': 'member',
  'alert.testChannel': 'member',
  'alert.deleteChannel': 'member',
  // It also needs an owner, or an owner's key.
  'alert.setOwnerMail': 'member',
  'alert.setSilence': 'member',
} as const satisfies Record<string, Role>;

export type AuditedAction = keyof typeof AUDITED_ACTIONS;
