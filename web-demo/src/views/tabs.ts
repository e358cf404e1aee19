// Tabs that work by keyboard. A panel is built when it is first shown.

import { html, replace } from "../dom.ts";

interface Tab {
  button: HTMLButtonElement;
  panel: HTMLElement;
  build: (() => Node) | null;
}

export class Tabs<Name extends string> {
  readonly element: HTMLElement;
  private readonly tabs = new Map<Name, Tab>();
  selected: Name;

  constructor(names: [Name, ...Name[]]) {
    const list = html("div", { role: "tablist", "aria-label": "Views" });
    this.element = html("div", { class: "tabs" }, list);
    names.forEach((name, index) => {
      const [id, panelId] = [`tab-${index}`, `panel-${index}`];
      const onclick = () => this.select(name);
      const button = html("button", { role: "tab", id, "aria-controls": panelId, onclick }, name);
      const panel = html("div", {
        role: "tabpanel",
        id: panelId,
        "aria-labelledby": id,
        tabindex: 0,
      });
      button.onkeydown = ({ key }) => {
        const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[key];
        if (target === undefined) return;
        this.select(names.at(target % names.length)!);
        this.tabs.get(this.selected)!.button.focus();
      };
      list.append(button);
      this.element.append(panel);
      this.tabs.set(name, { button, panel, build: null });
    });
    this.select((this.selected = names[0]));
  }

  fill(name: Name, build: () => Node, badge = 0): void {
    const tab = this.tabs.get(name)!;
    tab.build = build;
    tab.panel.replaceChildren();
    replace(tab.button, name, badge > 0 && html("span", { class: "badge" }, String(badge)));
    this.select(this.selected);
  }

  select(selected: Name): void {
    this.selected = selected;
    for (const [name, tab] of this.tabs) {
      const isSelected = name === selected;
      tab.button.ariaSelected = String(isSelected);
      tab.button.tabIndex = isSelected ? 0 : -1;
      tab.panel.hidden = !isSelected;
      if (!isSelected || !tab.build) continue;
      tab.panel.replaceChildren(tab.build());
      tab.build = null;
    }
  }
}
