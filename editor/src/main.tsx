import "@fontsource-variable/inter/wght.css";
import "./theme.css";
import { createRoot } from "react-dom/client";
import { start } from "./files/open";
import { listenToKeys } from "./shell/actions";
import { App } from "./shell/App";

start();
listenToKeys();
createRoot(document.getElementById("root") as HTMLElement).render(<App />);
