// BENCH_EVENTS sets the size of the workspace, of which a tenth has failed. BENCH_SAMPLES sets how often each case is timed.
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { chromiumPath } from '../../tests/e2e/chromium';
import { postgresDatabase, query } from '../../tests/support/database';
import { sendWebhook } from '../../tests/support/omnibuy';
import { startReceiver } from '../../tests/support/receiver';
import { PASSWORD, startRelevo } from '../../tests/support/relevo';
import { until } from '../../tests/support/until';
import { seedHistory } from '../support/history';
import { withPostgres } from '../support/postgres';
import { figure, median, percentile, printTable, timed } from '../support/report';
import { seedTeam } from '../support/team';

const EVENTS = Number(process.env.BENCH_EVENTS ?? 1_000_000);
const SAMPLES = Number(process.env.BENCH_SAMPLES ?? 20);
const FAILED = EVENTS / 10;
const SEARCHED = Math.min(30_000, EVENTS);
const PAGE_TARGET_MS = 200;
const SEARCH_TARGET_MS = 1000;

/** Reads a whole answer without keeping it, and returns its size. */
async function load(url, headers) {
  const response = await fetch(url, { headers, redirect: 'error' });
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  let size = 0;
  for await (const piece of response.body) size += piece.length;
  return size;
}

async function timeEach(title, base, headers, paths, target) {
  const rows = [];
  for (const path of paths) {
    const size = await load(base + path, headers);
    const times = [];
    while (times.length < SAMPLES) times.push((await timed(() => load(base + path, headers))).ms);
    const p95 = percentile(times, 0.949);
    const name = path.replace(/_[0-9a-z]{20,}|(?<==)\d{4}-[^&]+/g, '…');
    rows.push({
      Path: name,
      'p50, ms': median(times),
      'p95, ms': p95,
      KB: size / 1000,
      [`Within ${target} ms`]: p95 <= target ? 'yes' : 'NO',
    });
  }
  printTable(title, rows);
}

