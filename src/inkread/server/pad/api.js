// Calls to the server that this file came from.

export class Unreachable extends Error {
  constructor() {
    super("The inkread server cannot be reached. Your ink is kept here; start `inkread pad` again.");
  }
}

/** The language of every request that takes one; empty for the server's own. */
export const settings = { language: "" };

export const inLanguage = (body) => (settings.language ? { language: settings.language, ...body } : body);

export async function call(path, options = {}) {
  const response = await fetch(new URL(`api/${path}`, import.meta.url), options).catch(() => {
    throw new Unreachable();
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ error: `The server failed (${response.status}).` }));
  throw new Error(problem.error);
}

export const send = (path, body) =>
  call(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

export const post = async (path, body) => (await send(path, body)).json();
export const get = async (path) => (await call(path)).json();
export const remove = (path) => call(path, { method: "DELETE" });
