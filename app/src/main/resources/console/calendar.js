import {datesOf, daysOf} from './dates.js';
import {card, counted, h, link, pageUrl, problem} from './dom.js';
import {addressOf} from './outcome.js';

const MONTHS_SHOWN = 2;
const MONTH_NAME = new Intl.DateTimeFormat('en-US', {month: 'long', year: 'numeric', timeZone: 'UTC'});
const LEGEND = {loaded: 'Loaded', 'loaded short': 'Short', 'loaded sealed': 'Sealed', failed: 'Failed', overdue: 'Overdue', missing: 'Missing weekday', weekend: 'Weekend'};

// A month is a number: 12 * year + the month from 0.
const monthOf = date => 12 * Number(date.slice(0, -6)) + Number(date.slice(-5, -3)) - 1;

function dayOf(month, day) {
  const date = new Date(0);
  date.setUTCFullYear(Math.floor(month / 12), month % 12, day);
  return date;
}

/** How many months each table's calendar has been turned back. */
const turned = new Map();

function monthGrid(table, days, month) {
  const day = number => {
    const {date, rows, failure, marks, title} = days.describe(dayOf(month, number).toISOString().split('T')[0]);
    const href = failure ? pageUrl('operation', addressOf(failure))
      : (rows !== undefined || marks.includes('sealed')) && pageUrl('tables', {table: table.name, where: `${table.dateColumn}=${date}`});
    return h(href ? 'a' : 'span', {href, title, class: `day ${marks}`, 'data-key': date}, number);
  };
  const first = dayOf(month, 1);
  return h('div', {class: 'month', 'data-key': month},
    h('h4', {}, MONTH_NAME.format(first)),
    [...'MTWTFSS'].map(initial => h('b', {}, initial)),
    Array.from({length: (first.getUTCDay() + 6) % 7}, () => h('i')),
    Array.from({length: dayOf(month + 1, 0).getUTCDate()}, (_, index) => day(index + 1)));
}

function calendar(dataset, table, dates, marks) {
  const days = daysOf(dataset, table, dates, marks);
  const last = monthOf(days.newest ?? new Date().toISOString().slice(0, 10)) - (turned.get(table.name) ?? 0);
  const months = Array.from({length: MONTHS_SHOWN}, (_, index) => last - MONTHS_SHOWN + 1 + index);
  const turn = (sign, name, by) => h('button', {class: 'quiet', 'aria-label': `${name} months of ${table.name}`, click() {
    turned.set(table.name, (turned.get(table.name) ?? 0) + by);
    dispatchEvent(new Event('changed'));
  }}, sign);
  const ends = [...new Set([dates[0]?.date, dates.at(-1)?.date])].join(' to ');
  return [
    h('p', {class: 'note turn'}, h('span', {}, dates.length ? `${counted(dates.length, 'date')}, ${ends}` : 'No rows.'),
      turn('‹', 'Earlier', MONTHS_SHOWN), turn('›', 'Later', -MONTHS_SHOWN)),
    h('div', {class: 'months'}, months.map(month => monthGrid(table, days, month))),
  ];
}

/** For each table that has dates, its newest months. `marks` is a promise, and `soon` bounds a wait. */
export async function calendars(dataset, marks, readOptions, soon) {
  const dated = dataset.tables.filter(table => table.dateColumn);
  const one = async table => h('div', {class: 'calendar', 'data-key': table.name},
    h('h3', {}, link(table.name, 'tables', {table: table.name})),
    await soon(datesOf(table.name, readOptions)).then(async dates => calendar(dataset, table, dates, await marks), problem));
  return dated.length > 0 && card('Dates',
    h('div', {class: 'calendars'}, await Promise.all(dated.map(one))),
    h('p', {class: 'legend note'}, Object.entries(LEGEND).map(([marks, text]) => h('span', {}, h('i', {class: `day ${marks}`}), text))));
}
