import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "studio/vendor"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "max-len": ["error", 130],
      // Authors' text must never be parsed as HTML.
      "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "insertAdjacentHTML" }],
    },
  },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
