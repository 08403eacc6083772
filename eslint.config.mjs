import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "**/fixtures/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["**/*.mjs", "editors/vscode/**/*.js"], languageOptions: { globals: globals.node } },
  { files: ["client/cli/src/ui/**/*.js", "tests/clients/dashboard/*.mjs"], languageOptions: { globals: globals.browser } },
  {
    // Source text and memories must reach the dashboard as text, never as markup.
    files: ["client/cli/src/ui/**/*.js"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
];
