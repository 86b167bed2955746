import { serve } from "../threads/serve.ts";
import { voting } from "./forest.ts";

serve([voting]);
