import { serve } from "../threads/serve.ts";
import { growing } from "./grow-forest.ts";

serve([growing]);
