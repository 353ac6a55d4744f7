import {form, h, pageUrl} from './dom.js';

/** A term's column, if it names one value. The node reads several such of one column as any of them. */
const columnOf = term => term.match(/^([^<>=!]*?)\s*=/)?.[1];

/** The values that the terms name for a column. */
export const valuesOf = (where, column) =>
  where.filter(term => columnOf(term) === column).map(term => term.slice(term.indexOf('=') + 1).trim());

const joined = (parts, word) => parts.flatMap((part, index) => index ? [h('span', {class: 'note'}, word), part] : [part]);

/** The terms with the words that join them, and a field for one more. `address` is the page's parameters. */
export function filterForm(address) {
  const {where} = address;
  const chip = term => h('a', {
    class: 'chip', title: 'Remove', href: pageUrl('tables', {...address, where: where.filter(other => other !== term)}),
  }, `${term} ×`);
  const groups = [...Map.groupBy(where, term => columnOf(term) ?? term).values()]
    .map(terms => h('span', {class: terms.length > 1 ? 'terms either' : 'terms'}, joined(terms.map(chip), 'or')));
  return form(({term}) => location.assign(pageUrl('tables', {...address, where: [...new Set([...where, term])]})),
    joined(groups, 'and'),
    h('input', {name: 'term', required: true, 'aria-label': 'Filter', placeholder: 'Column=value, or Column>=value'}),
    h('button', {}, 'Filter'));
}
