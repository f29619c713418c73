import { CircleAlert, X } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import { enter } from "../document/session";
import { complain, getState, setState, showLine, useEditor, useProblem } from "../document/state";
import { supply } from "../files/open";
import { reveal } from "../graph/flow";

const NOTICE_MS = 4000;
const ERROR_MS = 12_000;
const LONGEST_MESSAGE = 600;

/** The library's message for what is wrong with the stack, with the ways to its place. */
export function ProblemBar(): ReactNode {
  const problem = useProblem();
  const missing = useEditor((state) => state.analysis?.needs.find((need) => need.file === undefined));
  if (!problem) return undefined;
  const { message, file, line, node, scope } = problem;
  const showNode = (name: string): void => {
    if (scope !== getState().scope) enter(scope);
    reveal(name);
  };
  return (
    <div className="problem" role="alert" aria-label="Problem">
      <CircleAlert />
      <p>{message.slice(0, LONGEST_MESSAGE)}</p>
      {missing && <button onClick={() => void supply(missing).catch(complain)}><span>Find {missing.name}</span></button>}
      {node !== undefined && <button onClick={() => showNode(node)}>Show node</button>}
      {line !== undefined && file === undefined && <button onClick={() => showLine(line)}>Show line</button>}
    </div>
  );
}

const dismiss = (): void => setState({ notice: undefined });

/** The outcome of the last command, for a while. */
export function Notice(): ReactNode {
  const notice = useEditor((state) => state.notice);
  useEffect(() => {
    if (!notice) return;
    const timer = setTimeout(dismiss, notice.isError ? ERROR_MS : NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <div role="status" aria-label="Notice">
      {notice && (
        <div className={notice.isError ? "notice failed" : "notice"}>
          <p>{notice.text.slice(0, LONGEST_MESSAGE)}</p>
          <button className="quiet icon" aria-label="Dismiss" onClick={dismiss}><X /></button>
        </div>
      )}
    </div>
  );
}
