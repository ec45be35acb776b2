// A very small Scheme: numbers, arithmetic, define, lambda and if.

const fold = (step, unit) => (...values) => (values.length > 1 ? values : [unit, ...values]).reduce(step);

export const BUILT_IN = {
  "+": fold((a, b) => a + b, 0),
  "-": fold((a, b) => a - b, 0),
  "*": fold((a, b) => a * b, 1),
  "/": fold((a, b) => a / b, 1),
  "=": (a, b) => a === b,
  "<": (a, b) => a < b,
};
export const KEYWORDS = ["define", "lambda", "if"];

/** The finished expressions, and the lists that are still open, outermost first. */
export function parse(tokens) {
  const stack = [[]];
  for (const token of tokens) {
    if (token === "(") stack.push([]);
    else if (token === ")") stack.at(-2).push(stack.pop());
    else stack.at(-1).push(/^\d+$/.test(token) ? Number(token) : token);
  }
  return { finished: stack[0], open: stack.slice(1) };
}

/** The kinds of token that may come next. */
export function expected(tokens) {
  const { open } = parse(tokens);
  const [list, outer] = [open.at(-1), open.at(-2)];
  const value = ["(", "number", "name"];
  if (!list) return value;
  if (outer?.length === 1 && ["define", "lambda"].includes(outer[0])) return list.length ? ["name", ")"] : ["name"];
  if (!list.length) return ["(", "keyword", "operator", "name"];
  if (list.length === 1 && list[0] === "define") return ["(", "name"];
  if (list.length === 1 && list[0] === "lambda") return ["("];
  const length = { define: 3, lambda: 3, if: 4 }[list[0]];
  return !length ? [...value, ")"] : list.length < length ? value : [")"];
}

export function evaluate(expression, scope) {
  if (typeof expression === "number") return expression;
  if (typeof expression === "string") {
    if (expression in scope) return scope[expression];
    throw new Error(`${expression} has no value`);
  }
  const [head, first, second, third] = expression;
  if (head === "if") return evaluate(evaluate(first, scope) === false ? third : second, scope);
  if (head === "lambda") {
    return (...values) => evaluate(second, Object.assign(Object.create(scope), ...first.map((name, at) => ({ [name]: values[at] }))));
  }
  if (head === "define") {
    const [name, value] = Array.isArray(first) ? [first[0], ["lambda", first.slice(1), second]] : [first, second];
    scope[name] = evaluate(value, scope);
    return undefined;
  }
  const [procedure, ...values] = expression.map((part) => evaluate(part, scope));
  if (typeof procedure !== "function") throw new Error(`${head} is not a function`);
  return procedure(...values);
}
