// What the pad keeps in this browser. Each item is a record of its own, so a stroke is one small write.

const SHELVES = ["strokes", "corrections", "misread", "collected", "files"];

const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(new Error(`This browser cannot store your ink: ${request.error}`));
  });

const opening = indexedDB.open("inkread", 2);
opening.onupgradeneeded = () => {
  const missing = SHELVES.filter((name) => !opening.result.objectStoreNames.contains(name));
  for (const name of missing) opening.result.createObjectStore(name, { keyPath: "id" });
};
const database = done(opening);

export async function load(shelf) {
  return done((await database).transaction(shelf).objectStore(shelf).getAll());
}

export async function find(shelf, id) {
  return done((await database).transaction(shelf).objectStore(shelf).get(id));
}

export async function store(shelf, added, removed = []) {
  const transaction = (await database).transaction(shelf, "readwrite");
  for (const item of removed) transaction.objectStore(shelf).delete(item.id);
  for (const item of added) transaction.objectStore(shelf).put(item);
  transaction.commit();
  return done(transaction);
}

let latest = 0;

/** Ids grow with time, so stored items come back in the order in which they were made. */
export const newId = () => (latest = Math.max(latest + 1, Date.now() * 1000 + Math.floor(Math.random() * 500)));
