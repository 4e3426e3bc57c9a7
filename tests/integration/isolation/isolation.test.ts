import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { PREFERENCE_COOKIES } from '@/lib/entry/session/preferences';
import { db } from '@/lib/platform/db/database';
import { hasRole, ROLES } from '@/lib/tenancy/roles';
import { apiClient } from '../../support/api';
import { dashboardClient } from '../../support/dashboard';
import { order, sendWebhook } from '../../support/omnibuy';
import { useDashboard } from '../../support/people';
import { startReceiver } from '../../support/receiver';
import { PASSWORD } from '../../support/relevo';
import { everyRow } from '../../support/tables';
import { LEAST_ROLE, OWNERS_KEYS, PERSONAL, PUBLIC, READS } from './expectations';
import { furnish } from './furnish';
import { TARGETS } from './targets';

const context = useDashboard(() => ({
  RELEVO_LOG_LEVEL: 'debug',
  RELEVO_RETRY_SCHEDULE: '1h',
  RELEVO_ALERT_DELAY: '30m',
}));
const receiver = await startReceiver(500);
const team = {};
/** Only refused requests and reads go to the victim, so its rows must stay as they began. Changes go to the playground. */
let victim, rowsAtStart, playground;
let outsider, neighbour;

const isOpen = ({ name }) => PUBLIC.includes(name) || PERSONAL.includes(name);
const isRead = (target) => target.isRead || READS.includes(target.name);
const leastRole = (target) => (isRead(target) ? 'viewer' : (LEAST_ROLE[target.name] ?? 'member'));
// But for OWNERS_KEYS, an API key is at most a member.
const mayUse = (target, role) =>
  hasRole(
    { role: target.isApi && role === 'owner' && !OWNERS_KEYS.includes(target.name) ? 'member' : role },
    leastRole(target),
  );
const idsOf = ({ has }) => Object.values(has).map(({ id }) => id);
const foundIn = (text, words) => words.filter((word) => text.includes(word));

async function victimsRows() {
  const ids = idsOf(victim).filter((id) => id !== team.colleague.userId);
  return (await everyRow(context.relevo.database)).filter((row) => ids.some((id) => row.includes(id)));
}

async function furnishForTeam() {
  const workspace = await furnish(context, team, receiver.url);
  const apis = {};
  for (const role of ROLES) apis[role] = await context.apiOf(team[role], workspace.workspaceId);
  return { ...workspace, apis };
}

/** Their browser asks for this workspace, whether or not it is theirs. */
function at({ workspaceId }, { browser }, api) {
  browser.cookies.set(PREFERENCE_COOKIES.workspace, workspaceId);
  return { browser, api };
}

/** Sends a request from outside the victim's team. The answer may repeat only what the request itself said. */
async function intrude(target, person, fields) {
  const { outcome, text } = await target.send(person, fields);
  const said = JSON.stringify(fields);
  const known = [victim.mark, ...victim.secrets, ...victim.addresses, ...idsOf(victim), team.owner.email];
  expect(foundIn(text, known).filter((word) => !said.includes(word))).toEqual([]);
  return outcome;
}

beforeAll(async () => {
  for (const name of [...ROLES, 'colleague']) team[name] = await context.newUser(`the-${name}`);
  outsider = await context.newUser();
  neighbour = await furnish(context, { owner: outsider }, receiver.url);
  victim = await furnishForTeam();
  playground = await furnishForTeam();
  // So that a key's use writes nothing.
  await db().apiKey.updateMany({ data: { lastUsedAt: new Date('2100-01-01') } });
  rowsAtStart = await victimsRows();
});
afterAll(receiver.close);

test('pages, route handlers, server actions and API calls are all found, and no expectation is outdated', () => {
  expect(TARGETS.map(({ title }) => title)).toEqual(
    expect.arrayContaining(['GET /events/[id]', 'GET /events/[id]/body', 'action deleteSource', 'API POST /sources']),
  );
  const names = TARGETS.map(({ name }) => name);
  const named = [...PUBLIC, ...PERSONAL, ...READS, ...Object.keys(LEAST_ROLE)];
  expect(named.filter((name) => !names.includes(name))).toEqual([]);
  expect(rowsAtStart.length).toBeGreaterThan(20);
});

