import {get} from './api.js';
import {badge, card, count, grid, h, note, time} from './dom.js';
import {graph} from './graph.js';

const MOST_LISTED = 1000;
const BOUNDS = {gt: '>', gte: '>=', lt: '<', lte: '<='};

function selection([key, value]) {
  if (Array.isArray(value)) return `${key}=${value.join('|')}`;
  if (typeof value !== 'object') return `${key}=${value}`;
  return Object.entries(value).map(([bound, limit]) => key + BOUNDS[bound] + limit).join(', ');
}

/** What was asked, as it would be said. */
export function asked({command}) {
  if (!command) return 'not a command';
  return [
    command.operation,
    command.topics?.join(', ') || command.watch,
    command.from && `from ${command.from}`,
    command.to && `to ${command.to}`,
    Object.entries(command.scope ?? {}).map(selection).join(', '),
    command.dryRun && '(dry run)',
  ].filter(Boolean).join(' ');
}

const number = (heading, field) => [heading, row => count(row[field]), 'number'];

const some = (columns, rows, advice) => [
  grid(columns, rows.slice(0, MOST_LISTED)),
  rows.length > MOST_LISTED && note(`The first ${count(MOST_LISTED)} of ${count(rows.length)}. ${advice}`),
];

const errors = outcome => card(outcome.status === 'FAILED' ? 'Why it failed' : 'Rejected rows',
  some([
    ['Code', error => error.code],
    ['File', error => error.file],
    ['Line', error => error.line, 'number'],
    ['Column', error => error.column],
    ['Value', error => error.value, 'wrap'],
    ['Reason', error => error.message, 'wrap'],
  ], outcome.errors, 'loadline rejects prints them all.'));

function steps(dataset, outcome) {
  const longest = Math.max(1, ...outcome.steps.map(step => step.millis));
  return card('Steps', graph(dataset, outcome), grid([
    ['Step', step => step.name],
    ['Kind', step => step.kind],
    number('ms', 'millis'),
    ['', step => h('progress', {max: longest, value: step.millis}), 'wide'],
  ], outcome.steps));
}

const byTable = (title, tables, columns) =>
  card(title, grid([['Table', row => row.name], ...columns],
    Object.entries(tables).map(([name, counts]) => ({name, ...counts}))));

const sources = outcome => card('Sources', some([
  ['Topic', source => source.topic],
  ['File', source => source.file],
  number('Read', 'read'), number('Loaded', 'loaded'), number('Rejected', 'rejected'),
  number('Filtered', 'filtered'), number('Superseded', 'superseded'),
  ['Notes', source => source.notes?.join(' '), 'wrap'],
], outcome.sources, 'loadline status prints them all as JSON.'));

function facts({id, position, token, time: when, duplicate, command}) {
  const known = Object.entries({
    Id: id, Position: position, 'Token after': token, 'Time (UTC)': time(when), Watch: command?.watch,
    Actor: command?.actor, Reason: command?.reason, Duplicate: duplicate && 'It did not run again.',
  }).filter(([, value]) => value);
  return h('dl', {}, known.map(([name, value]) => h('div', {}, h('dt', {}, name), h('dd', {}, value))));
}

/** An id gives its newest answer, so an earlier failure, a duplicate or a backfill is found by its time. */
async function find({id, position, time: since}) {
  if (!position) return get('v1/commands', {id});
  const newest = await get('v1/commands', {id}).catch(() => null);
  if (newest?.position === position) return newest;
  const until = new Date(Date.parse(since) + 1).toISOString();
  const {history} = await get('v1/history', {since, until});
  const earlier = history.find(outcome => outcome.id === id && outcome.position === position);
  if (!earlier) throw new Error(`The history no longer has the command at ${position}.`);
  return earlier;
}

export async function operationPage(dataset, parameters) {
  const outcome = await find(Object.fromEntries(parameters));
  return [
    card([badge(outcome.status), asked(outcome)], facts(outcome)),
    outcome.errors.length > 0 && errors(outcome),
    outcome.steps.length > 0 && steps(dataset, outcome),
    outcome.diff && byTable('What it would change', outcome.diff, [
      number('Inserted', 'inserted'), number('Updated', 'updated'),
      number('Removed', 'removed'), number('Unchanged', 'unchanged')]),
    Object.keys(outcome.tables).length > 0
      && byTable('Tables', outcome.tables, [number('Written', 'written'), number('Deleted', 'deleted')]),
    outcome.sources.length > 0 && sources(outcome),
  ];
}
