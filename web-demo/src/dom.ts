// Builds elements. A string always becomes a text node, so a guest's words are never markup.

type Attributes = Record<string, string | number | boolean | ((event: Event) => void)>;
export type Child = Node | string | false | null | undefined;

function fill<T extends Element>(node: T, attributes: Attributes, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice("on".length), value);
    else if (value !== false) node.setAttribute(name, value === true ? "" : String(value));
  }
  replace(node, ...children);
  return node;
}

export function replace(node: Element, ...children: Child[]): void {
  node.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page lacks #${id}`);
  return found as T;
}

/** `path` is drawn with a round pen on a square of 16. */
export function iconButton(label: string, path: string, onclick: () => void): HTMLButtonElement {
  const icon = svg(
    "svg",
    { viewBox: "0 0 16 16", "aria-hidden": "true" },
    svg("path", { d: path }),
  );
  const attributes = { type: "button", class: "icon", "aria-label": label, title: label, onclick };
  return html("button", attributes, icon);
}

export function checkbox(label: string, checked: boolean, change: (isOn: boolean) => void) {
  const input = html("input", { type: "checkbox", checked, onchange: () => change(input.checked) });
  return html("label", { class: "check" }, input, label);
}

/** Radio buttons in a row, of which the first starts chosen. */
export function choice<Option extends string>(
  name: string,
  options: Option[],
  change: (option: Option) => void,
): HTMLElement {
  const radio = (option: Option, index: number) => {
    const attributes = {
      type: "radio",
      name,
      checked: index === 0,
      onchange: () => change(option),
    };
    return html("label", {}, html("input", attributes), option);
  };
  const group = { class: "choice", role: "radiogroup", "aria-label": name };
  return html("div", group, ...options.map(radio));
}

export function tableOf(headings: string[], rows: string[][]): HTMLElement {
  const row = (tag: "th" | "td", cells: string[]) =>
    html("tr", {}, ...cells.map((cell) => html(tag, {}, cell)));
  const body = html("tbody", {}, ...rows.map((cells) => row("td", cells)));
  return html("table", {}, html("thead", {}, row("th", headings)), body);
}
