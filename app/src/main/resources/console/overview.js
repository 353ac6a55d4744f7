import {cancelButton, pauseButton} from './actions.js';
import {get, NoAnswer} from './api.js';
import {attentionCard} from './attention.js';
import {calendars} from './calendar.js';
import {badge, card, count, grid, h, problem, time} from './dom.js';
import {outcomeGrid} from './outcome.js';

const RECENT_OUTCOMES = 6;

/** The overview matters most when a segment is down, so one failing card must not hold up the rest. */
const BRIEFLY = {wait: '2s'};
const PATIENCE_MILLIS = 4000;

const soon = answer => Promise.race([answer, new Promise((_, reject) =>
  setTimeout(reject, PATIENCE_MILLIS, new NoAnswer('No answer yet. A segment may be recovering, or there is much to count.')))]);

const running = ({id, phase, subject, position, since}) =>
  `${id}: ${phase.toLowerCase()} ${subject}${position ? ` (at ${position}, since ${time(since)}) ` : ''}`;

const segmentsGrid = (dataset, {segments}) => grid([
  ['Segment', one => one.segment],
  ['State', one => badge(one.state)],
  ['Owner', one => one.owner?.name],
  ['Standbys', one => one.standbys.map(node => node.name).join(', ')],
  ['Token', one => one.token],
  ['Lag', one => one.lag === null ? 'unknown' : count(one.lag), 'number'],
  ['', one => one.fault ?? (one.running && [running(one.running), cancelButton(dataset, one.running)]), 'wrap'],
], segments);

/** For each watch, a line for each thing that its segments say of it, and then its pending scopes. */
function watchesGrid(dataset, {watches}) {
  const shown = [...Map.groupBy(watches, one => one.watch).values()].flatMap(all => {
    const wholes = [...new Map(all.filter(one => one.scope === null).map(one => [one.state + one.detail, one])).values()];
    const telling = wholes.filter(one => one.state !== 'WATCHING' || one.detail);
    return [...(telling.length ? telling : wholes), ...all.filter(one => one.scope !== null)];
  });
  return shown.length > 0 && grid([
    ['Watch', one => one.watch],
    ['Scope', one => one.scope, 'wrap'],
    ['State', one => badge(one.state)],
    ['Files', one => one.scope !== null && count(one.pendingFiles), 'number'],
    ['Since (UTC)', one => one.scope !== null && time(one.oldest)],
    ['Fires at', one => time(one.firesAt)],
    ['', one => one.detail, 'wrap'],
    ['', one => one.scope === null && pauseButton(dataset, one.watch, one.state === 'PAUSED'), 'number'],
  ], shown, {keyOf: one => `${one.watch} ${one.scope}`});
}

const projectionsGrid = (dataset, {projections}) => projections.length > 0 && grid([
  ['Projection', one => one.name],
  ['Segment', one => one.segment],
  ['State', one => badge(one.state)],
  ['Token', one => one.token],
  ['Lag', one => one.lag !== null && count(one.lag), 'number'],
  ['', one => one.fault ?? (one.replaying && 'Replaying.'), 'wrap'],
], projections);

export async function overviewPage(dataset) {
  const answered = Promise.all([
    soon(get('v1/failures', BRIEFLY)), soon(get('v1/watches')), get('v1/segments'), soon(get('v1/projections')),
    soon(get('v1/seals', BRIEFLY)), soon(get('v1/history', {limit: RECENT_OUTCOMES, ...BRIEFLY})),
  ].map(answer => answer.catch(error => error)));
  const marks = answered.then(([{failures}, {watches}, , , {seals}]) => ({failures, watches, seals}));
  const dates = await calendars(dataset, marks, BRIEFLY, soon);
  const [failures, watches, segments, projections, seals, recent] = await answered;
  watches.watches?.sort((a, b) => a.watch.localeCompare(b.watch) || (a.scope ?? '').localeCompare(b.scope ?? ''));
  const cardOf = (title, answer, show) => {
    const content = answer instanceof Error ? problem(answer) : show(dataset, answer);
    return content && card(title, content);
  };
  return [
    attentionCard(dataset, {failures, watches, segments, projections, seals}),
    dates,
    cardOf('Last operations', recent, () => outcomeGrid(recent.history, 'Nothing has run.')),
    cardOf('Watches', watches, watchesGrid),
    h('div', {class: 'pair'}, cardOf('Segments', segments, segmentsGrid), cardOf('Projections', projections, projectionsGrid)),
  ];
}

overviewPage.isLive = () => true;
