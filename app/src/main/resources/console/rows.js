// Rows on the screen, and as files.
import {download} from './api.js';
import {button, grid, h, problem} from './dom.js';

const FORMATS = {csv: 'CSV', xlsx: 'Excel', parquet: 'Parquet', jsonl: 'JSON Lines'};

export function cell(value) {
  if (value === null) return h('i', {class: 'null'}, 'null');
  return Array.isArray(value) ? value.join('; ') : String(value);
}

export const columnOf = ({name, type}, show = row => cell(row[name])) =>
  [h('span', {title: type}, name), show, /^(int|long|double|decimal.*)$/.test(type) ? 'number' : 'text'];

export const rowGrid = ({columns, rows}, ...more) =>
  grid([...columns.map(column => columnOf(column)), ...more], rows, {whenEmpty: 'No rows.'});

export const downloadButton = (text, ...file) => button(text, async ({target}) => {
  const card = target.closest('section');
  card.querySelector('.undownloaded')?.remove();
  target.disabled = true;
  await download(...file).catch(({message}) =>
    card.querySelector('h2').after(h('div', {class: 'undownloaded'}, problem({message: `Nothing was saved. ${message}`}))));
  target.disabled = false;
});

export const downloads = (name, path, parameters, body) =>
  h('span', {class: 'downloads'}, 'Download', Object.entries(FORMATS).map(([format, text]) =>
    downloadButton(text, `${name}.${format}`, path, {...parameters, format, spool: true}, body)));
