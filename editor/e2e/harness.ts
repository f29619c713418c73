import { test as base, expect } from "@playwright/test";

/** Playwright's `test`, which also fails if a page throws, logs an error or asks another address for anything. */
export const test = base.extend({
  context: async ({ context, baseURL }, run) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("console", (message) => {
      if (message.type() === "error") faults.push(message.text());
    });
    context.on("request", (request) => {
      const url = request.url();
      if (![baseURL!, "blob:", "data:"].some((start) => url.startsWith(start))) faults.push(`asked for ${url}`);
    });
    await run(context);
    expect(faults).toEqual([]);
  },
});

export { expect };
