import { readdirSync } from 'node:fs';
import { projectDir } from '../support/command';
import { routeOf } from '../support/dashboard';

const LISTS = /^\/(events|deliveries|failed|held|rejections)(\?|$)/;

/** Every page of the dashboard, once for each of the ids that its section is given. A section without any is an error. */
export function dashboardPaths(idsBySection) {
  const files = readdirSync(`${projectDir}app/(dashboard)`, { recursive: true });
  return files
    .filter((file) => file.endsWith('page.tsx'))
    .map(routeOf)
    .flatMap((route) =>
      route.includes('[id]') ? idsBySection[route.split('/')[1]].map((id) => route.replace('[id]', id)) : route,
    );
}

/** Runs in the browser. It parses what the server renders, which takes a fraction of the time that opening it does. */
async function readPage(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  const html = new DOMParser().parseFromString(await response.text(), 'text/html');
  // Streamed parts arrive apart from their places, and a script moves them there.
  for (const part of html.querySelectorAll('[hidden][id^="S:"]'))
    html.getElementById(part.id.replace('S', 'P'))?.replaceWith(...part.childNodes);
  const links = [...html.querySelectorAll('a[href^="/"]')].map((link) => {
    const mark = link.matches('[data-count]') ? link : link.querySelector('[data-count]');
    const words = [...link.querySelectorAll('*'), link].flatMap(({ childNodes }) =>
      [...childNodes].filter(({ nodeName }) => nodeName === '#text').map(({ data }) => data),
    );
    const text = words.join(' ').trim();
    // A notice's button has its figure in the title.
    const title = link.closest('[role=group]')?.getAttribute('aria-label');
    return { href: link.getAttribute('href'), text, shown: /\d/.test(text) ? text : (title ?? text), ...mark?.dataset };
  });
  const rows = [...html.querySelectorAll('tbody tr')].map((row) => row.querySelector('[data-row]')?.dataset.row);
  return { links, rows };
}

/** A list's rows through all its pages, as their ids where they have one. */
async function rowsAt(page, path) {
  const { links, rows } = await page.evaluate(readPage, path);
  const older = links.find(({ text }) => text === 'Older' || text === 'Search further back');
  return older ? [...rows, ...(await rowsAt(page, older.href))] : rows;
}

async function countAttempts(api, deliveryIds, href, read) {
  const { attempt, from, to } = Object.fromEntries(new URLSearchParams(href.split('?')[1]));
  const deliveries = await Promise.all(deliveryIds.map((id) => (read[id] ??= api.get(`/deliveries/${id}`))));
  return deliveries
    .flatMap(({ attempts }) => attempts)
    .filter(({ error, startedAt }) => !error === (attempt === 'succeeded') && startedAt >= from && startedAt < to)
    .length;
}

/** The figures on these pages that link to a list. One that is not marked as a count has no `count`. */
export async function findLinkedCounts(page, paths) {
  const found = [];
  for (const path of paths) {
    const { links } = await page.evaluate(readPage, path);
    // Rates and durations lead to a list too, but count nothing.
    const looksLikeCount = ({ href, shown }) =>
      LISTS.test(href) && /(^|\s)\d[\d,]*(\s|$)/.test(shown) && !/\d(%| ms| sec)/.test(shown);
    found.push(...links.filter((link) => link.count || looksLikeCount(link)).map((link) => ({ ...link, on: path })));
  }
  return found;
}

/** Follows each, and describes those that are not marked, do not show their count, or lead to another number of rows. */
export async function wrongCounts(page, api, links) {
  const counted = new Map();
  const deliveries = {};
  const wrong = new Set();
  for (const { on, href, shown, count, countOf } of links) {
    if (count && !counted.has(href + countOf)) {
      const rows = await rowsAt(page, href);
      counted.set(
        href + countOf,
        countOf === 'attempts' ? await countAttempts(api, rows, href, deliveries) : rows.length,
      );
    }
    const actual = counted.get(href + countOf);
    const isShown = shown.replaceAll(',', '').match(/\d+/g)?.includes(String(count));
    if (!count) wrong.add(`${on}: "${shown}" links to ${href}, but not through CountLink`);
    else if (!isShown) wrong.add(`${on}: "${shown}" is marked as ${count}`);
    else if (actual !== Number(count)) wrong.add(`${on}: "${shown}" leads to ${actual} at ${href}`);
  }
  return [...wrong];
}
