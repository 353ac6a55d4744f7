// Elements are only ever built from nodes and text, never from markup, so data stays text.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element['on' + name] = value;
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  const shown = children.flat(Infinity).filter(child => child != null && child !== false);
  element.append(...shown);
  return element;
}

/** An element. An attribute whose value is a function listens for the event of that name. */
export const h = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** A link to one of the console's pages. A list makes a repeated parameter. */
export function pageUrl(page, parameters = {}) {
  const query = queryOf(parameters);
  return `#/${page}${query && '?' + query}`;
}

export function queryOf(parameters) {
  const pairs = Object.entries(parameters).flatMap(([name, value]) =>
    [value].flat().filter(one => one != null && one !== '').map(one => [name, one]));
  return new URLSearchParams(pairs).toString();
}

/** The title is text, or a list whose first text names the card. */
export const card = (title, ...content) =>
  h('section', {'data-key': [title].flat().find(part => typeof part === 'string')}, h('h2', {}, title), content);

export const link = (text, page, parameters, style) => h('a', {href: pageUrl(page, parameters), class: style}, text);

export const button = (text, click, style = 'quiet') => h('button', {type: 'button', class: style, click}, text);

export const note = text => h('p', {class: 'note'}, text);

/** A page that shows a passing problem is asked for again. */
export const problem = ({message, isPassing}) =>
  h('p', {class: 'problem', role: 'alert', 'data-passing': isPassing}, message);

export const badge = state => h('span', {class: 'badge', 'data-state': state}, state);

export const count = number => Number(number).toLocaleString('en-US');

export const counted = (number, thing) => `${count(number)} ${thing}${Number(number) === 1 ? '' : 's'}`;

export const time = instant => instant && instant.replace('T', ' ').replace(/(\.\d+)?Z$/, '');

/** Columns are [heading, row => content, class]. A row's key keeps its element across refreshes. */
export function grid(columns, rows, {whenEmpty = 'None.', keyOf} = {}) {
  if (rows.length === 0) return note(whenEmpty);
  const headings = columns.map(([heading, , style]) => h('th', {class: style}, heading));
  const cells = row => columns.map(([heading, cell, style]) =>
    h('td', {class: style, 'data-label': typeof heading === 'string' && heading}, cell(row)));
  return h('div', {class: 'scroll'},
    h('table', {}, h('thead', {}, h('tr', {}, headings)),
      h('tbody', {}, rows.map(row => h('tr', {'data-key': keyOf?.(row)}, cells(row))))));
}

/** Says which items a page shows, between links to its neighbours, each of which may be absent. */
export const pager = (text, previous, next) =>
  h('p', {class: 'pager'},
    previous && h('a', {href: previous}, '‹ Previous page'), h('span', {}, text), next && h('a', {href: next}, 'Next page ›'));

export const span = (first, shown, total) => `${count(first + 1)}–${count(first + shown)} of ${count(total)}`;

/** A form whose fields go to the action, by name. */
export const form = (action, ...fields) =>
  h('form', {
    submit(event) {
      event.preventDefault();
      action(Object.fromEntries(new FormData(event.target)));
    },
  }, fields);