/** Signs in with a browser, prints the JavaScript that each page loads, and returns the session's cookie. */
async function weighPages(url, email, paths) {
  const browser = await chromium.launch({ executablePath: chromiumPath });
  try {
    const page = await browser.newPage();
    await page.goto(`${url}/sign-in`, { waitUntil: 'networkidle' });
    await page.getByLabel('E-mail').fill(email);
    await page.getByLabel('Password').fill(PASSWORD);
    await page.getByLabel('Password').press('Enter');
    await page.waitForURL('**/overview');
    const rows = [];
    for (const path of paths) {
      await page.goto(url + path, { waitUntil: 'networkidle' });
      const scripts = await page.evaluate(() =>
        performance.getEntriesByType('resource').map((entry) => entry.toJSON()),
      );
      const kilobytes = (size) =>
        scripts.reduce((sum, script) => sum + (/\.js\b/.test(script.name) ? script[size] / 1000 : 0), 0);
      rows.push({
        Page: path.replace(/\/[a-z]+_\w+/, '/…'),
        'Sent, KB': kilobytes('encodedBodySize'),
        'Unpacked, KB': kilobytes('decodedBodySize'),
      });
    }
    printTable('JavaScript of each page', rows);
    return (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join('; ');
  } finally {
    await browser.close();
  }
}

/** A replay to a paused endpoint, so that all of it can be taken back. */
async function cancelReplay(api, endpoint, address) {
  const reaches = (id, state) =>
    until(async () => (await query(address, `SELECT FROM replays WHERE id = $1 AND ${state}`, [id])).length, 600_000);
  await api.post(`/endpoints/${endpoint.id}/pause`);
  const { id } = await api.post('/replays', { action: 'retry', filter: { status: 'failed' } });
  await reaches(id, 'is_all_taken');
  const { ms } = await timed(() =>
    api.post(`/replays/${id}/cancel`).then(() => reaches(id, 'finished_at IS NOT NULL')),
  );
  await api.post(`/endpoints/${endpoint.id}/resume`);
  printTable('Cancelling a replay', [{ Deliveries: FAILED, Seconds: ms / 1000 }]);
}

async function replayFailures(api, url, headers) {
  const request = { action: 'retry', filter: { status: 'failed' } };
  const preview = await timed(() => api.post('/replays/preview', request));
  const overviews = [];
  const { ms } = await timed(async () => {
    const { id } = await api.post('/replays', request);
    while ((await api.get(`/replays/${id}`)).status === 'running') {
      overviews.push((await timed(() => load(`${url}/overview`, headers))).ms);
      await sleep(1000);
    }
  });
  const { failures } = await api.get('/stats/attention');
  if (failures.length > 0) throw new Error('The replay left failures behind.');
  const { total } = preview.result;
  printTable('A replay, watched from the overview', [
    {
      Deliveries: total,
      'Count, ms': preview.ms,
      'Replay, s': ms / 1000,
      'A second': (total / ms) * 1000,
      'Overview p95, ms': percentile(overviews, 0.949),
    },
  ]);
}

/** Brings the workspace to its limits: 100 sources and 250 endpoints, each with a few events. */
async function widen(api, receiver) {
  for (let added = 0; added < 98; added++) {
    const urls = Array.from({ length: added < 53 ? 3 : 2 }, (_, index) => `${receiver.url}/${added}/${index}`);
    const { source } = await api.connect(...urls);
    await Promise.all(Array.from({ length: 20 }, () => sendWebhook(source)));
  }
}

async function run(relevo, receiver) {
  const address = relevo.env.DATABASE_URL;
  const api = await relevo.createAccount();
  const { source, endpoint } = await api.connect(receiver.url);
  await relevo.stop();
  console.error(`Writing ${figure(EVENTS)} events…`);
  await seedHistory(address, {
    workspaceId: api.workspaceId,
    sourceId: source.id,
    endpointIds: [endpoint.id],
    events: EVENTS,
    failed: FAILED,
  });
  await seedTeam(address, { workspaceId: api.workspaceId, sourceId: source.id, entries: EVENTS / 10 });
  await relevo.start();
  await until(async () => (await query(address, 'SELECT count(*)::int FROM endpoint_counts'))[0].count < 2000, 300_000);

  const numbered = async (number) => (await api.get(`/events?q=shop_${number}&limit=1`)).data[0];
  const [oldest, middle, firstSearched] = await Promise.all([1, EVENTS / 2, EVENTS - SEARCHED + 1].map(numbered));
  const [delivery] = (await api.get(`/deliveries?eventId=${oldest.id}`)).data;
  const shared = [
    '',
    `sourceId=${source.id}`,
    `endpointId=${endpoint.id}`,
    'type=order.paid',
    'type=never.sent',
    'statusCode=503',
    'statusCode=418',
    `from=${oldest.receivedAt}&to=${middle.receivedAt}`,
    ...[oldest.id, delivery.id, oldest.externalId].map((id) => `q=${id}`),
  ];
  const filtered = (log, statuses, more = []) =>
    [...shared, ...statuses.map((status) => `status=${status}`), ...more].map((filter) => `/${log}?${filter}`);
  const lists = [
    ...filtered('events', ['delivered', 'failed', 'pending', 'held']),
    ...filtered(
      'deliveries',
      ['succeeded', 'failed', 'retrying'],
      ['error=timeout', 'status=undelivered', 'attempt=last', `attempt=failed&to=${middle.receivedAt}`],
    ),
    `/events/${oldest.id}`,
    ...['/replays', '/rejections', '/sources', '/endpoints', '/members', '/alerts', '/usage'],
  ];
  const pages = [
    '/overview',
    '/overview/map',
    '/events',
    '/deliveries',
    '/failed',
    '/held',
    '/replays',
    '/rejections',
    '/sources',
    '/endpoints',
    ...['/sources/new', '/endpoints/new', '/alerts', '/keys', '/members', '/audit', '/usage', '/settings', '/account'],
  ];
  const audit = (path) =>
    ['', 'action=key.revoke', 'actorId=operator', `targetId=${endpoint.id}`].map((filter) => `${path}?${filter}`);
  const details = [
    `/events/${oldest.id}`,
    ...['', '/settings', '/routing'].map((tab) => `/endpoints/${endpoint.id}${tab}`),
    ...['', '/connection'].map((tab) => `/sources/${source.id}${tab}`),
  ];
  const session = { cookie: await weighPages(relevo.url, api.email, [...pages, ...details]) };
  const [apiUrl, key] = [`${relevo.url}/api/v1`, { authorization: `Bearer ${api.apiKey}` }];

  const overviews = ['hour', 'day', 'week', 'month'].map((period) => `/overview?period=${period}`);
  await timeEach(
    `Pages, with ${figure(EVENTS)} events`,
    relevo.url,
    session,
    new Set([...overviews, ...pages, ...details, ...audit('/audit'), ...lists]),
    PAGE_TARGET_MS,
  );
  const onlyInApi = [
    ...[
      '/stats/traffic?period=month',
      '/stats/attention',
      '/stats/map',
      '/alert-channels',
      '/workspace',
      '/feed?since=1d',
    ],
    ...['health', 'attempts'].map((part) => `/endpoints/${endpoint.id}/${part}`),
    ...audit('/audit-log'),
  ];
  await timeEach('The API', apiUrl, key, [...onlyInApi, ...lists], PAGE_TARGET_MS);

  const search = `/events?q=order-${EVENTS - SEARCHED + 1}-a&from=${firstSearched.receivedAt}`;
  if ((await api.get(search)).data[0]?.id !== firstSearched.id)
    throw new Error('One search did not reach the oldest event of its range.');
  await timeEach(`A search through ${figure(SEARCHED)} bodies`, relevo.url, session, [search], SEARCH_TARGET_MS);

  const exports = [];
  for (const format of ['csv', 'jsonl']) {
    const { ms, result } = await timed(() => load(`${apiUrl}/deliveries/export?status=failed&format=${format}`, key));
    exports.push({ Format: format, Rows: FAILED, MB: result / 1e6, Seconds: ms / 1000 });
  }
  printTable('Export', exports);
  await widen(api, receiver);
  const widest = ['/overview', '/overview/map', '/sources', '/endpoints', '/events', '/failed', '/alerts'];
  await timeEach('Pages, with 100 sources and 250 endpoints too', relevo.url, session, widest, PAGE_TARGET_MS);
  await cancelReplay(api, endpoint, address);
  await replayFailures(api, relevo.url, session);
}

export default function dashboard() {
  return withPostgres(async (postgres) => {
    const receiver = await startReceiver(() => ((receiver.requests.length = 0), 200));
    const relevo = await startRelevo({ database: await postgresDatabase(postgres.url), dashboard: true });
    try {
      await run(relevo, receiver);
    } finally {
      await relevo.close();
      await receiver.close();
    }
  });
}
