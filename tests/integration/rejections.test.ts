import { Readable } from 'node:stream';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { textValuesOf } from '@/lib/alerts/alert';
import { listAlerts } from '@/lib/alerts/list-alerts';
import { watchIncidents } from '@/lib/alerts/watch-incidents';
import { getEventBody } from '@/lib/events/get-event';
import { translatorFor } from '@/lib/i18n/translator';
import { receiveWebhook } from '@/lib/ingest/receive-webhook';
import { sendRejectionOn } from '@/lib/ingest/recover-rejections';
import { db, pool } from '@/lib/platform/db/database';
import { DAY, HOUR, MINUTE } from '@/lib/platform/duration';
import { recheckRejections } from '@/lib/rechecks/recheck-rejections';
import { dismissGap, dismissRejection, dismissRejections } from '@/lib/rejections/dismiss';
import { WRITE_ALLOWANCES } from '@/lib/rejections/keep-rejection';
import { getRejection, listRejections } from '@/lib/rejections/read-rejections';
import { recordGaps } from '@/lib/rejections/record-gaps';
import { REJECTION_BUDGETS } from '@/lib/rejections/rejection';
import { deleteEvent } from '@/lib/retention/delete-event';
import { expireRejections } from '@/lib/retention/expire-records';
import { runBackgroundJobs } from '@/lib/schedulers/background-jobs';
import { createSource } from '@/lib/sources/create-source';
import { deleteSource, rotateSourceSecret, updateSource } from '@/lib/sources/update-source';
import { readAttention } from '@/lib/stats/attention';
import { githubHeaders } from '../support/github';
import { newTenant, receive, useLibraryOnFakeClock } from '../support/in-process';
import { order, signature } from '../support/omnibuy';
import { fc } from '../support/property';

useLibraryOnFakeClock();

const SECRET = 'the-real-one';
const pass = (time) => vi.setSystemTime(Date.now() + time);
const orders = (count) => Array.from({ length: count }, () => order());
const sql = async (text, values) => (await pool().query(text, values)).rows;

async function doBackgroundJobs() {
  pass(MINUTE);
  while (await runBackgroundJobs({ isRequested: true }));
}

/** A source whose secret is not the one that its provider signs with. */
async function shop(fields = {}) {
  const tenant = await newTenant();
  const source = await createSource(tenant, { name: 'Shop', ...fields });
  const send = (body, headers) => receive({ ...source, secret: SECRET }, body, headers);
  return {
    tenant,
    source,
    send,
    // A hundred at a time, so that none outwaits the relay's timeout on a slow machine.
    async sendAll(bodies, headers) {
      for (let start = 0; start < bodies.length; start += 100)
        await Promise.all(bodies.slice(start, start + 100).map((body) => send(body, headers)));
    },
    fixSecret: () => updateSource(tenant, source.id, { secret: SECRET }),
    recheck: () => recheckRejections(tenant, source.id),
    kept: async () => (await listRejections(tenant, { limit: 250 })).data.reverse(),
    events: () => db().event.findMany({ where: { sourceId: source.id }, orderBy: { id: 'asc' } }),
    gaps: async () => (await readAttention(tenant)).gaps,
    async openAlerts() {
      pass(2 * MINUTE);
      while (await watchIncidents());
      // These shops have no endpoint, which has an alert of its own.
      return (await listAlerts(tenant)).data.filter(
        ({ kind, resolvedAt }) => !resolvedAt && kind !== 'events_unrouted',
      );
    },
  };
}

const withHmac = (more) => ({
  provider: 'hmac',
  hmac: { header: 'x-omnibuy-signature', algorithm: 'sha256', encoding: 'hex', prefix: 'sha256=', ...more },
});

function lowerForThisTest(limits, lower) {
  const before = { ...limits };
  Object.assign(limits, lower);
  onTestFinished(() => void Object.assign(limits, before));
}

