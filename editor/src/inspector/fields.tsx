// The editor of each type of value in the catalogue.
import { Plus, RotateCcw, X } from "lucide-react";
import type { Choice, Interval, Key, Path, Range, Value, ValueType } from "noiseloom";
import { createContext, use, useState, type ReactNode } from "react";
import { SeedField, Slider, TextField, ValueField } from "./controls";
import { CurveEditor, type Point } from "./CurveEditor";
import { isTable, scaleFor, textOf } from "./values";

/** The id of the list of names that an input may read. */
export const NAMES_LIST = "input-names";
/** How many items of a list are drawn at first, and with each "More". */
const PAGE = 48;
const ANY: Interval = { excludesLow: false };
const UNTYPED: ValueType = { kind: "other" };

export interface Owner {
  set: (path: Path, value: Value | undefined, gesture?: symbol) => void;
  /** The user points at a key, or with none has left it. */
  explain: (key?: Key) => void;
  /** The node is a formula and nothing else, so that gets a large field. */
  isFormula: boolean;
  /** Inside a function, its arguments may stand for settings. */
  argumentNames: string[];
}

export const OwnerContext = createContext<Owner>({ set: () => {}, explain: () => {}, isFormula: false, argumentNames: [] });

interface Props {
  path: Path;
  value: Value | undefined;
  /** What leaving it out means. */
  usual?: Value;
}

const labelOf = (path: Path): string => path.map((part) => (typeof part === "number" ? part + 1 : part)).join(" ");

/** As the library compares keywords. */
const folded = (word: Value | undefined): string => textOf(word).toLowerCase().replace(/[ _-]/g, "");

function NumberField({ path, value, usual, interval, isWhole = false, list }: Props & { interval: Interval; isWhole?: boolean; list?: string }): ReactNode {
  const { set } = use(OwnerContext);
  const [label, shown, anchor] = [labelOf(path), value ?? usual, typeof usual === "number" ? usual : undefined];
  const onChange = (next: Value | undefined, gesture?: symbol): void => set(path, next, gesture);
  const isNumber = typeof shown === "number";
  return (
    <>
      {isNumber && <Slider label={label} value={shown} scaleOf={(at) => scaleFor(interval, isWhole, at, anchor)} onChange={onChange} />}
      <ValueField className={isNumber ? "number" : "code"} label={label} value={value} placeholder={textOf(usual)} list={isNumber ? undefined : list} onChange={onChange} />
    </>
  );
}

function Menu({ path, value, usual, choices }: Props & { choices: Choice[] }): ReactNode {
  const { set, argumentNames } = use(OwnerContext);
  const choiceOf = (word: Value | undefined): string =>
    choices.find((it) => [it.name, ...it.aliases].some((name) => folded(name) === folded(word)))?.name ?? textOf(word);
  const chosen = choiceOf(value ?? usual);
  const others = new Set([...(usual === undefined ? [""] : []), ...argumentNames, chosen].filter((name) => !choices.some((it) => it.name === name)));
  const wordOf = (name: string): Value | undefined => (name === "true" || name === "false" ? name === "true" : name || undefined);
  return (
    <select aria-label={labelOf(path)} value={chosen} onChange={(event) => set(path, wordOf(event.target.value))}>
      {choices.map(({ name, help }) => <option key={name} title={help}>{name}</option>)}
      {[...others].map((name) => <option key={name} value={name}>{name || "(not set)"}</option>)}
    </select>
  );
}

const FLAGS: Choice[] = ["true", "false"].map((name) => ({ name, aliases: [], help: "" }));

/** A few numbers side by side. Typing one sets them all, as the key may be absent or one number for all. */
function Tuple({ path, value, usual, length, optional = 0 }: Props & { length: number; optional?: number }): ReactNode {
  const { set } = use(OwnerContext);
  const whole = value ?? usual;
  const parts = Array.from({ length }, (_, at) => (Array.isArray(whole) ? whole[at] : whole));
  const change = (at: number, part: Value | undefined): void => {
    const next = parts.with(at, part);
    const kept = next.filter((it, index) => it !== undefined || index < length - optional);
    set(path, next.every((it) => it === undefined) ? undefined : kept.map((it) => it ?? 0));
  };
  return parts.map((part, at) => (
    <ValueField key={at} label={labelOf([...path, at])} value={part} onChange={(next) => change(at, next)} />
  ));
}

