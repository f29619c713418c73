import "./preview.css";

export { PreviewEngine, type PreviewStatus } from "./engine";
export { PreviewProvider, usePreviewStatus, useTimeShare } from "./hooks";
export { PreviewPanel } from "./panel/PreviewPanel";
export type { PreviewSettings, PreviewSource } from "./protocol";
export { StackPicture } from "./StackPicture";
export { Thumbnail } from "./Thumbnail";
export { TimeShare } from "./TimeShare";
