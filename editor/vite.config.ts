import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin } from "vite";

// The page can load its own files and reach nothing else. Inline styles are for the graph and the text pane.
const POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' blob: data:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** Puts the policy in the page itself, so that it holds on any static host. */
const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: () => [
    { tag: "meta", attrs: { "http-equiv": "Content-Security-Policy", content: POLICY }, injectTo: "head-prepend" },
  ],
};

export default defineConfig({
  base: "./",
  plugins: [contentSecurityPolicy],
  resolve: { alias: { noiseloom: fileURLToPath(new URL("../bindings/js/pkg", import.meta.url)) } },
  worker: { format: "es" },
  build: {
    target: "es2023",
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1500,
    reportCompressedSize: false,
    // Packages mark their modules with "use client", which means nothing to a static site.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  server: { host: "127.0.0.1", fs: { allow: [".."] } },
  // The browser keeps unsaved work by address, so the port must not wander.
  preview: { host: "127.0.0.1", port: 4173, strictPort: true },
});