/** What may follow the last item of a rising list. */
function following(items: Value[]): Value {
  const [before, last = 0] = [items.at(-2), items.at(-1)];
  if (Array.isArray(last)) return last.map((part, at) => (at === 0 ? following(items.map((it) => (Array.isArray(it) ? (it[0] ?? 0) : 0))) : part));
  return typeof last === "number" ? Number((last + (typeof before === "number" ? last - before || 1 : 1)).toPrecision(7)) : 0;
}

interface ListProps extends Props {
  count: Range;
  next: (items: Value[]) => Value;
  children: (item: Props) => ReactNode;
}

function List({ path, value, usual, count: [fewest, most], next, children }: ListProps): ReactNode {
  const owner = use(OwnerContext);
  const [shown, setShown] = useState(PAGE);
  const whole = value ?? usual;
  const items = Array.isArray(whole) ? whole : [];
  // The file has no list to change an item of, so the first change writes it whole.
  const set: Owner["set"] = value !== undefined ? owner.set : (at, item, gesture) =>
    owner.set(path, items.toSpliced(Number(at[path.length]), 1, ...(item === undefined ? [] : [item])), gesture);
  return (
    <div className="list">
      <OwnerContext value={{ ...owner, set }}>
        {items.slice(0, shown).map((item, at) => (
          <div className={isTable(item) ? "item table" : "item"} key={at}>
            {children({ path: [...path, at], value: item })}
            <button className="quiet icon" aria-label={`Remove ${labelOf([...path, at])}`} disabled={items.length <= fewest} onClick={() => set([...path, at], undefined)}><X /></button>
          </div>
        ))}
      </OwnerContext>
      {items.length > shown && <button onClick={() => setShown(shown + PAGE)}>More</button>}
      <button className="quiet" aria-label={`Add to ${labelOf(path)}`} disabled={items.length >= most} onClick={() => set([...path, items.length], next(items))}><Plus />Add</button>
    </div>
  );
}

const isPoint = (item: Value): item is Point => Array.isArray(item) && item.length === 2 && item.every(Number.isFinite);

function Points({ count, ...props }: Props & { count: Range }): ReactNode {
  const { set } = use(OwnerContext);
  const { path, value, usual } = props;
  const points = value ?? usual;
  const isDrawable = Array.isArray(points) && points.length > 0 && points.length <= count[1] && points.every(isPoint);
  return (
    <>
      {isDrawable && (
        <CurveEditor
          points={points}
          count={count}
          onPoints={(next, gesture) => set(path, next, gesture)}
          onPoint={(at, point, gesture) => set(path, points.toSpliced(at, 1, ...(point ? [point] : [])), gesture)}
        />
      )}
      <List {...props} count={count} next={following}>{(item) => <Tuple {...item} length={2} />}</List>
    </>
  );
}

/** A value that the catalogue does not describe, such as the tables of a `biomes` node, edited by its own shape. */
function Untyped(props: Props): ReactNode {
  const { path, value, usual } = props;
  const shown = value ?? usual;
  if (typeof shown === "boolean") return <Menu {...props} choices={FLAGS} />;
  if (isTable(value)) return <Keys path={path} values={value} keys={[]} />;
  if (!Array.isArray(shown)) return <NumberField {...props} interval={ANY} list={NAMES_LIST} />;
  if (isShortList(shown)) return <Tuple {...props} length={shown.length} />;
  return <List {...props} count={[0, Infinity]} next={(items) => items.at(-1) ?? 0}>{(item) => <Untyped {...item} />}</List>;
}

const isShortList = (list: Value[]): boolean => list.length > 0 && list.length <= 3 && list.every((it) => typeof it !== "object");

