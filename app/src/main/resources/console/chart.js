import {plusDays} from './dates.js';
import {count, h, pageUrl, svg} from './dom.js';

const MOST_DAYS = 90;
const BAR = 12;
const HEIGHT = 64;
const LABEL = 14;

/** A bar for each of the newest days. A missing weekday has a stub, so that it is not taken for a weekend. */
export function rowsByDateChart(table, dates, days, chosen) {
  const last = dates.at(-1).date;
  const shown = Array.from({length: MOST_DAYS}, (_, index) => plusDays(last, index + 1 - MOST_DAYS))
    .filter(date => date >= dates[0].date).map(days.describe);
  const most = Math.max(...shown.map(({rows}) => rows ?? 0));
  const width = Math.max(shown.length * BAR, 30 * BAR);
  const bar = ({date, rows, marks, title}, index) => {
    const height = rows === undefined ? 2 : Math.max(2, HEIGHT * rows / most);
    return (rows !== undefined || marks.includes('missing')) && svg('a', {
        href: pageUrl('tables', {table: table.name, where: `${table.dateColumn}=${date}`}),
        class: marks + (chosen.includes(date) ? ' chosen' : ''),
      },
      svg('title', {}, title),
      svg('rect', {class: 'column', x: index * BAR, width: BAR, height: HEIGHT}),
      svg('rect', {class: 'bar', x: index * BAR + 1, y: HEIGHT - height, width: BAR - 2, height}));
  };
  return h('div', {class: 'chart'},
    svg('svg', {width, viewBox: `0 0 ${width} ${HEIGHT + LABEL}`, role: 'img', 'aria-label': 'Rows by date'},
      shown.map(bar),
      svg('text', {y: HEIGHT + LABEL - 2}, `Rows by date, ${shown[0].date} to ${last}. The most is ${count(most)}.`)));
}
