import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(globalIgnores(["pkg"]), js.configs.recommended, typescript.configs.strict, {
  files: ["test/**"],
  languageOptions: {
    globals: { URL: "readonly", TextEncoder: "readonly", WebAssembly: "readonly", structuredClone: "readonly" },
  },
});
