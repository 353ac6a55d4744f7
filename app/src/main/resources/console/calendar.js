import {get, tableUrl} from './api.js';
import {card, count, h, note, pageUrl, problem} from './dom.js';

const MONTHS_SHOWN = 2;
const MONTH_NAME = new Intl.DateTimeFormat('en-US', {month: 'long', year: 'numeric', timeZone: 'UTC'});

// A month is a number: 12 * year + the month from 0.
const monthOf = date => 12 * Number(date.slice(0, -6)) + Number(date.slice(-5, -3)) - 1;

function dayOf(month, day) {
  const date = new Date(0);
  date.setUTCFullYear(Math.floor(month / 12), month % 12, day);
  return date;
}

function monthGrid(table, column, rowsByDate, month) {
  const day = number => {
    const date = dayOf(month, number).toISOString().split('T')[0];
    const rows = rowsByDate.get(date);
    if (rows === undefined) return h('span', {}, number);
    const href = pageUrl('tables', {table, where: `${column}=${date}`});
    return h('a', {href, title: `${date}: ${count(rows)} ${rows === 1 ? 'row' : 'rows'}`}, number);
  };
  const first = dayOf(month, 1);
  return h('div', {class: 'month'},
    h('h4', {}, MONTH_NAME.format(first)),
    [...'MTWTFSS'].map(initial => h('b', {}, initial)),
    Array.from({length: (first.getUTCDay() + 6) % 7}, () => h('i')),
    Array.from({length: dayOf(month + 1, 0).getUTCDate()}, (_, index) => day(index + 1)));
}

function calendar({table, column, dates, error}, lastMonth) {
  const title = h('h3', {}, h('a', {href: pageUrl('tables', {table})}, table));
  if (error) return h('div', {class: 'calendar'}, title, problem(error));
  const rowsByDate = new Map(dates.map(({date, rows}) => [date, rows]));
  const months = Array.from({length: MONTHS_SHOWN}, (_, index) => lastMonth - MONTHS_SHOWN + 1 + index);
  const span = dates.length === 1 ? `1 date, ${dates[0].date}`
    : `${count(dates.length)} dates, ${dates[0]?.date} to ${dates.at(-1)?.date}`;
  return h('div', {class: 'calendar'}, title, note(dates.length ? span : 'No rows.'),
    h('div', {class: 'months'}, months.map(month => monthGrid(table, column, rowsByDate, month))));
}

const REST_FACTOR = 10;
const lastAsked = new Map();

/** A table with no partitions is scanned, so it is asked once at a time, and a slow one seldom. */
function datesOf(table, readOptions) {
  const began = performance.now();
  if (began < lastAsked.get(table)?.until) return lastAsked.get(table).answer;
  const asked = {until: Infinity};
  asked.answer = get(`${tableUrl(table)}/dates`, readOptions).then(
    found => {
      asked.until = began + REST_FACTOR * (performance.now() - began);
      return {table, ...found};
    },
    error => {
      lastAsked.delete(table);
      return {table, error};
    });
  lastAsked.set(table, asked);
  return asked.answer;
}

/** Which dates hold data, for each table that has dates, over the same months. */
export async function calendars(dataset, parameters, readOptions) {
  const dated = await Promise.all(dataset.tables.filter(table => table.dateColumn)
    .map(({name}) => datesOf(name, readOptions)));
  if (dated.length === 0) return null;
  const latest = dated.flatMap(({dates}) => dates?.slice(-1) ?? []).map(({date}) => monthOf(date));
  const usual = latest.length ? Math.max(...latest) : monthOf(new Date().toISOString().slice(0, 10));
  const month = /^\d{1,6}$/.test(parameters.get('month')) ? Number(parameters.get('month')) : usual;
  const step = (text, by) => h('a', {class: 'aside', href: pageUrl('', {month: month + by})}, text);
  return card(['Dates that hold data', step('‹ Earlier', -MONTHS_SHOWN), step('Later ›', MONTHS_SHOWN)],
    h('div', {class: 'calendars'}, dated.map(one => calendar(one, month))));
}