function Field({ type, ...props }: Props & { type: ValueType }): ReactNode {
  const { set, isFormula } = use(OwnerContext);
  const { path, value, usual } = props;
  const plain = { label: labelOf(path), value, placeholder: textOf(usual), onChange: (next: Value | undefined) => set(path, next) };
  // Inside a function, the name of an argument may stand for a list.
  if (typeof value === "string" && !["input", "keyword", "flag", "text", "seed"].includes(type.kind)) return <ValueField {...plain} className="code" />;
  switch (type.kind) {
    case "input":
      if (isFormula) return <ValueField {...plain} className="code formula" isMultiline />;
      return <NumberField {...props} interval={ANY} list={NAMES_LIST} />;
    case "number":
      return <NumberField {...props} interval={type} />;
    case "whole":
      return <NumberField {...props} interval={{ ...ANY, low: type.range[0], high: type.range[1] }} isWhole />;
    case "seed":
      return <SeedField {...plain} />;
    case "text":
      return <TextField label={plain.label} text={textOf(value)} onCommit={(text) => set(path, text || undefined)} />;
    case "flag":
      return <Menu {...props} choices={FLAGS} />;
    case "keyword":
      return <Menu {...props} choices={type.choices} />;
    case "vector":
      return <Tuple {...props} length={3} />;
    case "periods":
      return <Tuple {...props} length={type.axes} />;
    case "size":
      return <Tuple {...props} length={3} optional={1} />;
    case "points":
      return <Points {...props} count={type.count} />;
    case "numbers":
      if (isPair(type)) return <Tuple {...props} length={2} />;
      return <List {...props} count={type.count} next={following}>{(item) => <NumberField {...item} interval={ANY} />}</List>;
    case "inputs":
      return <List {...props} count={type.count} next={() => 0}>{(item) => <NumberField {...item} interval={ANY} list={NAMES_LIST} />}</List>;
    case "places":
      return <List {...props} count={type.count} next={following}>{(item) => <Untyped {...item} />}</List>;
    case "tables": {
      const blank = Object.fromEntries(type.keys.filter((key) => key.required).map((key) => [key.name, 0]));
      const keysOf = (item: Props): ReactNode => <Keys path={item.path} values={isTable(item.value) ? item.value : {}} keys={type.keys} />;
      return <List {...props} count={[1, Infinity]} next={() => blank}>{keysOf}</List>;
    }
    case "other":
      return <Untyped {...props} />;
  }
}

const isPair = (type: ValueType): boolean => type.kind === "numbers" && type.count[0] === 2 && type.count[1] === 2;

function isWide(type: ValueType, value: Value | undefined): boolean {
  if (type.kind === "other") return isTable(value) || (Array.isArray(value) && !isShortList(value));
  return ["points", "numbers", "inputs", "places", "tables"].includes(type.kind) && !isPair(type);
}

/** A row for each key that applies, and for each value that has no key. */
export function Keys({ path, values, keys }: { path: Path; values: Record<string, Value>; keys: Key[] }): ReactNode {
  const { set, explain, isFormula, argumentNames } = use(OwnerContext);
  const [shown, setShown] = useState(PAGE);
  const given = new Map(Object.entries(values));
  const applies = ({ name, condition }: Key): boolean => {
    if (!condition || given.has(name)) return true;
    const other = given.get(condition.key);
    if (other === undefined) return false;
    return !condition.keyword || folded(other) === folded(condition.keyword) || argumentNames.includes(textOf(other));
  };
  const unknown = [...given.keys()].filter((name) => !keys.some((key) => key.name === name));
  const rows = [...keys.filter(applies), ...unknown.map((name): Key => ({ name, help: "", type: UNTYPED, takes: "", required: false }))];
  return (
    <div className="keys">
      {rows.slice(0, shown).map((key) => {
        const [at, value] = [[...path, key.name], given.get(key.name)];
        const wide = isWide(key.type, value) || (isFormula && key.type.kind === "input");
        const point = (event: { stopPropagation: () => void }): void => {
          event.stopPropagation();
          explain(key.help ? key : undefined);
        };
        return (
          <div key={key.name} className={`row${wide ? " wide" : ""}${value === undefined ? " unset" : ""}`} onPointerOver={point} onFocus={point}>
            <span className="row-name" title={key.name}>{key.name}</span>
            <Field type={key.type} path={at} value={value} usual={key.default} />
            <button className="quiet icon reset" title="Leave this key out" aria-label={`Reset ${labelOf(at)}`} disabled={value === undefined || key.required} onClick={() => set(at, undefined)}><RotateCcw /></button>
          </div>
        );
      })}
      {rows.length > shown && <button onClick={() => setShown(shown + PAGE)}>More</button>}
    </div>
  );
}
