import { execFileSync } from "node:child_process";
import { preparePython } from "./python.ts";

execFileSync(preparePython(), ["test/fixtures/make.py"], { stdio: "inherit" });
