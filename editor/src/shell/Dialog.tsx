import { X } from "lucide-react";
import { useLayoutEffect, useRef, type ReactNode } from "react";
import { closeDialog } from "./dialogs";

/** A modal dialog. The element with `data-focus` starts with the focus. */
export function Dialog({ title, className, children }: { title: string; className?: string; children: ReactNode }): ReactNode {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-focus]")?.focus();
    // Closing gives the focus back to where it was.
    return () => dialog?.close();
  }, []);
  return (
    <dialog ref={element} className={className} aria-label={title} onCancel={closeDialog} onPointerDown={(event) => event.target === event.currentTarget && closeDialog()}>
      <header>
        <h2>{title}</h2>
        <button className="quiet icon" aria-label="Close" onClick={closeDialog}><X /></button>
      </header>
      {children}
    </dialog>
  );
}
