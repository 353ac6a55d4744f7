// A table's dates, with what has happened to each.
import {find, tableUrl} from './api.js';
import {counted, time} from './dom.js';
import {tablesFedBy} from './outcome.js';

const DAY_MILLIS = 86_400_000;
const REST_FACTOR = 10;

/** A day is short with under half the rows of the median of these many neighbours on each side. */
const NEIGHBOURS = 5;

export const isDate = text => /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text));

export const plusDays = (date, days) => new Date(Date.parse(date) + days * DAY_MILLIS).toISOString().split('T')[0];

const isWeekend = date => new Date(date).getUTCDay() % 6 === 0;

const lastAsked = new Map();

/** A table with no partitions is scanned, so it is asked once at a time, and a slow one seldom. */
export function datesOf(table, readOptions) {
  const began = performance.now();
  if (began < lastAsked.get(table)?.until) return lastAsked.get(table).answer;
  const asked = {until: Infinity};
  asked.answer = find(tableUrl(table, 'dates'), readOptions).then(
    found => {
      const took = performance.now() - began;
      asked.until = took > 1000 ? began + REST_FACTOR * took : 0;
      return found.dates.filter(({date}) => isDate(date));
    },
    error => {
      lastAsked.delete(table);
      throw error;
    });
  lastAsked.set(table, asked);
  return asked.answer;
}

/** Weekends are compared with weekends, since many tables have few rows then. */
function shortDays(dates) {
  return new Set([...Map.groupBy(dates, ({date}) => isWeekend(date)).values()].flatMap(alike =>
    alike.filter(({rows}, index) => {
      const near = alike.slice(Math.max(0, index - NEIGHBOURS), index + NEIGHBOURS + 1).map(day => day.rows).sort((a, b) => a - b);
      return near.length >= 3 && 2 * rows < near[Math.floor(near.length / 2)];
    }).map(({date}) => date)));
}

/** The seal that covers a date of a table, if any. */
export const sealOn = ({dateColumn}, seals, date) => seals.find(({scope}) => [scope[dateColumn]].flat().includes(date));

/** `describe` gives a date's rows, its marks, and the words for both. `newest` may have no rows. */
export function daysOf(dataset, table, dates, {failures = [], watches = [], seals = []}) {
  const rowsByDate = new Map(dates.map(({date, rows}) => [date, rows]));
  const short = shortDays(dates);
  const isDaily = 2 * dates.filter(({date}) => rowsByDate.has(plusDays(date, 1))).length >= dates.length - 1 || dates.length < 4;
  const isFed = names => tablesFedBy(dataset, names).includes(table.name);
  const failed = new Map(failures.filter(({command}) => command?.topics && isFed(command.topics)).toReversed()
    .flatMap(outcome => [outcome.command.scope?.[table.dateColumn]].flat().filter(isDate).map(date => [date, outcome])));
  const overdue = new Set(watches.filter(one => one.state === 'OVERDUE' && isFed([one.watch]))
    .map(one => one.scope.match(/=(\d{4}-\d\d-\d\d)/)?.[1]).filter(isDate));
  const describe = date => {
    const rows = rowsByDate.get(date);
    const seal = sealOn(table, seals, date);
    const isMissing = isDaily && rows === undefined && !isWeekend(date) && date > dates[0]?.date && date < dates.at(-1)?.date;
    const marks = Object.entries({
      loaded: rows !== undefined && counted(rows, 'row'),
      short: short.has(date) && 'under half of the days around it',
      missing: isMissing && 'no rows',
      failed: failed.has(date) && `a command failed at ${time(failed.get(date).time)}`,
      overdue: overdue.has(date) && 'overdue',
      sealed: seal && 'sealed',
    }).filter(([, words]) => words);
    return {
      date, rows, failure: failed.get(date),
      marks: [...marks.map(([mark]) => mark), isWeekend(date) ? 'weekend' : 'weekday'].join(' '),
      title: marks.length ? `${date}: ${marks.map(([, words]) => words).join(', ')}` : date,
    };
  };
  return {describe, newest: [dates.at(-1)?.date, ...failed.keys(), ...overdue].filter(Boolean).sort().at(-1)};
}
