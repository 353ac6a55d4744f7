import {sealButton} from './actions.js';
import {find, get, rowsFrom, tableUrl} from './api.js';
import {rowsByDateChart} from './chart.js';
import {datesOf, daysOf, sealOn} from './dates.js';
import {badge, card, form, h, link, pager, pageUrl, problem, span, time} from './dom.js';
import {filterForm, valuesOf} from './filters.js';
import {downloads, rowGrid} from './rows.js';

const PAGE_ROWS = 100;

/** `pages` has the mark of each page so far, since the node can only go forward. */
async function browse(address, pages) {
  const {table, where, asOf} = address;
  const [found, total, {tables}] = await Promise.all([
    rowsFrom(tableUrl(table, 'rows'), {where, asOf, limit: PAGE_ROWS, page: pages.at(-1)}),
    find(tableUrl(table, 'rows'), {where, asOf, count: true}),
    get('v1/tables'),
  ]);
  const {key} = tables.find(({name}) => name === table);
  const trace = row => link('Trace', 'trace', {table, where: key.map(column => `${column}=${row[column]}`)});
  const paging = () => found.rows.length > 0 && pager(`Rows ${span(pages.length * PAGE_ROWS, found.rows.length, total.count)}`,
    pages.length > 0 && pageUrl('tables', {...address, page: pages.slice(0, -1)}),
    found.next && pageUrl('tables', {...address, page: [...pages, found.next]}));
  return [paging(), rowGrid(found, ['', trace, 'number']), found.rows.length > PAGE_ROWS / 4 && paging()];
}

function trouble(error, address) {
  if (error.problem?.status !== 409) return problem(error);
  return [problem({message: 'A load has changed the table since the page before, so the pages would not fit together.'}),
    link('Start again from the first page', 'tables', address)];
}

const pointForm = address => form(({asOf}) => location.assign(pageUrl('tables', {...address, asOf: asOf.trim()})),
  h('input', {name: 'asOf', value: address.asOf, 'aria-label': 'As of', placeholder: 'A command’s id, a token or a time'}),
  h('button', {class: 'quiet'}, 'As of'));

/** The chart, and the seal of the date that the filter names. */
async function dates(dataset, table, where) {
  const [dates, {seals}] = await Promise.all([datesOf(table.name), find('v1/seals')]);
  const chosen = valuesOf(where, table.dateColumn);
  const seal = chosen.length === 1 && sealOn(table, seals, chosen[0]);
  return [
    dates.length > 1 && rowsByDateChart(table, dates, daysOf(dataset, table, dates, {seals}), chosen),
    chosen.length === 1 && h('p', {class: 'pager'},
      seal && [badge('SEALED'), h('span', {}, [`${time(seal.time)} UTC`, seal.actor, seal.reason].filter(Boolean).join(' · '))],
      table.partitionBy === table.dateColumn && sealButton(dataset, {[table.dateColumn]: chosen[0]}, Boolean(seal))),
  ];
}

export async function tablesPage(dataset, parameters) {
  const address = {table: parameters.get('table') ?? dataset.tables[0].name, where: parameters.getAll('where'), asOf: parameters.get('asOf')};
  const {table, where, asOf} = address;
  const dated = dataset.tables.find(({name, dateColumn}) => name === table && dateColumn);
  const tab = ({name}) => h('a', {href: pageUrl('tables', {table: name, asOf}), 'aria-current': name === table && 'page'}, name);
  const [top, rows] = await Promise.all([
    dated && !asOf && dates(dataset, dated, where).catch(problem),
    browse(address, parameters.getAll('page')).catch(error => trouble(error, address)),
  ]);
  return [
    h('p', {class: 'tabs'}, dataset.tables.map(tab)),
    card([table, downloads(table, tableUrl(table, 'rows'), {where, asOf})],
      asOf && h('p', {class: 'past'}, `These are the rows as they were just before ${asOf}. `, link('Back to the present', 'tables', {table, where})),
      top, h('div', {class: 'forms'}, filterForm(address), pointForm(address)), rows),
  ];
}
