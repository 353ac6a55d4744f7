// What needs a person: the overview's first card.
import {pauseButton, runAgainButton} from './actions.js';
import {badge, button, card, grid, h, link, note, problem, time} from './dom.js';
import {outcomeKey, outcomeLink, shortened} from './outcome.js';

const DISMISSED = 'loadline.dismissed';
const MOST_DISMISSED = 500;
const MOST_SHOWN = 20;
const HELD = new Set(['OVERDUE', 'FAILED', 'STOPPED', 'PAUSED', 'SEALED']);
const BROKEN = new Set(['FAILED', 'UNREACHABLE', 'BLOCKED']);

const dismissed = () => JSON.parse(localStorage.getItem(DISMISSED) ?? '[]');

const nameOf = outcome => `${outcome.time} ${outcome.position}`;

function dismiss(names) {
  localStorage.setItem(DISMISSED, JSON.stringify(names.slice(-MOST_DISMISSED)));
  dispatchEvent(new Event('changed'));
}

const failureItem = (dataset, outcome) => ({
  key: outcomeKey(outcome), state: 'FAILED', what: outcomeLink(outcome), since: outcome.time, why: outcome.errors[0].message,
  actions: [runAgainButton(dataset, outcome), button('Dismiss', () => dismiss([...dismissed(), nameOf(outcome)]))],
});

/** A paused or stopped watch stands for its scopes, and a failed command for its watch's scope. */
function watchItems(dataset, watches, failures) {
  const wholes = new Set(watches.filter(one => one.scope === null && HELD.has(one.state)).map(one => one.watch + one.state));
  const isListed = one => one.state === 'FAILED' && failures.some(({id}) => one.detail.includes(id));
  return watches.filter(one => HELD.has(one.state) && !isListed(one) && (one.scope === null || !wholes.has(one.watch + one.state)))
    .map(({watch, scope, state, oldest, detail}) => ({
      key: [watch, scope, state].join(' '), state, what: [watch, scope].filter(Boolean).join(' '), since: oldest, why: detail,
      actions: state === 'PAUSED' && pauseButton(dataset, watch, true),
    }));
}

/** It has no page of its own, and its remedy comes last. */
const faultItem = (state, what, why) => ({key: what + why, state, what, why, isWhole: true});

/** Each of the answers may be an error, and then nobody is told that all is well. */
export function attentionCard(dataset, answers) {
  const {failures: {failures = [], since, complete} = {}, watches: {watches = []} = {}, segments: {segments = [], faults = []} = {},
    projections: {projections = []} = {}} = answers;
  const gone = new Set(dismissed());
  const open = failures.filter(outcome => !gone.has(nameOf(outcome)));
  const items = [...new Map([
    ...segments.filter(one => one.fault || BROKEN.has(one.state))
      .map(one => faultItem(one.state, `Segment ${one.segment}`, one.fault ?? 'Its commands wait behind a producer’s open transaction.')),
    ...faults.map(fault => faultItem('FAULT', 'The node', fault.detail)),
    ...projections.filter(one => one.fault).map(one => faultItem('FAULT', `Projection ${one.name}`, one.fault)),
    ...watchItems(dataset, watches, failures),
    ...open.slice(0, MOST_SHOWN).map(outcome => failureItem(dataset, outcome)),
  ].map(item => [item.key, item])).values()];
  const unknown = Object.entries(answers).filter(([, answer]) => answer instanceof Error);
  const isAllKnown = unknown.length === 0 && complete;
  return card(['Needs attention', link('All failures', 'history', {status: 'FAILED'}, 'aside')],
    items.length > 0 && grid([
      ['State', item => badge(item.state)],
      ['What', item => item.what, 'wrap'],
      ['Since (UTC)', item => time(item.since)],
      ['Why', item => item.isWhole ? item.why : shortened(item.why), 'wrap'],
      ['', item => h('span', {class: 'actions'}, item.actions), 'number'],
    ], items, {keyOf: item => item.key}),
    items.length === 0 && isAllKnown && h('p', {class: 'calm'}, `Nothing. Failures were checked back to ${time(since)} UTC.`),
    open.length > MOST_SHOWN && note('There are older failures too.'),
    complete === false && note('The history is still being searched for failures.'),
    open.length < failures.length && h('p', {class: 'note'},
      `${failures.length - open.length} dismissed in this browser. `, button('Show again', () => dismiss([]))),
    unknown.map(([name, error]) => problem({...error, message: `The ${name} are unknown. ${error.message}`})));
}