describe('under a wrong secret', () => {
  test('1,500 orders that arrive three times each all come back, once each', async () => {
    const { tenant, sendAll, fixSecret, recheck, events } = await shop();
    const bodies = orders(1500);
    for (const round of ['a', 'b', 'c']) await sendAll(bodies, { 'x-forwarded-for': round, 'x-proxy-trace': round });
    expect((await readAttention(tenant)).rejections).toMatchObject([{ reason: 'signature_wrong', count: 1500 }]);

    await fixSecret();
    expect(await recheck()).toMatchObject({ checked: 4500, recovered: 4500, events: 1500, repeats: 3000 });
    expect((await events()).map(({ duplicateCount }) => duplicateCount)).toEqual(Array(1500).fill(2));
    expect(await readAttention(tenant)).toMatchObject({ rejections: [], gaps: [] });
  });

  test('large orders come back byte for byte', async () => {
    const { tenant, sendAll, fixSecret, recheck, events } = await shop();
    const bodies = [20_000, 30_000, 600_000].map((size) => order({ note: 'ñ'.repeat(size) }));
    await sendAll(bodies);
    await fixSecret();
    await recheck();
    const stored = await Promise.all((await events()).map(({ id }) => getEventBody(tenant, id)));
    expect(stored.map((body) => Buffer.from(body).toString()).sort()).toEqual(bodies.map(String).sort());
  });

  test('identical requests share a row, with their count and their first and last time', async () => {
    const { send, sendAll, kept } = await shop();
    const [body, receivedAt] = [order(), new Date()];
    await sendAll([body, body]);
    pass(HOUR);
    await send(body);
    expect(await kept()).toMatchObject([{ count: 3, receivedAt, lastReceivedAt: new Date() }]);
  });

  test("a stranger's copy with a made-up signature does not swallow the order", async () => {
    const { send, fixSecret, recheck } = await shop();
    const body = order();
    await send(body, { 'x-omnibuy-signature': signature(body, 'made up') });
    await send(body);
    await fixSecret();
    expect(await recheck()).toMatchObject({ events: 1, unverified: 1 });
  });

  test('equal bodies with different id headers stay two events', async () => {
    const { send, fixSecret, recheck } = await shop(withHmac({ idHeader: 'x-request-id' }));
    for (const id of ['a', 'b', 'a']) await send('{}', { 'x-request-id': id });
    await fixSecret();
    expect(await recheck()).toMatchObject({ events: 2, repeats: 1 });
  });

  test('stock 5, 4, 5 from a source without ids comes back as 5, 4, 5', async () => {
    const { tenant, send, fixSecret, recheck, events } = await shop(withHmac());
    for (const stock of ['5', '4', '5']) await send(stock);
    await fixSecret();
    await Promise.all([recheck(), recheck()]);
    const bodies = await Promise.all((await events()).map(({ id }) => getEventBody(tenant, id)));
    expect(bodies.map((body) => Buffer.from(body).toString())).toEqual(['5', '4', '5']);
  });
});

describe('checking again', () => {
  test('says how many became events, were repeats, are held and still need the user', async () => {
    const { source, send, sendAll, fixSecret, recheck, kept } = await shop();
    const bodies = [...orders(10), order({ timestamp: 1 }), order({ timestamp: 2 })];
    await sendAll([...bodies, ...bodies, ...bodies]);
    await receive(source, order({ id: 'taken' }));
    await send(order({ id: 'taken', note: 'differs' }));
    await receive({ ...source, secret: 'a stranger' });

    await fixSecret();
    expect(await recheck()).toEqual({
      ...{ checked: 38, recovered: 36, left: 0 },
      ...{ events: 10, repeats: 24, held: 2, conflicts: 1, unverified: 1 },
    });
    expect((await kept()).map(({ reason }) => reason).sort()).toEqual(['duplicate_differs', 'signature_wrong']);
    expect(await recheck()).toMatchObject({ checked: 1, recovered: 0 });
  });

  test.each([
    ['corrected', updateSource],
    ['rotated', rotateSourceSecret],
  ])('begins by itself when the secret is %s, and a later call still gets the counts', async (_, change) => {
    const { tenant, source, sendAll, recheck, events } = await shop();
    await sendAll(orders(3));
    await change(tenant, source.id, { secret: SECRET });
    await doBackgroundJobs();
    expect(await events()).toHaveLength(3);
    expect(await recheck()).toMatchObject({ checked: 3, recovered: 3 });
  });

  test('goes on after a crash in the middle of a step, and makes no second event', async () => {
    const { source, sendAll, fixSecret, events, kept } = await shop(withHmac());
    await sendAll(['5', '4', '5']);
    await sql('CREATE TABLE before_crash AS SELECT * FROM rejections');
    await fixSecret();
    await doBackgroundJobs();
    // As if the events had been written, and nothing after them.
    await sql('INSERT INTO rejections SELECT * FROM before_crash WHERE source_id = $1', [source.id]);
    await sql('DROP TABLE before_crash');
    const unfinished = { cursor: '', finishedAt: null, leasedAt: new Date() };
    await db().recheck.update({ where: { sourceId: source.id }, data: unfinished });

    await doBackgroundJobs();
    expect([(await events()).length, await kept()]).toEqual([3, []]);
  });

  test('with the storage full says so, and keeps the orders for later', async () => {
    const { tenant, source, sendAll, fixSecret, recheck } = await shop();
    const limit = (maxStoredBytes) =>
      db().workspace.update({ where: { id: tenant.workspaceId }, data: { maxStoredBytes } });
    await receive(source);
    await sendAll(orders(3));
    await limit(1);
    await fixSecret();
    await expect(recheck()).rejects.toMatchObject({ status: 507, code: 'storage_full' });
    await limit(null);
    expect(await recheck()).toMatchObject({ events: 3 });
  });

  test('alerts for held events, however long ago they arrived', async () => {
    const { send, fixSecret, openAlerts } = await shop();
    await send(order({ timestamp: 1 }));
    pass(DAY);
    await fixSecret();
    await doBackgroundJobs();
    expect(await openAlerts()).toMatchObject([{ kind: 'events_held', count: 1 }]);
  });
});

