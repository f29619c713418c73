import { FileText, Trash2 } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { complain, useEditor } from "../document/state";
import { listDrafts, removeDraft, type Draft } from "../files/drafts";
import { EXAMPLES } from "../files/examples";
import { openDraft, openExample } from "../files/open";
import { StackPicture } from "../preview";
import { Dialog } from "./Dialog";
import { closeDialog } from "./dialogs";

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function Drafts(): ReactNode {
  const openId = useEditor((state) => state.document.id);
  const [drafts, setDrafts] = useState<Draft[]>([]);
  useEffect(() => void listDrafts().then(setDrafts, complain), []);
  const discard = async ({ id, name, text, savedText }: Draft): Promise<void> => {
    if (text !== savedText && !confirm(`Discard your unsaved changes to ${name}?`)) return;
    if (!(await removeDraft(id))) alert(`${name} is open in another tab.`);
    setDrafts(await listDrafts());
  };
  const edited = drafts.filter((draft) => draft.wasEdited);
  if (edited.length === 0) return undefined;
  return (
    <section aria-label="Your work">
      <h3>Your work, kept in this browser</h3>
      <div className="drafts">
        {edited.map((draft) => (
          <div key={draft.id}>
            <button onClick={() => (closeDialog(), openDraft(draft.id))}>
              <FileText />
              <div>
                <b>{draft.name}</b>
                <p>{TIME.format(draft.time)} · {draft.id === openId ? "open" : draft.text === draft.savedText ? "saved" : "not saved"}</p>
              </div>
            </button>
            {draft.id !== openId && (
              <button className="quiet icon" title="Discard" aria-label={`Discard ${draft.name}`} onClick={() => void discard(draft).catch(complain)}><Trash2 /></button>
            )}
          </div>
        ))}
      </div>
    </section>
  );
}

export function Gallery(): ReactNode {
  return (
    <Dialog title="Gallery" className="gallery">
      <div className="dialog-body">
        <Drafts />
        <section aria-label="Examples">
          <h3>Examples</h3>
          <div className="examples">
            {EXAMPLES.map(({ name, text, about }) => (
              <button key={name} aria-label={name} title={about} onClick={() => (closeDialog(), openExample(name))}>
                <StackPicture text={text} />
                <b>{name}</b>
                <p>{about}</p>
              </button>
            ))}
          </div>
        </section>
      </div>
    </Dialog>
  );
}
