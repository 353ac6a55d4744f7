// Versions of rows: what a dry run would change, and how a row came to be as it is.
import {get, rowsFrom, tableUrl} from './api.js';
import {card, count, grid, h, link, note, time} from './dom.js';
import {cell, columnOf, downloads} from './rows.js';

const DIFFERENCES_SHOWN = 20;

const differ = (one, other) => JSON.stringify(one) !== JSON.stringify(other);

function oldAndNew(change, before, after) {
  if (change === 'removed') return h('del', {}, cell(before));
  if (change === 'inserted') return h('ins', {}, cell(after));
  return differ(before, after) ? [h('del', {}, cell(before)), ' ', h('ins', {}, cell(after))] : cell(after);
}

/** The columns are the change, the key, and then pairs of an old value and a new one. */
async function difference(table, counts, position, keySize) {
  const {columns: [change, ...own], rows, more} = await rowsFrom(tableUrl(table, 'diff'), {dryRun: position, limit: DIFFERENCES_SHOWN});
  const values = own.slice(keySize);
  const pairs = values.flatMap((before, at) => at % 2 ? [] : [
    columnOf({...before, name: before.name.slice('old_'.length)}, row => oldAndNew(row[change.name], row[before.name], row[values[at + 1].name]))]);
  return [
    h('h3', {}, table),
    grid([columnOf(change), ...own.slice(0, keySize).map(column => columnOf(column)), ...pairs], rows),
    more && h('p', {class: 'pager'}, `The first ${rows.length} of ${count(counts.inserted + counts.updated + counts.removed)}.`,
      downloads(`${table}-difference`, tableUrl(table, 'diff'), {dryRun: position})),
  ];
}

/** The rows of each table that a dry run would have changed. */
export async function differences({diff = {}, position}) {
  const {tables} = await get('v1/tables');
  return Promise.all(tables
    .filter(({name}) => Object.hasOwn(diff, name) && diff[name].inserted + diff[name].updated + diff[name].removed > 0)
    .map(({name, key}) => difference(name, diff[name], position, key.length)));
}

/** The node's own columns go by position, since it renames one whose name the table has taken. */
export async function tracePage(dataset, parameters) {
  const [table, where] = [parameters.get('table'), parameters.getAll('where')];
  const {columns, rows, trimmedBefore} = await rowsFrom(tableUrl(table, 'trace'), {where});
  const [when, change, command, operation, actor, reason, source] = columns.map(({name}) => row => row[name]);
  const isEdited = (row, name) => {
    const before = rows[rows.indexOf(row) - 1];
    return change(row) === 'updated' && before && differ(before[name], row[name]);
  };
  const own = columns.slice(7).map(column => columnOf(column, row => {
    const value = row[column.name];
    if (change(row) === 'removed' && value === null) return null;
    return isEdited(row, column.name) ? h('ins', {}, cell(value)) : cell(value);
  }));
  return card([`Trace of ${table}`, downloads(`${table}-trace`, tableUrl(table, 'trace'), {where})],
    h('p', {class: 'pager'}, h('span', {}, where.join('  ')), link('The present rows', 'tables', {table, where})),
    trimmedBefore && note(`Versions before ${time(trimmedBefore)} UTC are no longer kept.`),
    grid([
      ['Time (UTC)', row => time(when(row))],
      ['Change', change],
      ['Command', row => command(row) && link(command(row), 'operation', {id: command(row)})],
      ['Operation', operation],
      ...own,
      ['Actor', actor], ['Reason', reason, 'wrap'], ['Source', source, 'wrap'],
    ], rows, {whenEmpty: 'No such row has been stored.'}));
}
