import {queryOf} from './dom.js';

const TOKEN = 'loadline.token';

/** A node answers for its status at once, or within the 5 seconds that it gives a peer. */
const STATUS_SECONDS = 8;
const READ_SECONDS = 90;

/** The node's refusal, with the fields of its problem. */
export class Refusal extends Error {
  constructor(problem) {
    super(problem.detail);
    Object.assign(this, {problem, isPassing: problem.status === 503});
  }
}

export class NoAnswer extends Error {
  isPassing = true;
}

export const isUnauthorized = error => error.problem?.status === 401;

/** The token lasts as long as the tab. A character that no header can carry would fail every call. */
export const signIn = token => sessionStorage.setItem(TOKEN, token.replace(/[^!-~]/g, '?'));

export const signOut = () => sessionStorage.clear();

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;

// A double would round long integers and decimals, so numbers are kept as they were written.
const asText = (key, value, context) => typeof value === 'number' ? context.source : value;
const asRaw = (key, value, context) => typeof value === 'number' ? JSON.rawJSON(context.source) : value;

const json = reviver => async response => JSON.parse(await response.text(), reviver);

/** With `seconds` null, only the signal ends the wait. */
async function call(path, parameters, {seconds = STATUS_SECONDS, signal, read = json(), body} = {}) {
  const headers = hasToken() ? {Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}`} : {};
  const query = queryOf(parameters);
  const ends = AbortSignal.any([signal, seconds && AbortSignal.timeout(1000 * seconds)].filter(Boolean));
  let response, problem;
  try {
    response = await fetch(path + (query && '?' + query),
      {method: body === undefined ? 'GET' : 'POST', body, headers, signal: ends});
    if (response.ok) return await read(response);
    problem = await response.json();
  } catch (error) {
    if (signal?.aborted) throw new Error('Stopped.');
    if (ends.aborted) throw new NoAnswer(`The node has not answered within ${seconds} seconds.`);
    throw new NoAnswer(response ? 'The answer broke off, so it is not shown.' : 'The node does not answer.');
  }
  throw new Refusal(problem);
}

export const get = (path, parameters = {}, options = {}) => call(path, parameters, options);

/** For what reads the store, and so may wait for a segment or take a while. */
export const find = (path, parameters = {}) => call(path, parameters, {seconds: READ_SECONDS});

export const post = (path, parameters, body = '') => call(path, parameters, {body});

export const tableUrl = (name, part) => `v1/tables/${encodeURIComponent(name)}/${part}`;

/** Rows, with each number as its text. They are spooled, since a browser drops half an answer. */
export const rowsFrom = (path, parameters, options) =>
  call(path, {...parameters, spool: true}, {seconds: READ_SECONDS, read: json(asText), ...options});

/** A command as it was sent. Its numbers can be written again, and not read. */
export const sentAt = position => call('v1/sent', {position}, {read: json(asRaw)});

/** Saves an answer as a file, once it has come whole. */
export async function download(name, path, parameters, body) {
  const file = await call(path, parameters, {seconds: null, body, read: response => response.blob()});
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), {href, download: name}).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}
