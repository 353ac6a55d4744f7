import {card, count, h, note, pageUrl, svg} from './dom.js';

const WIDTH = 168;
const HEIGHT = 44;
const COLUMN = WIDTH + 56;
const ROW = HEIGHT + 18;
const LONGEST_NAME = 21;

function partsOf(dataset) {
  const nodes = new Map();
  const add = (kind, {name}) => nodes.set(`${kind} ${name}`, {kind, name, inputs: []});
  const link = (from, to) => nodes.get(to).inputs.push(nodes.get(from));
  dataset.topics.forEach(topic => add('topic', topic));
  dataset.tables.forEach(table => add('table', table));
  dataset.triggers.forEach(trigger => add('trigger', trigger));
  for (const {name, tables} of dataset.topics) {
    tables.forEach(table => link(`topic ${name}`, `table ${table}`));
  }
  for (const {name, inputs, outputs} of dataset.triggers) {
    inputs.forEach(table => link(`table ${table}`, `trigger ${name}`));
    outputs.forEach(table => link(`trigger ${name}`, `table ${table}`));
  }
  return [...nodes.values()];
}

/** Puts each node in the column after its inputs. An edge that closes a loop does not count. */
function place(nodes) {
  const columnOf = (node, path) => {
    if (node.column === undefined) {
      const inputs = node.inputs.filter(input => !path.includes(input));
      const loops = input => input.kind === 'trigger' && input.inputs.includes(node);
      node.column = Math.max(node.kind === 'topic' ? 0 : 1,
        ...inputs.filter(input => !loops(input)).map(input => columnOf(input, [...path, node]) + 1));
    }
    return node.column;
  };
  const columns = Map.groupBy(nodes, node => columnOf(node, []));
  for (const column of [...columns.keys()].sort((a, b) => a - b)) {
    const wanted = node => Math.min(Infinity, ...node.inputs.map(input => input.row ?? Infinity));
    let free = 0;
    for (const node of columns.get(column).toSorted((a, b) => wanted(a) - wanted(b) || 0)) {
      node.row = Math.max(free, Number.isFinite(wanted(node)) ? wanted(node) : 0);
      free = node.row + 1;
    }
  }
}

function edge(from, to) {
  const [x1, y1] = [from.column * COLUMN + WIDTH, from.row * ROW + HEIGHT / 2];
  const [x2, y2] = [to.column * COLUMN, to.row * ROW + HEIGHT / 2];
  const dip = x2 < x1 ? ROW : 0;
  return svg('path', {
    d: `M${x1} ${y1} C${x1 + 32} ${y1 + dip} ${x2 - 32} ${y2 + dip} ${x2} ${y2} m-7 -4 l7 4 l-7 4`,
  });
}

function box(node, detail, idle) {
  const letters = [...node.name];
  const name = letters.length > LONGEST_NAME ? letters.slice(0, LONGEST_NAME - 1).join('') + '…' : node.name;
  const shape = svg('g', {
      class: `${node.kind}${idle ? ' idle' : ''}`,
      transform: `translate(${node.column * COLUMN} ${node.row * ROW})`,
    },
    svg('title', {}, node.name),
    svg('rect', {width: WIDTH, height: HEIGHT, rx: node.kind === 'table' ? 3 : 14}),
    svg('text', {x: 12, y: 19}, name),
    svg('text', {x: 12, y: 35, class: 'detail'}, detail ? `${node.kind} · ${detail}` : node.kind));
  return node.kind === 'table' ? svg('a', {href: pageUrl('tables', {table: node.name})}, shape) : shape;
}

function workOn({kind, name}, outcome) {
  if (kind === 'table') {
    const rows = Object.hasOwn(outcome.tables, name) && outcome.tables[name];
    return rows && `+${count(rows.written)} −${count(rows.deleted)}`;
  }
  const step = outcome.steps.find(step => step.kind === kind && step.name === name);
  return step && `${count(step.millis)} ms`;
}

/** Topics, tables and triggers. With an outcome, each shows what that operation did there. */
export function graph(dataset, outcome) {
  const nodes = partsOf(dataset);
  place(nodes);
  const width = Math.max(...nodes.map(node => node.column)) * COLUMN + WIDTH + 40;
  const height = (Math.max(...nodes.map(node => node.row)) + 1) * ROW + 10;
  const boxes = nodes.map(node => {
    const work = outcome && workOn(node, outcome);
    return box(node, work, outcome && !work);
  });
  return h('div', {class: 'scroll'},
    svg('svg', {class: 'graph', width, height, viewBox: `-2 -2 ${width} ${height}`},
      nodes.map(node => node.inputs.map(input => edge(input, node))), boxes));
}

export const graphPage = dataset =>
  card('Topics, tables and triggers', graph(dataset),
    note('An operation in the history shows this graph with its step times.'));
