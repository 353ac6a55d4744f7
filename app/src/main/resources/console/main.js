import {get, hasToken, isUnauthorized, signIn, signOut} from './api.js';
import {h, note, problem, time} from './dom.js';
import {graphPage} from './graph.js';
import {historyPage} from './history.js';
import {operationPage} from './operation.js';
import {overviewPage} from './overview.js';
import {patch} from './patch.js';
import {signInPage} from './signin.js';
import {sqlPage} from './sql.js';
import {tablesPage} from './tables.js';
import {tracePage} from './trace.js';

const REFRESH_MILLIS = 5000;
const HEARTBEAT = {seconds: 4};
const SLOW_MILLIS = 300;
const PAGES = new Map([
  ['', overviewPage],
  ['history', historyPage],
  ['operation', operationPage],
  ['graph', graphPage],
  ['tables', tablesPage],
  ['trace', tracePage],
  ['sql', sqlPage],
]);

const main = document.querySelector('main');
const part = id => document.getElementById(id);

/** What is on the screen: the address that it belongs to, and when it was read. */
let shown = null;
let newest = 0;
let timer;

/**
 * Every few seconds the node is asked whether it lives. The page itself is read again only if it
 * follows the node, or shows a problem that may have passed.
 */
async function show({always, next = REFRESH_MILLIS}) {
  const mine = ++newest;
  clearTimeout(timer);
  const address = addressWithoutToken();
  const [name, query] = address.replace(/^#\/?/, '').split('?');
  const page = PAGES.get(name) ?? overviewPage;
  const parameters = new URLSearchParams(query);
  const isNew = shown?.address !== address;
  const slow = isNew && setTimeout(() => mine === newest && replace(note('Loading…')), SLOW_MILLIS);
  let content, failure;
  try {
    const dataset = await get('v1/dataset', {}, HEARTBEAT);
    part('dataset').textContent = dataset.name;
    document.title = `${dataset.name} · Loadline`;
    if (always || isNew || page.isLive?.(parameters) || main.querySelector('[data-passing]')) {
      content = await page(dataset, parameters);
    }
  } catch (error) {
    failure = error;
  }
  clearTimeout(slow);
  if (mine !== newest) return;
  markTab(name);
  const mustSignIn = failure !== undefined && isUnauthorized(failure);
  part('signout').hidden = !hasToken() || mustSignIn;
  if (mustSignIn) {
    replace(signInPage(failure.problem, () => show({always: true})));
  } else if (failure && (isNew || !failure.isPassing)) {
    replace(problem(failure));
  } else if (content !== undefined) {
    if (isNew) replace(content);
    else patch(main.firstElementChild, h('div', {}, content));
    shown = {address, time: time(new Date().toISOString())};
  }
  sayHowFresh(failure);
  if (!mustSignIn && (!failure || failure.isPassing)) timer = setTimeout(showWhenSeen, next);
}

function replace(content) {
  shown = null;
  main.replaceChildren(h('div', {}, content));
  scrollTo(0, 0);
}

function sayHowFresh(failure) {
  const isStale = Boolean(failure && shown);
  document.body.classList.toggle('stale', isStale);
  part('updated').textContent = shown ? `Updated ${shown.time.split(' ')[1]} UTC` : '';
  part('alarm').textContent = isStale ? `${failure.message} This page is from ${shown.time} UTC, and may be wrong by now.` : '';
}

function markTab(name) {
  for (const link of document.querySelectorAll('nav a')) {
    link.ariaCurrent = link.hash === `#/${name}` ? 'page' : null;
  }
}

function addressWithoutToken() {
  const link = location.hash.match(/^#token=(.*)/);
  if (link) {
    signIn(link[1]);
    history.replaceState(null, '', '#/');
  }
  return location.hash;
}

function showWhenSeen() {
  if (!document.hidden) show({always: false});
}

part('signout').onclick = () => {
  signOut();
  location.reload();
};
part('updated').onclick = () => show({always: true});
document.addEventListener('visibilitychange', () => main.querySelector('[name=token]') || showWhenSeen());
addEventListener('hashchange', () => show({always: true}));
// A watch hears of a pause a moment after its outcome.
addEventListener('changed', () => show({always: true, next: REFRESH_MILLIS / 5}));
show({always: true});
