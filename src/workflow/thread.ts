import { serve } from "../threads/serve.ts";
import { fitting } from "./fold-task.ts";

serve([fitting]);
