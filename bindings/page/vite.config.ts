import { defineConfig } from "vite";

export default defineConfig({
  // The files work from any folder of any server.
  base: "./",
  worker: { format: "es" },
});
