export const GRID_EXTENSIONS = [".png", ".r16", ".f32"];
/** With the binary formats, which the importer refuses with advice. */
export const GODOT_EXTENSIONS = [".tres", ".tscn", ".res", ".scn"];

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const stemOf = (path: string): string => nameOf(path).replace(/\.[^.]*$/, "");
export const extensionOf = (path: string): string => nameOf(path).slice(stemOf(path).length).toLowerCase();

/** Where `path` leads from the folder of the file `from`. */
export function resolve(from: string, path: string): string {
  const parts = from.split("/").slice(0, -1);
  for (const part of path.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}
