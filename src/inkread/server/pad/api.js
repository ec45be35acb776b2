// Calls to the server that this file came from.

export class Unreachable extends Error {
  constructor() {
    super("The inkread server cannot be reached. Your ink is kept here; start `inkread pad` again.");
  }
}

/** The token is from an earlier run. Opening the new link in any tab mends that. */
class Locked extends Unreachable {
  message = "The inkread server has a new token. Your ink is kept here; open the link that `inkread pad` gives.";
}

/** `language` is that of every request that takes one; empty for the server's own. `token` is for pages of other origins. */
export const settings = { language: "", token: "" };

const ownPage = new URL(import.meta.url).origin === location.origin;

function request(path, token, options = {}) {
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  return fetch(new URL(`api/${path}`, import.meta.url), { ...options, headers }).catch(() => {
    throw new Unreachable();
  });
}

/** Move the link's token to storage that, unlike a cookie, no other port of this machine gets. */
export async function keepToken() {
  const token = new URLSearchParams(location.search).get("token");
  if (!token) return;
  if ((await request("info", token)).ok) localStorage.token = token;
  history.replaceState(null, "", location.pathname + location.hash);
}

export const inLanguage = (body) => (settings.language ? { language: settings.language, ...body } : body);

export async function call(path, options = {}) {
  const token = ownPage ? localStorage.token : settings.token;
  const response = await request(path, token, options);
  if (response.ok) return response;
  if (response.status === 401 && ownPage && token) throw new Locked();
  const problem = await response.json().catch(() => ({ error: `The server failed (${response.status}).` }));
  throw new Error(problem.error);
}

export const send = (path, body) =>
  call(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

export const post = async (path, body) => (await send(path, body)).json();
export const get = async (path) => (await call(path)).json();
export const remove = (path) => call(path, { method: "DELETE" });
