// How the console changes anything: in a dialog, after a dry run where rows are at stake.
import {get, NoAnswer, post} from './api.js';
import {button, form, grid, h, note, pageUrl, problem} from './dom.js';
import {addressOf, diffGrid} from './outcome.js';
import {differences} from './trace.js';

const ACTOR = 'loadline.actor';
const POLL_MILLIS = 500;
const ERRORS_SHOWN = 5;
const BAD_ROWS = new Set(['BAD_ROW', 'BAD_VALUE', 'DUPLICATE_KEY']);

/** Sends a command, and waits for its outcome for as long as the node says that it will come. */
export async function send(command) {
  let answer = await post('v1/commands', {wait: '2s'}, JSON.stringify(command));
  while (answer.status === 'PENDING') {
    await new Promise(resolve => setTimeout(resolve, POLL_MILLIS));
    answer = await get('v1/commands', {id: answer.position}).catch(error => {
      if (!['WAITING', 'RUNNING', 'CANCELLED'].includes(error.problem?.state)) throw error;
      return answer;
    });
  }
  return answer;
}

/** Gives a function that fills the dialog, and one that closes it. */
function open({title, explanation}) {
  const body = h('div');
  const close = () => dialog.close();
  const dialog = h('dialog', {'aria-label': title, close: () => dialog.remove()},
    h('h2', {}, title, button('Close', close)), note(explanation), body);
  document.body.append(dialog);
  addEventListener('hashchange', close, {once: true});
  dialog.showModal();
  return {close, fill: (...content) => body.replaceChildren(h('div', {}, content))};
}

const signatureFields = () => [
  h('input', {name: 'reason', required: true, maxlength: 2000, pattern: '.*\\S.*', class: 'long', 'aria-label': 'Reason', placeholder: 'Reason'}),
  h('input', {name: 'actor', required: true, maxlength: 256, value: localStorage.getItem(ACTOR), 'aria-label': 'Your name', placeholder: 'Your name'}),
];

/** The form that commits. `act` gives an outcome or null, and `then` takes one that has not failed. */
function commitForm(dialog, {verb, asksWhy, act, then, retry}) {
  const commit = async signature => {
    if (asksWhy) localStorage.setItem(ACTOR, signature.actor);
    dialog.fill(note('Running… It goes on if you close this.'));
    try {
      const outcome = await act(signature);
      if (outcome?.status === 'FAILED') return dialog.fill(failure(outcome), retry);
      dialog.close();
      then?.(outcome);
    } catch (error) {
      dialog.fill(problem(error), error instanceof NoAnswer && note('It may still run. Look in the history before you try again.'));
    } finally {
      dispatchEvent(new Event('changed'));
    }
  };
  return form(commit, asksWhy && signatureFields(), h('button', {}, verb));
}

function failure({errors}) {
  const [cause] = errors;
  return [
    problem({message: cause.code === 'CONFLICT' ? `Something has changed since the dry run, so nothing was done. ${cause.message}` : cause.message}),
    badRows(errors),
  ];
}

function badRows(errors) {
  const rows = errors.filter(error => error.row != null);
  return rows.length > 0 && grid(
    [['File', error => error.file, 'wrap'], ['Line', error => error.line, 'number'], ['Bad row', error => error.row, 'wrap code']],
    rows.slice(0, ERRORS_SHOWN));
}

/** For what changes no rows. */
export function confirm(action) {
  const dialog = open(action);
  dialog.fill(commitForm(dialog, action));
}

/** Shows what a command would change, and commits it only if its scope is still as the dry run found it. */
export function review(action) {
  const dialog = open(action);
  const tryOut = async (changes = {}) => {
    dialog.fill(note('A dry run is finding out what would change…'));
    const retry = button('Try it out again', () => tryOut(changes));
    try {
      const command = {...await action.command(), ...changes};
      const trial = await send({...command, id: undefined, dryRun: true, showDiff: true, actor: 'console'});
      if (trial.status === 'FAILED') {
        return dialog.fill(note('The dry run failed, and nothing has changed.'), failure(trial),
          BAD_ROWS.has(trial.errors[0].code) && form(({most}) => tryOut({maxRejects: Number(most)}),
            h('input', {name: 'most', type: 'number', min: 1, required: true, 'aria-label': 'Bad rows to allow', placeholder: 'Bad rows to allow'}),
            h('button', {class: 'quiet'}, 'Try it out without them')),
          retry);
      }
      dialog.fill(preview(trial), await differences(trial), commitForm(dialog, {
        verb: action.verb, asksWhy: true, retry,
        act: signature => send({...command, ...signature, ifUnchangedSince: trial.token}),
        then: outcome => location.assign(pageUrl('operation', addressOf(outcome))),
      }));
    } catch (error) {
      dialog.fill(problem(error), retry);
    }
  };
  tryOut();
}

function preview({diff = {}, errors, sources}) {
  const changes = Object.values(diff).some(({inserted, updated, removed}) => inserted + updated + removed > 0);
  const rejected = sources.reduce((sum, source) => sum + source.rejected, 0);
  return [
    changes ? diffGrid(diff) : h('p', {}, 'It changes no row.'),
    errors.length > 0 && [h('p', {}, `Bad rows that it leaves out: ${Math.max(rejected, errors.length)}`), badRows(errors)],
  ];
}
