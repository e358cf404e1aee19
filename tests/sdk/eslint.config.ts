import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(js.configs.recommended, typescript.configs.strict, {
  rules: {
    "@typescript-eslint/explicit-function-return-type": "error",
    // In AssemblyScript, `Object` is the base of all classes, and an enum may take a constant's value.
    "@typescript-eslint/no-wrapper-object-types": "off",
    "@typescript-eslint/prefer-literal-enum-member": "off",
  },
});
