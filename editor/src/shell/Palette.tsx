import { LocateFixed, SquareFunction } from "lucide-react";
import type { NodeType, Position } from "noiseloom";
import { Fragment, useState, type KeyboardEvent, type ReactNode } from "react";
import { addNode, PARAMETER, type LooseEnd } from "../document/commands";
import { getState } from "../document/state";
import { stemOf } from "../files/paths";
import { reveal } from "../graph/flow";
import { grouped, huesOf, tint } from "../graph/groups";
import { Help } from "../inspector/controls";
import { Dialog } from "./Dialog";
import { closeDialog } from "./dialogs";
import { keywordsOf, settingsFor } from "./keywords";

const pictures = import.meta.glob<string>("../../../docs/images/nodes/*.png", { query: "?url", import: "default", eager: true });
const PICTURES = new Map(Object.entries(pictures).map(([path, url]) => [stemOf(path), url]));
const IN_STACK = "in this stack";

interface Entry extends Pick<NodeType, "name" | "group" | "help" | "keys"> {
  /** More words that find it. */
  words: string;
  hue?: number;
  choose: (settings: Record<string, string>) => void;
}

const wordsOf = (query: string): string[] => query.toLowerCase().split(/[\s_-]+/).filter(Boolean);

function entriesFor(position: Position, end?: LooseEnd): Entry[] {
  const { analysis, scope, diagram } = getState();
  const types = [...(analysis?.types ?? []), ...(analysis?.parameterType && scope === undefined ? [analysis.parameterType] : [])];
  const fits = (type: NodeType): boolean => (scope === undefined || type.name !== scope) && (!end || "port" in end || type.keys.some((key) => key.type.kind === "input"));
  const [offered, hues] = [[...grouped(types).values()].flat().filter(fits), huesOf(analysis?.types ?? [])];
  const nodes = end ? [] : diagram.cards.filter((card) => card.isOwn);
  return [
    ...offered.map((type): Entry => ({
      ...type,
      hue: hues.get(type.group),
      words: type.name === PARAMETER ? "parameter" : keywordsOf(type.keys),
      choose: (settings) => addNode(type.name, settings, position, end),
    })),
    ...nodes.map(({ name, type }) => ({ name, group: IN_STACK, help: `Go to this ${type}`, keys: [], words: "", choose: () => reveal(name) })),
  ];
}

/** The entries that have every word of the query, with those first whose names match best. */
function search(entries: Entry[], query: string): Entry[] {
  const words = wordsOf(query);
  if (words.length === 0) return entries.filter((entry) => entry.group !== IN_STACK);
  const rankOf = (entry: Entry): number => {
    const [name, wanted] = [entry.name.toLowerCase(), words.join("_")];
    const all = `${name} ${entry.group === IN_STACK ? "" : `${entry.words} ${entry.group} ${entry.help}`}`.toLowerCase();
    return [name === wanted, name.startsWith(wanted), name.includes(wanted), words.every((word) => all.includes(word))].indexOf(true);
  };
  return entries.filter((entry) => rankOf(entry) >= 0).sort((a, b) => rankOf(a) - rankOf(b)).slice(0, 100);
}

export function Palette({ position, end }: { position: Position; end?: LooseEnd }): ReactNode {
  const [entries] = useState(() => entriesFor(position, end));
  const [query, setQuery] = useState("");
  const [active, setActive] = useState(0);
  const found = search(entries, query);
  const settingsOf = ({ name, keys }: Entry): Record<string, string> => settingsFor(name, keys, wordsOf(query));
  const choose = (entry?: Entry): void => {
    if (!entry) return;
    closeDialog();
    entry.choose(settingsOf(entry));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Enter") choose(found[active]);
    else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      const next = (active + (event.key === "ArrowDown" ? 1 : found.length - 1)) % Math.max(found.length, 1);
      setActive(next);
      document.getElementById(`entry-${next}`)?.scrollIntoView({ block: "nearest" });
    } else return;
    event.preventDefault();
  };
  return (
    <Dialog title="Add a node" className="palette">
      <input
        data-focus
        role="combobox"
        aria-label="Search"
        aria-expanded
        aria-controls="entries"
        aria-activedescendant={`entry-${active}`}
        placeholder="Search by name or by what it does"
        spellCheck={false}
        value={query}
        onChange={(event) => (setQuery(event.target.value), setActive(0))}
        onKeyDown={onKeyDown}
      />
      <div id="entries" role="listbox" key={query}>
        {found.map((entry, at) => {
          const picture = entry.group === IN_STACK || entry.group === "functions" ? undefined : PICTURES.get(entry.name);
          return (
            <Fragment key={`${entry.group} ${entry.name}`}>
              {query === "" && entry.group !== found[at - 1]?.group && <h3 role="presentation" style={tint(entry.hue)}>{entry.group}</h3>}
              <div id={`entry-${at}`} role="option" aria-label={entry.name} aria-selected={at === active} style={tint(entry.hue)} onPointerMove={() => setActive(at)} onClick={() => choose(entry)}>
                {picture ? <img src={picture} alt="" loading="lazy" /> : <i>{entry.group === IN_STACK ? <LocateFixed /> : <SquareFunction />}</i>}
                <div><b>{[entry.name, ...Object.values(settingsOf(entry))].join(" · ")}</b><p><Help text={entry.help} /></p></div>
                {query !== "" && <span className="card-type">{entry.group}</span>}
              </div>
            </Fragment>
          );
        })}
        {found.length === 0 && <p className="nothing">No node matches.</p>}
      </div>
    </Dialog>
  );
}
