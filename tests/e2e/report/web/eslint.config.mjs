import js from "@eslint/js";
import globals from "globals";

const markupFromText = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Text from an app must stay text: build elements with dom.js.",
}));

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  { files: ["**/*.js"], rules: { "no-restricted-properties": ["error", ...markupFromText] } },
];
