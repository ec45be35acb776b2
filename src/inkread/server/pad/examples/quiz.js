// A quiz in which `choices` turns any scrawl into one of the known cities.

import { post } from "../api.js";
import { byId } from "../dom.js";
import { entry } from "../entry.js";

const CAPITALS = {
  Portugal: "Lisbon", Norway: "Oslo", Kenya: "Nairobi", Peru: "Lima", Canada: "Ottawa", Poland: "Warsaw",
  Japan: "Tokyo", Egypt: "Cairo", Iceland: "Reykjavík", Australia: "Canberra", Ireland: "Dublin",
};
// With only the right answers to choose from, a wrong city would be bent into a right one.
const CITIES = [...Object.values(CAPITALS), "Porto", "Bergen", "Mombasa", "Toronto", "Kraków", "Osaka", "Sydney", "Cork"];
const countries = Object.keys(CAPITALS);
let [asked, right] = [0, 0];

const country = () => countries[asked % countries.length];
const ask = () => (byId("question").textContent = `What is the capital of ${country()}?`);

entry(byId("entry"), {
  read: (strokes) => post("read-line", { strokes, choices: CITIES }),
  preview: () => {},
  enter({ text, confidence }) {
    if (confidence < 0.2) {
      byId("verdict").textContent = "That is no city I know. Try again.";
      return;
    }
    const answer = CAPITALS[country()];
    right += text === answer;
    asked += 1;
    byId("verdict").textContent = `${text === answer ? `Yes, ${text}.` : `Not ${text}, but ${answer}.`} ${right} of ${asked} so far.`;
    ask();
  },
});
ask();