describe('what cannot be kept is counted with its time range', () => {
  test('past the budget, and is alerted, while kept orders stay and their repeats still count', async () => {
    lowerForThisTest(REJECTION_BUDGETS.plausible, { count: 5 });
    const { send, sendAll, kept, gaps, openAlerts, source } = await shop();
    const first = orders(5);
    await sendAll(first);
    pass(MINUTE);
    const from = new Date();
    await sendAll(orders(2));
    pass(MINUTE);
    await Promise.all([send(), send(first[0])]);
    const range = { count: 3, from, to: new Date() };

    expect((await kept()).map(({ count }) => count)).toEqual([2, 1, 1, 1, 1]);
    expect(await gaps()).toMatchObject([{ cause: 'no_room', sourceId: source.id, ...range }]);
    expect(await openAlerts()).toContainEqual(expect.objectContaining({ kind: 'rejections_dropped', ...range }));
  });

  test("past the budget of bytes, which a workspace's sources share, until there is room again", async () => {
    lowerForThisTest(REJECTION_BUDGETS.plausible, { bytes: 25_000 });
    const { tenant, send, kept, gaps } = await shop();
    const other = await createSource(tenant, { name: 'Other' });
    const large = () => order({ note: 'n'.repeat(10_000) });
    await Promise.all([send(large()), send(large())]);
    await receive({ ...other, secret: SECRET }, large());
    expect(await gaps()).toMatchObject([{ sourceId: other.id, count: 1 }]);

    await dismissRejection(tenant, (await kept())[0].id);
    await send(large());
    expect([(await kept()).length, (await gaps()).length]).toEqual([2, 1]);
  });

  test('in a flood of junk, which pushes out nothing else', async () => {
    const { tenant, send, sendAll, gaps } = await shop();
    await send();
    await sendAll(orders(300), { 'x-omnibuy-signature': '' });
    expect(await gaps()).toMatchObject([{ cause: 'junk', count: 200 }]);
    expect((await readAttention(tenant)).rejections).toMatchObject([
      { reason: 'signature_missing', count: 100 },
      { reason: 'signature_wrong', count: 1 },
    ]);
  });

  test('when well-formed requests come faster than they may be written', async () => {
    lowerForThisTest(WRITE_ALLOWANCES.plausible, { burst: 3 });
    const { sendAll, kept, gaps } = await shop();
    await sendAll(orders(10));
    expect([(await kept()).length, await gaps()]).toMatchObject([3, [{ cause: 'flood', count: 7 }]]);
  });

  test('for each outage, however many instances report it, and is alerted until it is dismissed', async () => {
    const { tenant, source, gaps, openAlerts } = await shop();
    const start = Date.now() - DAY;
    const minute = (number) => new Date(start + number * MINUTE);
    const outage = (from, to, count) =>
      recordGaps([
        {
          workspaceId: tenant.workspaceId,
          sourceId: source.id,
          cause: 'unavailable',
          count,
          from: minute(from),
          to: minute(to),
        },
        { workspaceId: 'ws_gone', sourceId: null, cause: 'unavailable', count, from: minute(from), to: minute(to) },
      ]);
    await Promise.all([outage(0, 2, 3), outage(1, 3, 4), outage(1, 2, null)]);
    await outage(60, 61, null);

    expect(await gaps()).toMatchObject([
      { count: null, from: minute(60), to: minute(61) },
      { count: 7, from: minute(0), to: minute(3) },
    ]);
    const [alert] = await openAlerts();
    expect(translatorFor('en')(`alerts.text.${alert.kind}`, textValuesOf(alert))).toMatch(
      new RegExp(
        `${minute(0).toISOString().slice(11, 19)} UTC.+${minute(61).toISOString().slice(11, 19)} UTC.+database`,
      ),
    );
    for (const { id } of await gaps()) await dismissGap(tenant, id);
    expect([await gaps(), await openAlerts()]).toEqual([[], []]);
  });

  test('when retention removes a well-formed rejection', async () => {
    const { send, kept, gaps } = await shop();
    const from = new Date();
    await Promise.all([send(), send(), send('junk', { 'x-omnibuy-signature': '' })]);
    pass(31 * DAY);
    while (await expireRejections());
    expect([await kept(), await gaps()]).toMatchObject([[], [{ cause: 'expired', count: 2, from, to: from }]]);
  });
});

