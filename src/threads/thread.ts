import { serve } from "./serve.ts";
import { touching } from "./touch-ahead.ts";

serve([touching]);
