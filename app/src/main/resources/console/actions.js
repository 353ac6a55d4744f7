// What a token that may write can do. Each function gives a button, or nothing where it does not apply.
import {get, post, sentAt} from './api.js';
import {confirm, review, send} from './dialog.js';
import {button} from './dom.js';
import {asked, scopeText} from './outcome.js';

const LOADS = new Set(['LOAD', 'REPLACE', 'UNLOAD', 'REBUILD']);
const UNDOABLE = new Set(['LOAD', 'REPLACE', 'UNLOAD', 'RESTORE']);

/** What held only for the first sending: who sent it, and the moment at which it looked. */
const OF_ONE_SENDING = ['id', 'actor', 'reason', 'ifUnchangedSince', 'asOf', 'partial', 'missing', 'following'];

async function again({id, position}) {
  const command = await sentAt(position);
  if ((command.id ?? position) !== id) throw new Error(`The command stream no longer has that command at ${position}.`);
  OF_ONE_SENDING.forEach(field => delete command[field]);
  return {...command, id: `retry-of-${position}-${Date.now()}`};
}

export function runAgainButton(dataset, outcome) {
  const {status, command, errors} = outcome;
  return dataset.mayWrite && status === 'FAILED' && LOADS.has(command?.operation) && !command.dryRun
    && errors[0].code !== 'DEADLINE_MISSED'
    && button('Run again…', () => review({
      title: `Run again: ${asked(outcome)}`,
      explanation: 'It reads its sources as they are now.',
      verb: 'Run it',
      command: () => again(outcome),
    }));
}

/** A restore takes only columns for its scope, and a load's scope may also have placeholders. */
async function restoreBefore(dataset, {position, command, tables: touched}) {
  const loaded = dataset.topics.flatMap(topic => topic.tables);
  const tables = (await get('v1/tables')).tables.filter(({name}) => Object.hasOwn(touched, name) && loaded.includes(name));
  const isColumn = key => tables.some(({columns}) => columns.some(({name}) => name === key));
  const scope = Object.entries(command.scope ?? {}).filter(([key]) => isColumn(key));
  return {
    operation: 'RESTORE', to: position, tables: tables.map(({name}) => name),
    ...(scope.length ? {scope: Object.fromEntries(scope)} : {all: true}),
  };
}

function undoButton(dataset, outcome) {
  const {status, command, diff, duplicate} = outcome;
  return dataset.mayWrite && status !== 'FAILED' && UNDOABLE.has(command?.operation) && !diff && !duplicate
    && button('Undo…', () => review({
      title: `Undo: ${asked(outcome)}`,
      explanation: 'It puts the rows in this scope back as they were before the operation. That also undoes every later change to them.',
      verb: 'Undo it',
      command: () => restoreBefore(dataset, outcome),
    }));
}

export const outcomeActions = (dataset, outcome) => [runAgainButton(dataset, outcome), undoButton(dataset, outcome)];

export function sealButton(dataset, scope, isSealed) {
  const verb = isSealed ? 'Unseal' : 'Seal';
  return dataset.mayWrite && button(`${verb}…`, () => review({
    title: `${verb} ${scopeText(scope)}`,
    explanation: isSealed ? 'Its rows can change again, and its derived rows are derived anew.' : 'No command can change its rows, in any table, until it is unsealed.',
    verb,
    command: () => ({operation: verb.toUpperCase(), scope}),
  }));
}

export function pauseButton(dataset, watch, isPaused) {
  const verb = isPaused ? 'Resume' : 'Pause';
  return dataset.mayWrite && button(`${verb}…`, () => confirm({
    title: `${verb} ${watch}`,
    explanation: isPaused ? 'It loads what has come meanwhile.' : 'It loads nothing, on any node, until it is resumed.',
    verb,
    asksWhy: true,
    act: signature => send({operation: verb.toUpperCase(), watch, ...signature}),
  }));
}

export const cancelButton = (dataset, {id, position}) =>
  dataset.mayWrite && position && button('Cancel…', () => confirm({
    title: `Cancel ${id}`,
    explanation: 'The command fails and changes nothing, and the next one runs.',
    verb: 'Cancel the command',
    act: () => post('v1/cancel', {id: position, wait: '5s'}).then(() => null),
  }));
