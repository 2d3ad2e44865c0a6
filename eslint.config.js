import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "fixtures"] },
  js.configs.recommended,
  { files: ["static/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**", "bench/**"], languageOptions: { globals: { ...globals.browser, ...globals.node } } },
];