describe('a signed request that reuses an id with another body', () => {
  test('alerts, and outlives retention and the first event until someone decides', async () => {
    const { tenant, source, kept, events, openAlerts } = await shop();
    const { id } = (await receive(source, order({ id: 'same' }))).body;
    await receive(source, order({ id: 'same', note: 'differs' }));
    await db().event.update({ where: { id }, data: { routing: 'discarded' } });
    expect(await openAlerts()).toMatchObject([{ kind: 'ids_reused', count: 1 }]);

    pass(40 * DAY);
    await doBackgroundJobs();
    expect([await events(), await openAlerts()]).toMatchObject([[], [{ kind: 'ids_reused' }]]);
    const [rejection] = await kept();
    expect(await getRejection(tenant, rejection.id)).toMatchObject({ externalId: 'same', isEventKept: false });

    await sendRejectionOn(tenant, rejection.id);
    expect([(await events()).length, await openAlerts()]).toEqual([1, []]);
  });

  test('is refused, and not answered 200, when it cannot be kept', async () => {
    lowerForThisTest(REJECTION_BUDGETS.signed, { count: 1 });
    const { source, kept } = await shop();
    const [first, second, third] = [1, 2, 3].map((version) => order({ id: 'same', version }));
    const answers = [];
    for (const body of [first, second, third, second]) answers.push(await receive(source, body));
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 507, 200]);
    expect(await kept()).toMatchObject([{ count: 2 }]);
  });
});

describe('over a limit, a provider that never retries', () => {
  async function limited(data) {
    const github = await shop({ provider: 'github' });
    const { tenant, source } = github;
    const limit = (data) => db().workspace.update({ where: { id: tenant.workspaceId }, data });
    await limit(data);
    const push = (body) => receive(source, body, githubHeaders(Buffer.from(body), source.secret));
    expect((await push('first')).body).toHaveProperty('id');
    return { ...github, limit, push };
  }

  test.each([{ ingestRate: 1 }, { maxStoredBytes: 1 }])(
    'has its request kept, alerted and recovered, also after a change of secret: %o',
    async (limits) => {
      const { push, limit, kept, openAlerts, fixSecret, recheck, events } = await limited(limits);
      expect(await push('second')).toMatchObject({ status: 200, body: { kept: true } });
      pass(31 * DAY);
      while (await expireRejections());
      expect(await kept()).toMatchObject([{ reason: 'over_limit' }]);
      expect(await openAlerts()).toContainEqual(expect.objectContaining({ kind: 'requests_over_limit', count: 1 }));

      await limit({ maxStoredBytes: null });
      await fixSecret();
      expect(await recheck()).toMatchObject({ checked: 1, events: 1 });
      expect([(await events()).length, await kept(), await openAlerts()]).toEqual([2, [], []]);
    },
  );

  test.each([
    ['budget', REJECTION_BUDGETS.signed, { count: 1 }],
    ['allowance', WRITE_ALLOWANCES.overLimit, { burst: 1 }],
  ])('gets no 200 past the %s for rejections', async (_, limits, lower) => {
    lowerForThisTest(limits, lower);
    const { push, kept } = await limited({ ingestRate: 1 });
    expect([(await push('second')).status, (await push('third')).status]).toEqual([200, 429]);
    expect(await kept()).toHaveLength(1);
  });
});

