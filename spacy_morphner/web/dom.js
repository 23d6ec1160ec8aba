// Children that are strings become text nodes, so nothing a user typed is ever read as markup.
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function row(tag, cells, firstNumber = cells.length) {
  const made = cells.map((cell, i) => element(tag, { className: i < firstNumber ? "" : "number" }, cell));
  return element("tr", {}, ...made);
}
