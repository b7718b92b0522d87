import js from "@eslint/js";

export default [
  js.configs.recommended,
  { languageOptions: { sourceType: "script", globals: { document: "readonly", window: "readonly" } } },
];