test('a request that is too large alerts, and junk does not push it out', async () => {
  const { source, sendAll, kept, openAlerts } = await shop();
  const [token, headers] = [source.url.split('/').at(-1), { 'content-length': String(2 ** 30) }];
  expect((await receiveWebhook({ method: 'POST', token, headers, body: Readable.from([]) })).status).toBe(413);
  await sendAll(orders(110), { 'x-omnibuy-signature': '' });
  expect((await kept())[0].reason).toBe('body_too_large');
  expect((await openAlerts()).map(({ kind }) => kind)).toContain('bodies_too_large');
});

test('a request signed with an expired secret stays past retention', async () => {
  const { source, fixSecret, kept } = await shop();
  await fixSecret();
  await receive(source);
  pass(31 * DAY);
  while (await expireRejections());
  expect(await kept()).toMatchObject([{ reason: 'signature_previous_secret' }]);
});

test("a source's rejections of one reason are dismissed at once, even after its deletion, sparing later ones", async () => {
  const { tenant, source, send, sendAll, kept } = await shop();
  await Promise.all([sendAll(orders(1100)), send('junk', { 'x-omnibuy-signature': '' })]);
  const upTo = new Date().toISOString();
  pass(1000);
  await send();
  await deleteSource(tenant, source.id);

  const request = { sourceId: source.id, reason: 'signature_wrong', upTo };
  expect(await dismissRejections(tenant, request)).toEqual({ dismissed: 1100 });
  expect((await kept()).map(({ reason }) => reason)).toEqual(['signature_missing', 'signature_wrong']);
});

test('the running totals stay true and the budget holds, whatever happens at the same moment', async () => {
  lowerForThisTest(REJECTION_BUDGETS.plausible, { count: 6 });
  const { tenant, source, send, sendAll, recheck, kept, events } = await shop();
  const { workspaceId } = tenant;
  const someOrder = (number) => order({ id: `o-${number % 8}`, note: 'n'.repeat(number % 3), timestamp: undefined });
  const steps = {
    wrong: (number) => send(someOrder(number)),
    signed: (number) => receive(source, someOrder(number)),
    junk: (number) => sendAll(orders(number), { 'x-omnibuy-signature': '' }),
    secret: (number) => updateSource(tenant, source.id, { secret: number % 2 ? SECRET : source.secret }),
    recheck,
    dismiss: async () => Promise.all((await kept()).slice(0, 1).map(({ id }) => dismissRejection(tenant, id))),
    dismissAll: () => dismissRejections(tenant, { sourceId: source.id, reason: 'signature_missing' }),
    deleteEvent: async () => Promise.all((await events()).slice(0, 1).map(({ id }) => deleteEvent(tenant, id))),
    expire: expireRejections,
  };
  const step = fc.tuple(fc.constantFrom('wrong', 'wrong', ...Object.keys(steps)), fc.nat(40));

  for (const together of fc.sample(fc.array(step, { minLength: 6, maxLength: 10 }), 20)) {
    pass(11 * DAY);
    const results = await Promise.allSettled(together.map(([name, number]) => steps[name](number)));
    expect(
      results.filter(({ reason, value }) => (reason && reason.code !== 'not_found') || value?.status === 503),
    ).toEqual([]);
    const rows = await sql(
      `SELECT reason, count(*)::int, sum(octet_length(headers) + length(body))::int AS bytes
       FROM rejections WHERE workspace_id = $1 GROUP BY 1 ORDER BY 1`,
      [workspaceId],
    );
    const totals = 'SELECT reason, count, bytes::int FROM rejection_totals WHERE workspace_id = $1 ORDER BY 1';
    expect(await sql(totals, [workspaceId])).toEqual(rows);
    expect(rows.find(({ reason }) => reason === 'signature_wrong')?.count ?? 0).toBeLessThanOrEqual(6);
  }
});
