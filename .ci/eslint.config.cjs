const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  { files: ["bots/**"], languageOptions: { sourceType: "script", globals: globals.node } },
  { files: ["src/**"], languageOptions: { sourceType: "script", globals: globals.browser } },
];
