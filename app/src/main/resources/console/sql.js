import {rowsFrom} from './api.js';
import {button, card, count, counted, form, h, note, problem} from './dom.js';
import {downloads, rowGrid} from './rows.js';

const MOST_ROWS = 1000;
const STATEMENT = 'loadline.statement';

/** A download has as many rows as the node allows a query. */
const WHOLE = {maxRows: 100_000_000, timeLimit: '10m'};

const result = (statement, found) => [
  h('p', {class: 'pager'},
    h('span', {}, found.more ? `The first ${count(MOST_ROWS)} rows. A download has all.` : `${counted(found.rows.length, 'row')}.`),
    downloads('result', 'v1/sql', WHOLE, statement)),
  rowGrid(found),
];

export function sqlPage(dataset) {
  let running;
  const run = async ({statement}) => {
    const shown = document.getElementById('result');
    running?.abort();
    const mine = running = new AbortController();
    addEventListener('hashchange', () => mine.abort(), {signal: mine.signal});
    sessionStorage.setItem(STATEMENT, statement);
    shown.replaceChildren(h('p', {class: 'pager'}, h('span', {}, 'Running…'), button('Stop', () => mine.abort())));
    const content = await rowsFrom('v1/sql', {limit: MOST_ROWS}, {body: statement, signal: mine.signal})
      .then(found => result(statement, found), ({message}) => problem({message}));
    if (mine === running) shown.replaceChildren(h('div', {}, content));
    mine.abort();
  };
  const runOnControlEnter = event => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) event.target.form.requestSubmit();
  };
  const example = `SELECT * FROM "${dataset.tables[0].name.replaceAll('"', '""')}" LIMIT 10`;
  return card('SQL',
    form(run,
      h('textarea', {name: 'statement', rows: 6, spellcheck: 'false', 'aria-label': 'Query', keydown: runOnControlEnter},
        sessionStorage.getItem(STATEMENT) ?? example),
      h('button', {}, 'Run'), note('Ctrl+Enter runs it.')),
    h('div', {id: 'result'}));
}
