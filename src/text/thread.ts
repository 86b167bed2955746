import { serve } from "../threads/serve.ts";
import { tallying } from "./tally.ts";
import { vectorizing } from "./vectorize.ts";
import { weighing } from "./weigh.ts";

serve([tallying, vectorizing, weighing]);
