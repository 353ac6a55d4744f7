// How an outcome reads, wherever it is shown.
import {badge, count, grid, link, time} from './dom.js';

const BOUNDS = {gt: '>', gte: '>=', lt: '<', lte: '<='};
const LONGEST = 160;

function selection([key, value]) {
  if (Array.isArray(value)) return `${key}=${value.join(' | ')}`;
  if (typeof value !== 'object') return `${key}=${value}`;
  return Object.entries(value).map(([bound, limit]) => key + BOUNDS[bound] + limit).join(', ');
}

export const scopeText = scope => Object.entries(scope ?? {}).map(selection).join(', ');

/** What was asked, as it would be said. */
export function asked({command}) {
  if (!command) return 'not a command';
  return [
    command.operation,
    command.topics?.join(', ') || command.watch,
    command.from && `from ${command.from}`,
    command.to && `to ${command.to}`,
    scopeText(command.scope),
    command.dryRun && '(dry run)',
  ].filter(Boolean).join(' ');
}

function result({status, duplicate, diff, errors, tables}) {
  if (status === 'FAILED') return errors[0].message;
  if (duplicate) return 'A duplicate, which did not run again.';
  if (diff) return 'A dry run, which changed nothing.';
  if (Object.keys(tables).length === 0) return '';
  const total = field => count(Object.values(tables).reduce((sum, rows) => sum + rows[field], 0));
  return `${total('written')} written, ${total('deleted')} deleted${errors.length ? ', and rows rejected' : ''}`;
}

export const shortened = text => text.length > LONGEST ? text.slice(0, LONGEST) + '…' : text;

/** The parameters of an outcome's page. */
export const addressOf = ({id, position, time}) => ({id, position, time});

export const outcomeLink = outcome => link(shortened(asked(outcome)), 'operation', addressOf(outcome));

export const outcomeKey = ({id, position}) => `${position} ${id}`;

export const outcomeGrid = (outcomes, whenEmpty) => grid([
  ['Time (UTC)', outcome => time(outcome.time)],
  ['Status', outcome => badge(outcome.status)],
  ['Command', outcomeLink, 'wrap'],
  ['Position', outcome => outcome.position],
  ['Result', outcome => shortened(result(outcome)), 'wrap'],
], outcomes, {whenEmpty, keyOf: outcomeKey});

export const number = (heading, field) => [heading, row => count(row[field]), 'number'];

export const byTable = (tables, columns) =>
  grid([['Table', row => row.name], ...columns], Object.entries(tables).map(([name, counts]) => ({name, ...counts})));

export const diffGrid = diff => byTable(diff, [
  number('Inserted', 'inserted'), number('Updated', 'updated'), number('Removed', 'removed'), number('Unchanged', 'unchanged')]);

/** The names of the tables that these topics, aliases or watches feed. */
export const tablesFedBy = (dataset, names) =>
  [...dataset.topics, ...dataset.aliases, ...dataset.watches].filter(({name}) => names.includes(name)).flatMap(one => one.tables);
