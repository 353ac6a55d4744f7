// A refresh changes only what differs, so that selection, focus, scrolling and typed text stay.

const HANDLERS = ['onclick', 'onsubmit', 'onkeydown', 'onchange'];

const isSame = (one, other) => one.nodeName === other.nodeName && one.dataset?.key === other.dataset?.key;

/** Makes `shown` equal to `wanted`, whose nodes it may take. */
export function patch(shown, wanted) {
  if (shown.nodeType === Node.TEXT_NODE) {
    if (shown.data !== wanted.data) shown.data = wanted.data;
    return;
  }
  for (const name of shown.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const {name, value} of wanted.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
  for (const name of HANDLERS) shown[name] = wanted[name];
  patchChildren(shown, wanted);
}

/** No node is ever moved, since that would end a selection in it. */
function patchChildren(shown, wanted) {
  const rest = [...shown.childNodes];
  for (const child of [...wanted.childNodes]) {
    const at = rest.findIndex(old => isSame(old, child));
    if (at < 0) {
      shown.insertBefore(child, rest[0] ?? null);
    } else {
      rest.splice(0, at).forEach(old => old.remove());
      patch(rest.shift(), child);
    }
  }
  rest.forEach(old => old.remove());
}