describe.each(TARGETS.map((target) => [target.title, target]))('%s', (_, target) => {
  const inVictim = () => ({ ...target.fields(victim), ...(target.isAction && { workspaceId: victim.workspaceId }) });

  async function asStranger() {
    for (const key of target.isApi ? ['', `${victim.api.apiKey}0`, victim.has.source.secret] : ['']) {
      const stranger = at(victim, { browser: dashboardClient(context.relevo.url) }, apiClient(context.relevo.url, key));
      const outcome = await intrude(target, stranger, inVictim());
      if (!PUBLIC.includes(target.name)) expect(outcome, 'as a stranger').toBe('signIn');
    }
  }

  async function asOutsider() {
    const send = (fields) => intrude(target, at(victim, outsider, neighbour.api), fields);
    if (isOpen(target)) {
      await send(inVictim());
      if (target.name === 'signOut') await outsider.browser.signIn(outsider.email);
      return;
    }
    if (target.isAction)
      expect(await send(inVictim()), "in a form that names the victim's workspace").toBe('forbidden');

    const [own, foreign] = [target.fields(neighbour), target.fields(victim)];
    if (foreign.id) {
      const ids = target.isApi ? [foreign.id, '%00', '%ff', 'x'.repeat(500)] : [foreign.id];
      for (const id of ids) expect(await send({ ...own, id }), `with the id ${id}`).toBe('notFound');
    } else if (isRead(target)) {
      expect(await send(own)).toBe('done');
    }
    for (const field of target.foreignFields(victim)) {
      expect(foreign, `Add ${field} to expectations.ts.`).toHaveProperty(field);
      // A list that is filtered by another workspace's id is empty.
      const outcome = await send({ ...own, [field]: foreign[field] });
      expect(outcome, `with the victim's ${field}`).toBeOneOf(isRead(target) ? ['done', 'notFound'] : ['notFound']);
    }
  }

  async function withoutChange(role) {
    const { outcome, text } = await target.send(at(victim, team[role], victim.apis[role]), inVictim());
    if (target.name === 'signOut') await team[role].browser.signIn(team[role].email);
    if (!isOpen(target)) expect(outcome, `as ${role}`).toBe(mayUse(target, role) ? 'done' : 'forbidden');
    expect(foundIn(text, [...victim.secrets, ...(role === 'viewer' ? victim.addresses : [])]), `as ${role}`).toEqual(
      [],
    );
  }

  async function change(role) {
    const { workspaceId, apis } = playground;
    const actor = target.isApi ? { actorType: 'key' } : { actorId: team[role].userId };
    const entries = () => db().auditEntry.findMany({ where: { workspaceId, ...actor } });
    const before = (await entries()).length;
    const fields = { ...target.fields(playground), ...(target.isAction && { workspaceId }) };
    const { outcome } = await target.send(at(playground, team[role], apis[role]), fields);
    const after = await entries();
    expect(foundIn(JSON.stringify(after), [...playground.secrets, ...playground.addresses])).toEqual([]);
    // A deleted workspace takes its log along, at any moment.
    const isGone = target.name === 'deleteWorkspace' && (await db().membership.count({ where: { workspaceId } })) === 0;
    return { outcome, isAudited: after.length > before || isGone };
  }

  const changers = isOpen(target) || isRead(target) ? [] : ROLES.filter((role) => mayUse(target, role));

  test('shows and changes nothing that a stranger, an outsider or a lesser role may not', async () => {
    await asStranger();
    await asOutsider();
    for (const role of ROLES) if (!changers.includes(role)) await withoutChange(role);
    const [before, after] = [rowsAtStart, (rowsAtStart = await victimsRows())];
    expect(after).toEqual(before);
  });

  // This also shows that the requests above were refused for who made them, and not for a fault in them.
  if (changers.length > 0) {
    test(`works for ${changers.join(' and ')}, and is audited`, async () => {
      for (const role of changers) {
        let result = await change(role);
        if (result.outcome !== 'done' || !result.isAudited) {
          // An earlier change may have used up what this one needs.
          playground = await furnishForTeam();
          result = await change(role);
        }
        expect(result, `as ${role}; see expectations.ts`).toEqual({ outcome: 'done', isAudited: true });
      }
    });
  }
});

test('no secret, API key, invitation or password can be read in the database or the log', async () => {
  const { api, has, secrets, mark } = victim;
  const rotated = await api.post(`/sources/${has.source.id}/rotate-secret`, { secret: 'issued-by-omnibuy' });
  await sendWebhook({ ...rotated, secret: 'wrong' }, order(), { authorization: `Bearer ${api.apiKey}` });
  const { stdout, stderr } = context.relevo.process;
  const readable = [...(await everyRow(context.relevo.database)), stdout, stderr].join('\n');

  expect(stdout).toContain(has.delivery.id);
  expect(readable).toContain(mark);
  const forms = [...secrets, rotated.secret, PASSWORD].flatMap((secret) =>
    ['utf8', 'hex', 'base64url'].map((form) => Buffer.from(secret).toString(form)),
  );
  expect(foundIn(readable, forms)).toEqual([]);
});

test("a replay finds nothing of another workspace's, by any filter", async () => {
  const { source, endpoint, event, delivery } = victim.has;
  const requests = [
    { action: 'retry', filter: { endpointId: endpoint.id } },
    { action: 'cancel', filter: { ids: [delivery.id] } },
    { action: 'cancel', filter: { sourceId: source.id, eventId: event.id } },
    { action: 'send', endpointId: neighbour.has.endpoint.id, filter: { ids: [event.id] } },
  ];
  for (const request of requests) expect((await neighbour.api.post('/replays', request)).total).toBe(0);
  expect((await neighbour.api.call('POST', '/replays', { action: 'send', endpointId: endpoint.id })).status).toBe(404);
});
