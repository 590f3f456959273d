import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  js.configs.recommended,
  {
    files: ["bin/*"],
    languageOptions: { sourceType: "commonjs", globals: { console: "readonly", process: "readonly" } },
  },
  ...typescript.configs.strict.map((config) => ({ ...config, files: ["mod/*.{ts,tsx}"] })),
];
