// Elements are only ever built from nodes and text, never from markup, so data stays text.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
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

export const card = (title, ...content) => h('section', {}, h('h2', {}, title), content);

export const note = text => h('p', {class: 'note'}, text);

export const problem = error => h('p', {class: 'problem', role: 'alert'}, error.message);

export const badge = state => h('span', {class: 'badge', 'data-state': state}, state);

export const count = number => Number(number).toLocaleString('en-US');

export const time = instant => instant && instant.replace('T', ' ').replace(/(\.\d+)?Z$/, '');

/** Columns are [heading, row => content, class]. */
export function grid(columns, rows, whenEmpty = 'None.') {
  if (rows.length === 0) return note(whenEmpty);
  const headings = columns.map(([heading, , style]) => h('th', {class: style}, heading));
  const cells = row => columns.map(([, cell, style]) => h('td', {class: style}, cell(row)));
  return h('div', {class: 'scroll'},
    h('table', {}, h('thead', {}, h('tr', {}, headings)),
      h('tbody', {}, rows.map(row => h('tr', {}, cells(row))))));
}

/** A form whose fields go to the action, by name. */
export const form = (action, ...fields) =>
  h('form', {
    submit(event) {
      event.preventDefault();
      action(Object.fromEntries(new FormData(event.target)));
    },
  }, fields);
