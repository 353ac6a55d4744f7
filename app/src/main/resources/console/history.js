import {find} from './api.js';
import {card, h, note, pager, pageUrl} from './dom.js';
import {outcomeGrid} from './outcome.js';

const PAGE_OUTCOMES = 50;
const FILTERS = new Map([
  [null, {name: 'All', none: 'Nothing has run.'}],
  ['FAILED', {name: 'Failed', none: 'No command in the history has failed.'}],
  ['OK_WITH_REJECTS', {name: 'With rejects', none: 'No load in the history has rejected rows.'}],
]);

/** How long to search on for a first outcome, and for a full page. */
const FIRST_MILLIS = 20_000;
const FULL_MILLIS = 2000;

/** The node looks at only so many outcomes for one answer, so an empty one proves nothing. */
async function search(status, cursor) {
  const began = performance.now();
  const outcomes = [];
  do {
    const page = await find('v1/history', {limit: PAGE_OUTCOMES - outcomes.length, status, cursor});
    outcomes.push(...page.history);
    cursor = page.next;
  } while (cursor && outcomes.length < PAGE_OUTCOMES
    && performance.now() - began < (outcomes.length ? FULL_MILLIS : FIRST_MILLIS));
  return {outcomes, next: cursor};
}

export async function historyPage(dataset, parameters) {
  const status = parameters.get('status');
  const cursors = parameters.getAll('cursor');
  const {outcomes, next} = await search(status, cursors.at(-1));
  const tab = ([wanted, {name}]) =>
    h('a', {href: pageUrl('history', {status: wanted}), 'aria-current': wanted === status && 'page'}, name);
  const none = next ? 'None so far.' : cursors.length ? 'There are no older ones.' : FILTERS.get(status)?.none;
  return [
    h('p', {class: 'tabs'}, [...FILTERS].map(tab)),
    card('History', outcomeGrid(outcomes, none),
      next && outcomes.length < PAGE_OUTCOMES && note('Older commands have not been searched yet. The next page goes on.'),
      (next || cursors.length > 0) && pager(`Page ${cursors.length + 1}`,
        cursors.length > 0 && pageUrl('history', {status, cursor: cursors.slice(0, -1)}),
        next && pageUrl('history', {status, cursor: [...cursors, next]}))),
  ];
}

historyPage.isLive = parameters => parameters.size === 0;
