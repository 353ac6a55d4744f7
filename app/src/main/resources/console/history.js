import {get} from './api.js';
import {badge, card, count, grid, h, pageUrl, time} from './dom.js';
import {asked} from './operation.js';

const PAGE_OUTCOMES = 50;
const LONGEST_RESULT = 160;
const FILTERS = [['All', null], ['Failed', 'FAILED'], ['With rejects', 'OK_WITH_REJECTS']];

function result({status, duplicate, diff, errors, tables}) {
  if (status === 'FAILED') return errors[0].message;
  if (duplicate) return 'A duplicate, which did not run again.';
  if (diff) return 'A dry run, which changed nothing.';
  const total = field => count(Object.values(tables).reduce((sum, rows) => sum + rows[field], 0));
  return `${total('written')} written, ${total('deleted')} deleted${errors.length ? ', and rows rejected' : ''}`;
}

const shortened = text => text.length > LONGEST_RESULT ? text.slice(0, LONGEST_RESULT) + '…' : text;

const link = outcome =>
  pageUrl('operation', {id: outcome.id, position: outcome.position, time: outcome.time});

export const outcomeGrid = outcomes => grid([
  ['Time (UTC)', outcome => time(outcome.time)],
  ['Status', outcome => badge(outcome.status)],
  ['Command', outcome => h('a', {href: link(outcome)}, shortened(asked(outcome)))],
  ['Position', outcome => outcome.position],
  ['Result', outcome => shortened(result(outcome)), 'wrap'],
], outcomes, 'Nothing has run.');

export async function historyPage(dataset, parameters) {
  const status = parameters.get('status');
  const page = await get('v1/history', {limit: PAGE_OUTCOMES, status, cursor: parameters.get('cursor')});
  const tab = ([name, wanted]) =>
    h('a', {href: pageUrl('history', {status: wanted}), 'aria-current': wanted === status && 'page'}, name);
  return [
    h('p', {class: 'tabs'}, FILTERS.map(tab)),
    card('History', outcomeGrid(page.history),
      page.next && h('p', {}, h('a', {href: pageUrl('history', {status, cursor: page.next})}, 'Older ›'))),
  ];
}
