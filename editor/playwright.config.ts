import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const port = process.env.EDITOR_PORT ?? "4179";
const site = process.env.EDITOR_DIST ?? "dist";
const address = `http://127.0.0.1:${port}/`;

export default defineConfig({
  projects: [
    { name: "e2e", testDir: "e2e" },
    { name: "bench", testDir: "bench" },
  ],
  outputDir: `test-results/${port}`,
  reporter: "list",
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  // Generous, for a busy machine that draws in software.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  webServer: { command: `vite preview --port ${port} --outDir ${site}`, url: address },
  use: {
    baseURL: address,
    viewport: { width: 1280, height: 720 },
    actionTimeout: 30_000,
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim(),
      args: ["--disable-quic", "--disable-gpu-compositing", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
    },
  },
});
