import {outcomeActions} from './actions.js';
import {find} from './api.js';
import {badge, card, count, grid, h, link, note, time} from './dom.js';
import {graph} from './graph.js';
import {asked, byTable, diffGrid, number} from './outcome.js';
import {errorsCard} from './rejects.js';

const MOST_SOURCES = 1000;

function steps(dataset, outcome) {
  const longest = Math.max(1, ...outcome.steps.map(step => step.millis));
  return card('Steps', graph(dataset, outcome), grid([
    ['Step', step => step.name],
    ['Kind', step => step.kind],
    number('ms', 'millis'),
    ['', step => h('progress', {max: longest, value: step.millis}), 'wide'],
  ], outcome.steps));
}

function sources({sources, omitted}) {
  const total = sources.length + (omitted?.sources ?? 0);
  const shown = sources.slice(0, MOST_SOURCES);
  return card('Sources', grid([
    ['Topic', source => source.topic],
    ['File', source => source.file, 'wrap'],
    number('Read', 'read'), number('Loaded', 'loaded'), number('Rejected', 'rejected'),
    number('Filtered', 'filtered'), number('Superseded', 'superseded'),
    ['Notes', source => source.notes?.join(' '), 'wrap'],
  ], shown), total > shown.length && note(`The first ${count(shown.length)} of ${count(total)}.`));
}

/** The scope as filters of a table: its values and not its ranges, and only for the table's date. */
function filtersOf(dataset, table, {scope = {}}) {
  const column = dataset.tables.find(({name}) => name === table)?.dateColumn;
  return [scope[column] ?? []].flat().filter(value => typeof value === 'string').map(value => `${column}=${value}`);
}

function tables(dataset, outcome) {
  const asOf = (text, point) => ({name}) =>
    link(text, 'tables', {table: name, where: filtersOf(dataset, name, outcome.command), asOf: point}, 'aside');
  const isCommitted = outcome.status !== 'FAILED' && !outcome.diff && !outcome.duplicate;
  return card('Tables', byTable(outcome.tables, [
    number('Written', 'written'), number('Deleted', 'deleted'),
    ['', row => isCommitted && [asOf('Rows before', outcome.position)(row), asOf('Rows after', outcome.token)(row)], 'number'],
  ]));
}

function facts({id, position, token, time: when, duplicate, command}) {
  const known = Object.entries({
    Id: id, Position: position, 'Token after': token, 'Time (UTC)': time(when), Watch: command?.watch,
    Actor: command?.actor, Reason: command?.reason, Duplicate: duplicate && 'It did not run again.',
  }).filter(([, value]) => value);
  return h('dl', {}, known.map(([name, value]) => h('div', {}, h('dt', {}, name), h('dd', {}, value))));
}

/** An id gives its newest answer, so an earlier failure, a duplicate or a backfill is found by its time. */
async function lookUp({id, position, time: since}) {
  if (!position) return {outcome: await find('v1/commands', {id}), isWhole: true};
  const newest = await find('v1/commands', {id}).catch(() => null);
  if (newest?.position === position) return {outcome: newest, isWhole: true};
  const until = new Date(Date.parse(since) + 1).toISOString();
  let cursor;
  do {
    const page = await find('v1/history', {since, until, cursor});
    const outcome = page.history.find(one => one.id === id && one.position === position);
    if (outcome) return {outcome, isWhole: false};
    cursor = page.next;
  } while (cursor);
  throw new Error(`The history no longer has the command at ${position}.`);
}

export async function operationPage(dataset, parameters) {
  const {outcome, isWhole} = await lookUp(Object.fromEntries(parameters));
  return [
    card([badge(outcome.status), asked(outcome), outcomeActions(dataset, outcome)], facts(outcome)),
    outcome.errors.length > 0 && errorsCard(outcome, Number(parameters.get('from')) || 0, isWhole),
    outcome.steps.length > 0 && steps(dataset, outcome),
    outcome.diff && card('What it would change', diffGrid(outcome.diff)),
    Object.keys(outcome.tables).length > 0 && tables(dataset, outcome),
    outcome.sources.length > 0 && sources(outcome),
  ];
}
