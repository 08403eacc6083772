// The session's token. Each tab keeps it for as long as it is open, and a new tab asks the others for it.
//
// The browser lets only pages of this address and profile onto the channel. The token is in no cookie, which other
// servers on the host would get, and in no storage that outlasts the tabs.

const KEY = "session";
const tabs = new BroadcastChannel("session");
/** Tabs of an earlier `ctx ui` on this port may still be open, and offer theirs. */
const refused = new Set();
/** Only a token that works is passed on, and only one that does not is replaced. */
let hasWorked = false;
let onOffer = () => {};

tabs.addEventListener("message", ({ data }) => {
  if (data.asks && hasWorked) offer();
  if (!data.token || hasWorked || data.token === sessionToken() || refused.has(data.token)) return;
  keepSession(data.token);
  onOffer();
});

function offer() {
  tabs.postMessage({ token: sessionToken() });
}

/** @returns {string} */
export function sessionToken() {
  return sessionStorage.getItem(KEY) ?? "";
}

/** @param {string} token */
export function keepSession(token) {
  sessionStorage.setItem(KEY, token);
}

/**
 * @param {string} token
 * @param {boolean} isAccepted What the server has just made of it.
 */
export function noteVerdict(token, isAccepted) {
  if (!isAccepted) refused.add(token);
  if (token !== sessionToken()) return;
  if (isAccepted && !hasWorked) offer();
  if (!isAccepted) tabs.postMessage({ asks: true });
  hasWorked = isAccepted;
}

/** @param {() => void} listener Called when another tab has given this one a token. */
export function whenOffered(listener) {
  onOffer = listener;
}
